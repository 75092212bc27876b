import { json } from 'node:stream/consumers'
import { effect, NoCapacity, NotStarted, Rejected, workflow } from 'certeza'
import { expect } from 'vitest'
import { freePort } from '../support/cluster.js'
import { listen } from '../support/listen.ts'

/**
 * A receiver on loopback that counts what it is sent. `script` says what each POST meets in turn:
 * 'ok', 'lose' (done, but no reply), 'drop' (neither), a status (not done), or a function that
 * gives one of those. With `keys`, a repeated key gives the first shipment.
 */
export async function openCarrier({ script = [], keys = false } = {}) {
  const carrier = {
    url: '',
    script,
    posts: [],
    shipments: [],
    lookups: 0,
    /** What a lookup answers, given what there is: matches, or a status. */
    show: (matches) => matches,
    create(key, order?) {
      const known = keys && carrier.shipments.find((shipment) => shipment.key === key)
      if (known) return known
      carrier.shipments.push({ id: `shp_${carrier.shipments.length + 1}`, key, order })
      return carrier.shipments.at(-1)
    },
  }
  async function answer(request) {
    const key = request.headers['idempotency-key']
    if (request.method === 'GET') {
      carrier.lookups++
      return carrier.show(carrier.shipments.filter((shipment) => shipment.key === key))
    }
    const { order } = await json(request)
    carrier.posts.push({ key, order })
    const next = carrier.script.shift() ?? 'ok'
    const fate = typeof next === 'function' ? await next(key) : next
    if (fate !== 'ok' && fate !== 'lose') return fate
    const shipment = carrier.create(key, order)
    return fate === 'ok' ? shipment : 'drop'
  }
  carrier.url = await listen(async (request, response) => {
    const reply = await answer(request)
    if (reply === 'drop') request.socket.destroy()
    else if (typeof reply === 'number') response.writeHead(reply).end()
    else response.end(JSON.stringify(reply))
  })
  return carrier
}

/** The address of a server that we opened and closed, so connections to it are refused. */
export async function closedUrl() {
  return `http://127.0.0.1:${await freePort()}`
}

export async function post(url, order, { key, fetch }) {
  const headers = { 'idempotency-key': key }
  const reply = await fetch(url, { method: 'POST', headers, body: JSON.stringify({ order }) })
  if (reply.status === 429) throw new NotStarted('rate limited')
  if (reply.status === 503) throw new NoCapacity({ retryAfter: 10 })
  if (reply.status === 422) throw new Rejected('no such address')
  if (!reply.ok) throw new Error(`HTTP ${reply.status}`)
  return reply.json()
}

/** The effect that ships with this carrier. `lookup: true` gives it the carrier's search. */
export function shipping(carrier, { lookup, ...options } = {}) {
  async function search(_, { key, fetch }) {
    const reply = await fetch(carrier.url, { headers: { 'idempotency-key': key } })
    if (!reply.ok) throw new Error(`HTTP ${reply.status}`)
    return reply.json()
  }
  return effect({
    name: 'ship',
    retry: { attempts: 3, delay: 0 },
    send: (order, context) => post(carrier.url, order, context),
    lookup: lookup === true ? search : lookup,
    ...options,
  })
}

export const KEYS = { keyLifetime: '24h' }
export const OPERATOR = { by: 'operator' }

/** A carrier, an effect and a workflow `order` of that one effect, on an engine that is working. */
export async function shop(stage, { script, keys, call, body, workflows, work, ...options } = {}) {
  const carrier = await openCarrier({ script, keys })
  const ship = shipping(carrier, { contract: keys ? KEYS : undefined, ...options })
  const order = workflow({ name: 'order' }, (ctx, input) =>
    body ? body(ctx, ship, input) : ctx.effect('ship', ship, input, call),
  )
  const all = [order, ...(workflows?.(order, ship) ?? [])]
  const engine = await stage.working({ workflows: all, effects: [ship], ...work })
  const start = async (input = 'books', startOptions?) =>
    (await engine.start(order, input, startOptions)).id
  return { carrier, ship, order, engine, start }
}

/** Waits until the run's newest effect looks like `expected` (or has that state), and gives it. */
export async function untilEffect(engine, runId, expected) {
  let seen
  await expect
    .poll(async () => {
      seen = (await engine.effects.list({ runId })).items[0]
      return seen
    })
    .toMatchObject(typeof expected === 'string' ? { state: expected } : expected)
  return seen
}

/** A shop with one run whose effect waits for a person. By default the shipment was made. */
export async function inDoubt(stage, options = {}) {
  const opened = await shop(stage, { script: ['lose'], ...options })
  const id = await opened.start()
  return { ...opened, id, doubt: await untilEffect(opened.engine, id, 'needs_person') }
}

/** A step of a script that waits at the gate before it meets its fate. */
export const held = (gate, fate) => async (key) => {
  await gate.pass(key)
  return fate
}

export const outcomes = ({ attempts }) => attempts.map(({ outcome }) => outcome)
export const failureOf = (engine, id) =>
  engine.result(id).then(expect.unreachable, (error) => error)
