import { setTimeout as sleep } from 'node:timers/promises'
import { z } from 'zod'
import { httpEffect } from '../../../connectors/index.ts'
import {
  capacity,
  type Effect,
  PermanentError,
  type StepContext,
  type Workflow,
  workflow,
} from '../../../index.ts'
import type { Carrier, Shipment } from '../carrier.ts'

/** Named for what each offers to settle a doubt: keys, a lookup, or only someone to phone. */
export type Carriers = Record<'keys' | 'lookup' | 'phone', Carrier>

const Order = z.object({
  order: z.int().min(1).meta({ title: 'Order number' }),
  item: z.string().min(1).default('Desk lamp'),
  total: z.number().positive().default(49).meta({ description: 'A person reviews any over 1,000' }),
  postcode: z
    .string()
    .default('28013')
    .meta({ description: 'Carriers reject all but five digits' }),
  carrier: z.enum(['lookup', 'phone']).default('lookup'),
})

export type Order = z.input<typeof Order>

const REVIEWED_OVER = 1000
const printer = capacity({ name: 'label-printer', slots: 2 })

async function printLabels({ heartbeat, abortSignal }: StepContext): Promise<void> {
  for (const label of [1, 2, 3]) {
    heartbeat(`Label ${label} of 3`)
    await sleep(500, undefined, { signal: abortSignal })
  }
}

/** What a shop would write. `invoicesToFail` holds the orders whose next invoice meets an outage. */
export function shopCode(
  carriers: Carriers,
  invoicesToFail: Set<number>,
): { order: Workflow<Order>; workflows: Workflow[]; effects: Effect[] } {
  type Parcel = { order: number; postcode?: string }
  const output = z.object({
    id: z.string().min(1),
    order: z.int().optional(),
  }) as z.ZodType<Shipment>
  const pickUp = httpEffect<Parcel, Shipment>({
    name: 'courier.book-pickup',
    url: carriers.keys.url,
    contract: { keyLifetime: '24h' },
    output,
  })
  const ship = {
    lookup: httpEffect<Parcel, Shipment>({
      name: 'express.create-shipment',
      url: carriers.lookup.url,
      lookup: { url: (_, { key }) => `${carriers.lookup.url}?key=${key}` },
      // Slow on purpose, so that a person gets to a doubt before the engine's own lookup does.
      retry: { delay: '30m', maxDelay: '1h' },
      output,
    }),
    phone: httpEffect<Parcel, Shipment>({
      name: 'freight.create-shipment',
      url: carriers.phone.url,
      output,
    }),
  }

  const Invoice = z.object({ order: z.int().min(1), total: z.number().positive() })
  const invoice = workflow({ name: 'invoice', input: Invoice }, async (ctx, { order, total }) => {
    const tax = await ctx.step('work out the tax', () => Math.round(total * 21) / 100)
    const number = await ctx.step('issue', () => {
      if (invoicesToFail.delete(order)) throw new PermanentError('The invoicing service is down')
      return `INV-${order}`
    })
    return { number, total, tax }
  })

  const order = workflow({ name: 'order', input: Order }, async (ctx, input) => {
    const { order, item, total, postcode, carrier } = input
    if (total > REVIEWED_OVER) {
      const { choice } = await ctx.ask('review', {
        title: `Ship order ${order}, worth ${total} EUR?`,
        choices: ['accept', 'reject'],
        payload: { order, item, total, postcode },
      })
      if (choice !== 'accept') return { shipped: false }
    }
    await ctx.step('print labels', printLabels, { capacity: printer })
    await ctx.effect('book pickup', pickUp, { order })
    const shipment = await ctx.effect('ship', ship[carrier], { order, postcode })
    const { number } = await ctx.child('invoice', invoice, { order, total })
    return { shipped: true, shipment: shipment.id, invoice: number }
  })

  return { order, workflows: [order, invoice], effects: [pickUp, ship.lookup, ship.phone] }
}
