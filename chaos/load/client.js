import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { Agent, request } from 'undici'
import { ADMIN_KEY, TENANTS } from '../terms.js'

/** An answer that no repeat would change. */
export class Refused extends Error {}

/** A caller that does as the API's manual says: after silence or a 503, the same key again. */
export function openClient(apis) {
  const dispatcher = new Agent({ headersTimeout: 60_000 })
  const counts = { repeated: 0, replayed: 0 }
  let turn = 0

  async function tryOnce(path, options) {
    const { port } = apis[turn++ % apis.length]
    const reply = await request(`http://127.0.0.1:${port}/v1/tenants/${path}`, options)
    if (reply.headers['idempotent-replayed']) counts.replayed++
    return { status: reply.statusCode, text: await reply.body.text() }
  }

  /** `content` is sent as JSON, unless it comes with a `type`. */
  async function call(method, path, content, type) {
    const headers = { authorization: `Bearer ${ADMIN_KEY}` }
    if (content !== undefined) headers['content-type'] = type ?? 'application/json'
    if (method === 'POST') headers['idempotency-key'] = randomUUID()
    const options = { method, headers, dispatcher, body: type ? content : JSON.stringify(content) }
    for (let tries = 1; ; tries++) {
      const { status = 503, text } = await tryOnce(path, options).catch(() => ({}))
      if (status < 300) return JSON.parse(text)
      if (status !== 503) {
        throw Object.assign(new Refused(`${method} ${path} got ${status}: ${text}`), { status })
      }
      counts.repeated++
      await sleep(Math.min(20 * tries, 500))
    }
  }

  /** Every item of a list, of all tenants, each with its `tenant`. */
  async function list(path, filters = {}) {
    const all = []
    for (const tenant of TENANTS) {
      const query = new URLSearchParams({ ...filters, limit: 1000 })
      do {
        const { items, next } = await call('GET', `${tenant}/${path}?${query}`)
        for (const item of items) all.push(Object.assign(item, { tenant }))
        query.set('cursor', next ?? '')
      } while (query.get('cursor'))
    }
    return all
  }

  return { call, list, counts }
}

/** For a request that may lose a race: gives undefined if it is no longer allowed. */
export const unlessTooLate = (calling) =>
  calling.catch((error) => {
    if (error.status !== 409) throw error
  })
