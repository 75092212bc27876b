import { type Served, serve } from './serve.ts'

export interface Carrier extends Served {
  shipments: { id: string; order: string }[]
}

/**
 * The worst kind of receiver: it ignores keys and cannot be asked what it has done.
 * It refuses the address "Nowhere", and ships to "Fog Lane" but loses its reply.
 */
export async function startCarrier(): Promise<Carrier> {
  const shipments: Carrier['shipments'] = []
  const served = await serve((call) => {
    const { order, address } = JSON.parse(call.body)
    if (address === 'Nowhere') return { status: 422, json: { error: 'No such address' } }
    const shipment = { id: `shp_${shipments.length + 1}`, order }
    shipments.push(shipment)
    return address === 'Fog Lane' ? 'lost' : { status: 201, json: shipment }
  })
  return { ...served, shipments }
}
