import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { json } from 'node:stream/consumers'

export interface Order {
  order: string
}

export interface Shipment extends Order {
  id: string
}

export interface Carrier {
  url: string
  shipments: Shipment[]
  close(): void
}

/**
 * A stand-in for a carrier that ignores idempotency keys and has no lookup. It drops the first
 * connection for order B after shipping it, and for order C before.
 */
export async function startCarrier(): Promise<Carrier> {
  const shipments: Shipment[] = []
  const seen = new Set<string>()
  const server = createServer(async (request, response) => {
    const { order } = (await json(request)) as Order
    const isFirst = !seen.has(order)
    seen.add(order)
    if (isFirst && order === 'C') return void response.destroy()
    const shipment = { id: `shp_${shipments.length + 1}`, order }
    shipments.push(shipment)
    if (isFirst && order === 'B') return void response.destroy()
    response.writeHead(201, { 'content-type': 'application/json' }).end(JSON.stringify(shipment))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const { port } = server.address() as AddressInfo
  return { url: `http://127.0.0.1:${port}/shipments`, shipments, close: () => server.close() }
}
