import { z } from 'zod'
import type { Client } from '../../../index.ts'
import { OPERATORS, READERS } from '../../../server/access/roles.ts'
import { type Route, route } from '../../../server/route.ts'
import { Id, pageOf, Time } from '../../../server/schemas/common.ts'
import type { Carriers } from './workflows.ts'

const Scenario = z
  .enum([
    'plain',
    'replayed',
    'recoverable',
    'replyLost',
    'requestLost',
    'rejected',
    'review',
    'failedChild',
    'rush',
  ])
  .meta({ id: 'DemoScenario' })

export type Scenario = z.output<typeof Scenario>

export interface Shop {
  carriers: Carriers
  /** Places the orders of a scenario, and gives their runs. */
  play(client: Client, scenario: Scenario): Promise<string[]>
}

const Entry = z
  .object({
    id: z.string(),
    carrier: z.enum(['lookup', 'phone']),
    order: z.int(),
    at: Time,
    replyLost: z.boolean(),
    duplicate: z.boolean(),
  })
  .meta({ id: 'DemoShipment' })

const MOST_SHOWN = 15

export function shopRoutes(shop: Shop): Route[] {
  return [
    route({
      id: 'playDemoScenario',
      internal: true,
      method: 'post',
      path: '/demo/orders',
      summary: 'Place orders that meet a chosen kind of trouble',
      roles: OPERATORS,
      body: z.strictObject({ scenario: Scenario }),
      status: 201,
      response: z.object({ runIds: z.array(Id) }),
      handle: async ({ client, body }) => ({ runIds: await shop.play(client, body.scenario) }),
    }),
    route({
      id: 'listDemoShipments',
      internal: true,
      method: 'get',
      path: '/demo/shipments',
      summary: "Read the carriers' own books, which the engine never sees",
      roles: READERS,
      query: z.object({ order: z.coerce.number().int().optional() }),
      response: pageOf(Entry).extend({ shipments: z.int(), duplicates: z.int() }),
      async handle({ query }) {
        const all = entriesOf(shop.carriers)
        const asked = all.filter(({ order }) => order === (query.order ?? order))
        return {
          items: asked.sort((a, b) => b.at.localeCompare(a.at)).slice(0, MOST_SHOWN),
          next: null,
          shipments: all.length,
          duplicates: all.filter(({ duplicate }) => duplicate).length,
        }
      },
    }),
  ]
}

function entriesOf(carriers: Carriers): z.output<typeof Entry>[] {
  return Entry.shape.carrier.options.flatMap((carrier) => {
    const { books, lost } = carriers[carrier]
    const served = new Set<number>()
    return books.map(({ shipment: { id, order }, at }) => {
      const duplicate = served.has(order)
      served.add(order)
      const replyLost = !duplicate && lost.get(order)?.shipped === true
      return { id, carrier, order, at: new Date(at).toISOString(), replyLost, duplicate }
    })
  })
}
