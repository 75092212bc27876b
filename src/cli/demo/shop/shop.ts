import { setTimeout as sleep } from 'node:timers/promises'
import type { Client } from '../../../index.ts'
import { startCarrier } from '../carrier.ts'
import type { DemoPart } from '../part.ts'
import { type Scenario, type Shop, shopRoutes } from './routes.ts'
import { type Carriers, type Order, shopCode } from './workflows.ts'

const ITEMS = ['Desk lamp', 'Kettle', 'Bookshelf', 'Rug', 'Wall clock']
const RUSH = 20
const ORDER_EVERY_MS = 4000
const MOST_UNASKED_ORDERS = 2000

const OPENING: Scenario[] = ['replyLost', 'requestLost', 'recoverable', 'rejected', 'failedChild']

/** A shop whose orders go through three carriers, any of which can be made to lose a reply. */
export async function openShop(): Promise<DemoPart> {
  const carriers: Carriers = {
    keys: await startCarrier({ prefix: 'PU-', keyLifetimeMs: 86_400_000 }),
    lookup: await startCarrier({ prefix: 'EX-', lookupLagMs: 0 }),
    phone: await startCarrier({ prefix: 'FR-' }),
  }
  const invoicesToFail = new Set<number>()
  const code = shopCode(carriers, invoicesToFail)
  let lastOrder = 1000

  function arrange(scenario: Scenario, order: number): Partial<Order> {
    if (scenario === 'replayed') carriers.keys.toLose.set(order, { shipped: true })
    if (scenario === 'recoverable') carriers.lookup.toLose.set(order, { shipped: true })
    if (scenario === 'failedChild') invoicesToFail.add(order)
    if (scenario === 'rejected') return { postcode: '2801' }
    if (scenario === 'review') return { item: 'Oak dining table', total: 1450 }
    if (scenario !== 'replyLost' && scenario !== 'requestLost') return {}
    carriers.phone.toLose.set(order, { shipped: scenario === 'replyLost' })
    return { carrier: 'phone' }
  }

  async function place(client: Client, scenario: Scenario): Promise<string> {
    const order = ++lastOrder
    const input = { order, item: ITEMS[order % ITEMS.length], ...arrange(scenario, order) }
    return (await client.start(code.order, input, { key: `order-${order}` })).id
  }

  const shop: Shop = {
    carriers,
    async play(client, scenario) {
      const runIds: string[] = []
      do runIds.push(await place(client, scenario))
      while (scenario === 'rush' && runIds.length < RUSH)
      return runIds
    },
  }

  async function keepOrdering(client: Client, signal: AbortSignal): Promise<void> {
    for (let count = 1; count <= MOST_UNASKED_ORDERS; count++) {
      await sleep(ORDER_EVERY_MS, undefined, { signal })
      await place(client, count % 15 === 0 ? 'replayed' : 'plain')
    }
  }

  return {
    workflows: code.workflows,
    effects: code.effects,
    routes: shopRoutes(shop),
    async seed({ engine, stopping }) {
      await place(engine, 'review')
      for (const scenario of OPENING) await place(engine, scenario)
      while ((await engine.effects.list({ unresolved: true })).items.length < 3) {
        await sleep(100, undefined, { signal: stopping })
      }
      await shop.play(engine, 'rush')
      // It ends by being aborted. Any other fault is the engine's to report.
      keepOrdering(engine, stopping).catch(() => {})
    },
    async close() {
      await Promise.all(Object.values(carriers).map((carrier) => carrier.close()))
    },
  }
}
