import { once } from 'node:events'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises'
import { CAPACITY, TIMEOUT_MS, trueMs, VISIBLE_AFTER_MS } from '../terms.js'

const HONOURS_KEYS = new Set(['keyed', 'limited'])
const LOOKUP_LAG_MS = VISIBLE_AFTER_MS / 4

/** Lets the event loop read what is already on its sockets, such as a hang-up that came first. */
async function catchUp() {
  await sleep(5)
  await nextTurn()
  await nextTurn()
}

/**
 * Four carriers, a desk that gives quotes, and a subscriber to webhooks. Each request is told to
 * `traffic` before it is answered, and a listener may set its `trouble`, or a promise in `hold`.
 */
export async function openCarriers(traffic, random) {
  const records = { requests: [], shipments: [], quotes: new Map(), webhooks: [] }
  const byKey = new Map()
  /** Quotes whose askers had lost their runs before they could record them. */
  const staleQuotes = new Set()
  let quoted = 0
  let docked = 0
  let wasFull = false

  /** Slow until its slots have all been in use, so that the limit is met on any machine. */
  async function dock() {
    docked++
    wasFull ||= docked >= CAPACITY.slots
    await sleep(wasFull ? random.pick([20, 20, 20, 100, 400]) : 0.75 * TIMEOUT_MS)
    docked--
  }

  function book({ parcel, quote }, arrival) {
    const { carrier, key } = arrival
    const earlier = byKey.get(key) ?? []
    if (HONOURS_KEYS.has(carrier) && earlier.length > 0) return earlier[0]
    const shipment = { id: `shp_${records.shipments.length + 1}`, key, parcel, quote, arrival }
    records.shipments.push(shipment)
    byKey.set(key, [...earlier, shipment])
    return shipment
  }

  async function ship(request, arrival) {
    const order = await json(request)
    traffic.emit('request', arrival)
    await catchUp()
    arrival.at = trueMs()
    records.requests.push(arrival)
    const { trouble, carrier } = arrival
    if (trouble === 'refuse') return [429]
    if (trouble === 'lose request') return undefined
    if (order.undeliverable) return [422]
    const { id } = book(order, arrival)
    if (carrier === 'limited') await dock()
    if (trouble === 'delay') await sleep(random.between(0.5, 1.5) * TIMEOUT_MS)
    if (trouble === 'lose reply') return random.pick([undefined, [502]])
    return [201, { id }]
  }

  async function search(key, { sender }) {
    const asking = { kind: 'lookup', sender }
    traffic.emit('request', asking)
    if (asking.trouble) return asking.trouble === 'refuse' ? [429] : undefined
    // However far behind this process is, a shipment that was sent first is booked first.
    await catchUp()
    await catchUp()
    const visible = (byKey.get(key) ?? []).filter(
      ({ arrival }) => arrival.madeAt + LOOKUP_LAG_MS < trueMs(),
    )
    return [200, visible.map(({ id }) => ({ id }))]
  }

  async function quote(parcel, { sender, madeAt }) {
    const id = `quote_${++quoted}_for_${parcel}`
    records.quotes.set(parcel, (records.quotes.get(parcel) ?? 0) + 1)
    const asking = { kind: 'quote', id, sender, madeAt, parcel }
    traffic.emit('request', asking)
    await sleep(5)
    await asking.hold
    return [200, id]
  }

  async function subscriber(request) {
    const event = await json(request)
    const arrival = { kind: 'webhook' }
    traffic.emit('request', arrival)
    const { trouble } = arrival
    if (trouble === 'refuse') return [429]
    if (trouble === 'lose request') return undefined
    records.webhooks.push({ ...event, webhookId: request.headers['webhook-id'] })
    return trouble === 'lose reply' ? undefined : [200]
  }

  async function answer(request, arrival) {
    const { pathname, searchParams } = new URL(request.url, 'http://carriers')
    if (pathname === '/quote') return quote(searchParams.get('parcel'), arrival)
    if (request.method === 'GET') return search(searchParams.get('key'), arrival)
    return pathname === '/webhooks' ? subscriber(request) : ship(request, arrival)
  }

  const server = createServer({ keepAliveTimeout: 0 }, async (request, response) => {
    const { headers, socket } = request
    const arrival = {
      ...{ kind: 'shipment', carrier: request.url.slice(1), key: headers['idempotency-key'] },
      ...{ sender: headers.sender, madeAt: Number(headers['made-at']) },
      skewMs: Number(headers['wall-clock']) - Date.now(),
    }
    const end = () => {
      arrival.endedAt ??= trueMs()
      socket.off('end', end).off('close', end)
    }
    socket.on('end', end).on('close', end)
    // A sender that is killed in mid-request leaves a body that cannot be read.
    const reply = await answer(request, arrival).catch(() => undefined)
    end()
    if (!reply) return socket.destroy()
    response.writeHead(reply[0], { 'content-type': 'application/json' })
    response.end(JSON.stringify(reply[1] ?? {}))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return { url: `http://127.0.0.1:${server.address().port}`, ...records, byKey, staleQuotes }
}
