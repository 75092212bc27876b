import { once } from 'node:events'
import { createServer, type IncomingMessage } from 'node:http'
import type { AddressInfo } from 'node:net'
import { json } from 'node:stream/consumers'

export interface Offer {
  /** For how long a repeated key gets the first shipment. Without it, keys are ignored. */
  keyLifetimeMs?: number
  /** How long a shipment takes to show in a lookup. Without it, there is no lookup. */
  lookupLagMs?: number
  /** What its shipments' ids begin with. */
  prefix?: string
}

export interface Shipment {
  id: string
  order: number
}

export interface Carrier {
  url: string
  /** Its own books, which the engine never sees. */
  books: { shipment: Shipment; key: string | undefined; at: number }[]
  /** The first request for each of these orders gets no reply, after or before the work is done. */
  toLose: Map<number, { shipped: boolean }>
  /** The orders whose reply it has lost. */
  lost: Map<number, { shipped: boolean }>
  close(): Promise<void>
}

type Reply = { status: number; body: unknown } | 'lost'

/** `POST /` with `{ order }` makes a shipment, and `GET /?key=` looks for one. */
export async function startCarrier(offer: Offer): Promise<Carrier> {
  const { keyLifetimeMs, lookupLagMs, prefix = 'shp_' } = offer
  const toLose: Carrier['toLose'] = new Map()
  const books: Carrier['books'] = []
  const lost: Carrier['lost'] = new Map()

  function ship(order: number, key: string | undefined, at: number): Shipment {
    const remembered =
      key !== undefined &&
      keyLifetimeMs !== undefined &&
      books.find((entry) => entry.key === key && at < entry.at + keyLifetimeMs)
    if (remembered) return remembered.shipment
    const shipment = { id: `${prefix}${books.length + 1}`, order }
    books.push({ shipment, key, at })
    return shipment
  }

  async function create(request: IncomingMessage): Promise<Reply> {
    const { order, postcode = '00000' } = Object(await json(request))
    if (!Number.isInteger(order)) return { status: 422, body: { error: 'Give an order number' } }
    if (!/^\d{5}$/.test(postcode))
      return { status: 422, body: { error: 'A postcode has five digits' } }
    const loss = lost.has(order) ? undefined : toLose.get(order)
    if (loss && !loss.shipped) return lose(order, false)
    // It shares a process with its client, so it is dated by the sender: if both are frozen with a
    // request between them, the lookup must not lag for longer than was promised.
    const at = Number(request.headers['sent-at'] ?? Date.now())
    const shipment = ship(order, request.headers['idempotency-key']?.toString(), at)
    if (loss) return lose(order, true)
    return { status: 201, body: shipment }
  }

  function lose(order: number, shipped: boolean): Reply {
    lost.set(order, { shipped })
    return 'lost'
  }

  async function answer(request: IncomingMessage): Promise<Reply> {
    if (request.method === 'POST') return create(request)
    if (lookupLagMs === undefined) return { status: 405, body: { error: 'There is no lookup' } }
    const key = new URL(request.url ?? '/', 'http://carrier').searchParams.get('key')
    const found = books.filter((entry) => entry.key === key && entry.at + lookupLagMs <= Date.now())
    return { status: 200, body: found.map(({ shipment }) => shipment) }
  }

  // No limits of its own: on a slow machine they would lose replies that the story does not count.
  const limits = { keepAliveTimeout: 0, requestTimeout: 0, headersTimeout: 0 }
  const server = createServer(limits, async (request, response) => {
    const reply = await answer(request).catch(
      (): Reply => ({ status: 400, body: { error: 'The request is unreadable' } }),
    )
    if (reply === 'lost') return void request.socket.destroy()
    response.writeHead(reply.status, { 'content-type': 'application/json' })
    response.end(JSON.stringify(reply.body))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    books,
    toLose,
    lost,
    async close() {
      const closed = once(server.close(), 'close')
      server.closeAllConnections()
      await closed
    },
  }
}
