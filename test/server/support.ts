import { request } from 'node:http'
import { text } from 'node:stream/consumers'
import { workflow } from 'certeza'
import { expect } from 'vitest'
import { ADMIN_KEY } from '../support/server.ts'

export const echo = workflow({ name: 'echo' }, async (_, input) => input)
export const review = workflow({ name: 'review' }, (ctx, payload) =>
  ctx.ask('check', { title: 'Is it right?', choices: ['accept', 'reject'], payload }),
)

export const bearer = (key = ADMIN_KEY) => ({ authorization: `Bearer ${key}` })

/** Sends exactly these bytes and headers, as `fetch` would not. An event stream's body is not read. */
export function exchange(url, { method = 'GET', path, headers = {}, body = undefined }) {
  const { hostname, port } = new URL(url)
  return new Promise((resolve, reject) => {
    const outgoing = request({ hostname, port, method, path, headers }, async (reply) => {
      const type = reply.headers['content-type'] ?? ''
      const content = type.includes('event-stream') ? '' : await text(reply).catch(reject)
      if (type.includes('event-stream') || reply.statusCode === 413) outgoing.destroy()
      const { statusCode: status, headers } = reply
      resolve({
        status,
        headers,
        body: type.includes('json') && content ? JSON.parse(content) : content,
      })
    })
    if (body !== undefined && !headers['transfer-encoding'] && !headers['content-length']) {
      outgoing.setHeader('content-length', Buffer.byteLength(body))
    }
    outgoing.on('error', reject).end(body)
  })
}

/** Waits until `path` answers with something like `expected`, and gives it. */
export async function until(api, path, expected) {
  let seen
  await expect
    .poll(async () => {
      seen = await api.ok('GET', path)
      return seen
    })
    .toMatchObject(expected)
  return seen
}

export async function startReview(api, input?) {
  const { id } = await api.ok('POST', '/runs', { workflow: 'review', input })
  return (await until(api, `/tasks?runId=${id}`, { items: [{ status: 'open' }] })).items[0]
}

/** Starts an order, waits until its effect looks like `expected`, and gives that. */
export async function startOrder(api, expected, input = 'books') {
  const { id } = await api.ok('POST', '/runs', { workflow: 'order', input })
  return (await until(api, `/effects?runId=${id}`, { items: [expected] })).items[0]
}

export const scrape = async (url, key?) =>
  (await fetch(`${url}/metrics`, { headers: bearer(key) })).text()

/** Every row of every table, as text. */
export async function dump(database) {
  const tables = await database.rows('SELECT tablename FROM pg_tables WHERE schemaname = $1', [
    database.schema,
  ])
  const selects = tables.map(
    ({ tablename }) => `SELECT t::text AS line FROM certeza.${tablename} t`,
  )
  return (await database.rows(selects.join(' UNION ALL '))).map(({ line }) => line).join('\n')
}

export const passTime = (database, interval) =>
  database.rows(`CREATE OR REPLACE FUNCTION certeza.now() RETURNS timestamptz LANGUAGE sql STABLE
    RETURN date_trunc('milliseconds', statement_timestamp()) + interval '${interval}'`)
