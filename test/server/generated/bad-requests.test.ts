import { expect, it } from 'vitest'
import { onBothDatabases } from '../../support/engine.ts'
import { openSite } from './site.ts'

const MIB = 1024 * 1024
const BAD_TEXTS = ['%00', 'a%00b', '%ED%A0%80', '%E9', '%', 'x'.repeat(3000)]
const BAD_CURSORS = [
  'x',
  '-1',
  "'",
  '9'.repeat(40),
  '999999999999999_018f0000-0000-7000-8000-000000000000',
  '[]',
  'e30',
  'bnVsbA',
  'WyJcdTAwMDAiLCJcdTAwMDAiXQ',
]

function* badBodies({ schema, type, method, isTenants }, valid, faults) {
  if (method === 'GET') return
  const sent = (body, headers = {}) => ({ body, headers: { ...valid.headers, ...headers } })
  yield [
    'a declared length over the limit',
    sent(undefined, { 'content-length': 201 * MIB, connection: 'close' }),
    413,
  ]
  if (type && !schema) return
  if (!schema && !isTenants) return
  const json = { 'content-type': 'application/json' }
  yield [
    'a chunked body over the limit',
    sent(`"${'x'.repeat(MIB)}"`, { ...json, 'transfer-encoding': 'chunked' }),
    413,
  ]
  yield ['cut-off JSON', sent('{"a":', json), 400]
  yield ['Latin-1', sent(Buffer.from('{"note":"José"}', 'latin1'), json), 400]
  yield ['deep arrays', sent(`${'['.repeat(20_000)}${']'.repeat(20_000)}`, json), 400]
  yield ['deep objects', sent(`${'{"a":'.repeat(10_000)}1${'}'.repeat(10_000)}`, json), 400]
  yield ['a prototype', sent('{"__proto__":{"role":"admin"}}', json), 400]
  yield ['an infinite number', sent('{"a":1e999}', json), 400]
  yield ['XML', sent('<a/>', { 'content-type': 'text/xml' }), 415]
  yield ['gzip', sent('{}', { ...json, 'content-encoding': 'gzip' }), 415]
  for (const [what, value] of schema ? faults(schema, valid.value) : [])
    yield [what, sent(JSON.stringify(value))]
}

function* badUrls(operation, requestFor) {
  for (const { name, in: place } of operation.parameters ?? []) {
    if (place === 'header') continue
    for (const text of BAD_TEXTS) {
      if (place === 'query' && !operation.isTenants && !text.includes('%00')) continue
      const change = { [place === 'path' ? 'params' : 'query']: { [name]: text } }
      yield [`${name}=${text.slice(0, 12)}`, requestFor(operation, change)]
    }
  }
  if (operation.isTenants)
    yield ['an unknown parameter', requestFor(operation, { query: { colour: 'red' } }), 400]
  if (!operation.query.some(({ name }) => name === 'limit')) return
  for (const limit of ['0', '1.5', '1e9', 'NaN', '1&limit=2'])
    yield [`limit=${limit}`, requestFor(operation, { query: { limit } }), 400]
}

function* badHeaders({ security, isTenants, method }, { headers }) {
  yield ['a broken Host', { headers: { ...headers, host: 'a b[' } }, 400]
  if (security.length === 0) return
  const { authorization, ...rest } = headers
  for (const value of ['Bearer', 'Bearer \xff\xfe', 'Basic Og==', `Bearer ${'k'.repeat(8000)}`]) {
    yield [
      `Authorization: ${value.slice(0, 12)}`,
      { headers: { ...rest, authorization: value } },
      401,
    ]
  }
  for (const cookie of [
    'certeza_session=%00',
    'certeza_session=%ED%A0%80',
    ';;=;certeza_session',
  ]) {
    yield [cookie, { headers: { ...rest, cookie } }, 401]
  }
  if (!isTenants || method !== 'POST') return
  for (const key of ['', 'k'.repeat(256), 'caf\xe9'])
    yield ['a bad Idempotency-Key', { headers: { ...headers, 'idempotency-key': key } }, 400]
}

onBothDatabases('Every route', (stage) => {
  it('answers a bad body, URL or header with a 4xx problem document', async () => {
    const { operations, requestFor, send, faults, seed } = await openSite(stage())
    await seed('acme')
    const wrong = []
    for (const operation of operations) {
      const valid = requestFor(operation)
      const cases = [
        ...badBodies(operation, valid, faults),
        ...badUrls(operation, requestFor),
        ...badHeaders(operation, valid),
      ]
      for (const [what, change, expected] of cases) {
        const { status, headers, body } = await send({ ...valid, ...change }).catch((error) => ({
          headers: {},
          body: error.message,
        }))
        const isProblem =
          headers['content-type'] === 'application/problem+json' &&
          body.status === status &&
          body.detail
        const isRight = expected ? status === expected : status >= 400 && status < 500
        // A page for guests refuses with a page.
        const isPage =
          operation.responses[200]?.content?.['text/html'] && /html/.test(headers['content-type'])
        if (!(isProblem || isPage) || !isRight)
          wrong.push(`${operation.name}, ${what}: ${status ?? body}`)
      }
    }
    expect(wrong).toEqual([])
  })

  // Where a list is in order of name, any text is a place in it.
  it('refuses a made-up cursor or reads it as a place', async () => {
    const { operations, requestFor, send, seed } = await openSite(stage())
    await seed('acme')
    for (const operation of operations.filter(({ query }) =>
      query.some(({ name }) => name === 'cursor'),
    )) {
      for (const cursor of BAD_CURSORS) {
        const { status } = await send(requestFor(operation, { query: { cursor } }))
        expect.soft([200, 400], `${operation.name}, cursor=${cursor}`).toContain(status)
      }
    }
  })
})
