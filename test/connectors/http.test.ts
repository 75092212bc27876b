import { inspect } from 'node:util'
import { gzipSync } from 'node:zlib'
import { describe, expect, test } from 'vitest'
import { httpEffect } from '../../src/connectors/index.ts'
import { NoCapacity, NotStarted, Rejected } from '../../src/core/refusals.ts'
import { failure, json, lookUp, receiver, send } from './support.ts'

async function against(answer, options = {}) {
  const { url, calls } = await receiver(answer)
  return { url, calls, effect: httpEffect({ name: 'ship', url, ...options }) }
}

const created = (response) => json(response, 201, { id: 'shp_1' })

describe('the request', () => {
  test('is a POST of the input as JSON, with the key', async () => {
    const { effect, calls } = await against(created)
    expect(await send(effect, { to: 'Cádiz' })).toEqual({ id: 'shp_1' })
    expect(calls).toMatchObject([
      {
        method: 'POST',
        headers: { 'idempotency-key': 'key-1', 'content-type': 'application/json' },
        body: '{"to":"Cádiz"}',
      },
    ])
  })

  test('takes its URL, headers and body from the input, the key and the tenant', async () => {
    const { url, calls } = await receiver(created)
    const effect = httpEffect({
      name: 'ship',
      method: 'PUT',
      url: ({ id }) => `${url}/orders/${id}`,
      headers: async (_, { tenant }) => ({ authorization: `Bearer ${tenant}` }),
      body: ({ id }, { key }) => ({ id, reference: key }),
      keyHeader: false,
    })
    await send(effect, { id: 7 })
    expect(calls).toMatchObject([
      {
        method: 'PUT',
        url: '/orders/7',
        headers: { authorization: 'Bearer acme' },
        body: '{"id":7,"reference":"key-1"}',
      },
    ])
    expect(calls[0].headers).not.toHaveProperty('idempotency-key')
  })

  test('carries our key even if the headers name another', async () => {
    const options = { keyHeader: 'Request-Id', headers: { 'request-id': 'fixed' } }
    const { effect, calls } = await against(created, options)
    await send(effect)
    expect(calls[0].headers['request-id']).toBe('key-1')
  })

  test.for([
    ['text as JSON', {}, 'a"b', '"a\\"b"'],
    ['text as it is, given its type', { headers: { 'Content-Type': 'text/csv' } }, 'a"b', 'a"b'],
    ['a form', { body: (input) => new URLSearchParams(input) }, { a: '1&2' }, 'a=1%262'],
    ['bytes', {}, Buffer.from('abc'), 'abc'],
    ['nothing for a DELETE', { method: 'DELETE' }, { id: 7 }, ''],
  ])('sends %s', async ([, options, input, body]) => {
    const { effect, calls } = await against(created, options)
    await send(effect, input)
    expect(calls[0].body).toBe(body)
  })

  test.for([
    ['a URL function that throws', { url: (input) => input.no.such }, {}, 'could not be built'],
    ['a URL that is none', { url: () => 'hunter2' }, {}, 'url of effect "ship" cannot be used'],
    ['a header with a line break', { headers: () => ({ a: 'hunter2\nb: c' }) }, {}, 'a header has'],
    ['a header with no value', { headers: () => ({ a: undefined }) }, {}, '"a" has no value'],
    ['a BigInt', {}, { total: 1n }, '"total" is 1n'],
    ['a Set', {}, { tags: new Set([1]) }, '"tags" is Set'],
    ['NaN', {}, { total: Number.NaN }, '"total" is NaN'],
  ])('is not started, and no doubt, with %s', async ([, options, input, message]) => {
    const { effect, calls } = await against(created, options)
    const error = await failure(send(effect, input))
    expect(error).toBeInstanceOf(NotStarted)
    expect(error.message).toContain(message)
    expect(inspect(error)).not.toContain('hunter2')
    expect(calls).toEqual([])
  })
})

describe('the answer', () => {
  test.for([
    ['Rejected', [400, 401, 402, 403, 404, 405, 410, 412, 413, 415, 422]],
    ['NotStarted', [421, 425, 429]],
    ['Error', [207, 301, 302, 303, 304, 307, 406, 408, 409, 423, 424, 499, 500, 502, 503, 504]],
  ])('is %s for %j', async ([name, statuses]) => {
    const { effect, calls } = await against((response, { body }) =>
      json(response, Number(body), {}, { 'retry-after': '1', location: '/other' }),
    )
    for (const status of statuses) {
      expect(await failure(send(effect, status))).toMatchObject({ name, status })
    }
    expect(calls).toHaveLength(statuses.length)
  })

  test.for([
    ['120', 120_000],
    ['0.5', 500],
    ['Sun, 06 Nov 1994 08:50:07 GMT', 30_000],
    ['Sunday, 06-Nov-94 08:50:07 GMT', 30_000],
    ['Sun Nov  6 08:50:07 1994', 30_000],
    ['Sun, 06 Nov 1994 08:00:00 GMT', 0],
    ['99999999999999999999', 86_400_000],
    ['-5', undefined],
    ['soon', undefined],
  ])('with Retry-After: %s asks for a wait of %s ms', async ([value, retryAfterMs]) => {
    const headers = { 'retry-after': value, date: 'Sun, 06 Nov 1994 08:49:37 GMT' }
    const { effect } = await against((response) => json(response, 429, {}, headers))
    expect(await failure(send(effect))).toMatchObject({ name: 'NotStarted', retryAfterMs })
  })

  test.for([
    ['nothing', 204, '', '', undefined],
    ['nothing that claims to be JSON', 200, 'application/json', '', undefined],
    ['text', 202, 'text/plain', '12345678901234567890', '12345678901234567890'],
    ['text in brackets', 200, 'text/plain', '[queued]', '[queued]'],
    ['JSON under another type', 200, 'text/html', '{"id":1}', { id: 1 }],
    ['JSON after a byte order mark', 200, 'application/hal+json', '\uFEFF{"id":1}', { id: 1 }],
  ])('confirms when it is a success with %s', async ([, status, type, body, result]) => {
    const { effect } = await against((response) =>
      response.writeHead(status, { 'content-type': type }).end(body),
    )
    expect(await send(effect)).toEqual(result)
  })

  const cutOff = (status) => (response) =>
    response.socket.end(`HTTP/1.1 ${status} X\r\nContent-Length: 99\r\n\r\n{"id":1}`)
  const withHeader = (name, value, body) => (response) => response.setHeader(name, value).end(body)
  test.for([
    ['cut off', cutOff(200), 'could not be read'],
    ['broken JSON', withHeader('content-type', 'application/json', '{"id":'), 'not valid JSON'],
    [
      'huge once unzipped',
      withHeader('content-encoding', 'gzip', gzipSync(Buffer.alloc(9 * 2 ** 20))),
      'over 8 MiB',
    ],
  ])('is a doubt when it is a success but %s', async ([, answer, why]) => {
    const error = await failure(send((await against(answer)).effect))
    expect(error).toMatchObject({ name: 'Error', status: 200 })
    expect(error.message).toContain(why)
  })

  test('is a refusal even when the refusal is cut off', async () => {
    await expect(send((await against(cutOff(422))).effect)).rejects.toThrow(Rejected)
  })

  test('is quoted briefly in the error, without the secrets that it echoes', async () => {
    const { url } = await receiver((response, call) =>
      response
        .writeHead(401)
        .end(`Bad ${call.url} ${call.headers.authorization} ${'x'.repeat(9999)}`),
    )
    const effect = httpEffect({
      name: 'ship',
      url: `${url}/hooks/hunter2-path?token=hunter2%2Bquery`,
      headers: { authorization: 'Bearer hunter2-header' },
    })
    const error = await failure(send(effect))
    expect(error.message).toContain(
      `POST ${url} answered 401: Bad [hidden][hidden] Bearer [hidden]`,
    )
    expect(error.message.length).toBeLessThan(600)
    expect(inspect(error)).not.toContain('hunter2')
  })

  test('means what classify says, and the usual where it says nothing', async () => {
    const { effect } = await against(
      (response, { body }) => json(response, ...JSON.parse(body), { 'retry-after': '2' }),
      { classify: ({ body }) => body.means },
    )
    expect(await send(effect, [409, { means: 'confirmed' }])).toEqual({ means: 'confirmed' })
    await expect(send(effect, [200, { means: 'rejected' }])).rejects.toThrow(Rejected)
    await expect(send(effect, [422, {}])).rejects.toThrow(Rejected)
    const full = await failure(send(effect, [503, { means: 'no_capacity' }]))
    expect([full instanceof NoCapacity, full.retryAfterMs]).toEqual([true, 2000])
    expect(await failure(send(effect, [400, { means: 'unknown' }]))).toMatchObject({
      name: 'Error',
    })
    await expect(send(effect, [200, { means: 'confirm' }])).rejects.toThrow(
      'Did you mean "confirmed"',
    )
  })
})

describe('the lookup', () => {
  async function lookup(answer, more = {}) {
    const { url, calls } = await receiver(answer)
    const effect = httpEffect({
      name: 'ship',
      url,
      headers: { authorization: 'Bearer token' },
      lookup: { url: (_, { key }) => `${url}/?key=${key}`, ...more },
    })
    return { calls, found: lookUp(effect) }
  }

  test('is a GET with the same headers, which no cache may answer', async () => {
    const data = [{ key: 'key-1' }, { key: 'other' }]
    const { found, calls } = await lookup((response) => json(response, 200, { data }), {
      matches: (body, { key }) => body.data.filter((each) => each.key === key),
    })
    expect(await found).toEqual([{ key: 'key-1' }])
    expect(calls).toMatchObject([
      {
        method: 'GET',
        url: '/?key=key-1',
        headers: { authorization: 'Bearer token', 'cache-control': 'no-cache' },
      },
    ])
  })

  test.for([
    [404, []],
    [202, []],
    [500, []],
    [200, undefined],
    [200, { data: [] }],
    [200, [null]],
  ])('fails on a %i with %j, which proves neither way', async ([status, body]) => {
    const { found } = await lookup((response) => json(response, status, body))
    await expect(found).rejects.toThrow(`answered ${status}`)
  })

  test('is empty on the status that is declared to mean so', async () => {
    const { found } = await lookup((response) => json(response, 404, {}), { emptyStatus: 404 })
    expect(await found).toEqual([])
  })
})

test.for([
  [{ hedaers: {} }, 'httpEffect has no option "hedaers". Did you mean "headers"?'],
  [{ url: undefined }, 'url of effect "ship" cannot be used'],
  [{ url: 'http://me:hunter2@127.0.0.1' }, 'no user name or password'],
  [{ method: 'GET' }, 'Give one of POST, PUT, PATCH, DELETE'],
  [{ headers: { authorization: 'hunter2\nx' } }, 'headers of effect "ship" cannot be sent'],
  [{ headers: { 'x-api-key': undefined } }, 'the header "x-api-key" has no value'],
  [{ body: {} }, 'body of effect "ship" is {}. Give a function.'],
  [{ keyHeader: 'Request Id' }, "Give a header's name, or false"],
  [{ keyHeader: false, contract: { keyLifetime: '1h' } }, 'put the key in url or body'],
  [{ lookup: { url: 'http://127.0.0.1' } }, 'url of lookup of effect "ship"'],
  [{ lookup: { url: () => '', match: () => [] } }, 'Did you mean "matches"?'],
  [{ timeout: '10 secs' }, 'timeout of effect "ship"'],
])('%j is refused when the effect is declared', ([options, message]) => {
  const declare = () => httpEffect({ name: 'ship', url: 'http://127.0.0.1', ...options })
  expect(declare).toThrow(message)
  expect(declare).not.toThrow('hunter2')
})
