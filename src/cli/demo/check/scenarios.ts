import { httpEffect } from '../../../connectors/index.ts'
import { type Effect, type EffectOptions, type Workflow, workflow } from '../../../index.ts'
import type { Offer, Shipment } from '../carrier.ts'
import { LOST, LOST_AFTER_SHIPPING, LOST_BEFORE_SHIPPING, ORDERS } from './story.ts'

export interface Order {
  order: number
}

/** The code that a team would write for one carrier. */
export interface Shipping {
  workflow: Workflow<Order, Shipment>
  effects: Effect<Order, Shipment>[]
}

export interface Scenario {
  name: string
  title: string
  story: string
  offer: Offer
  shipping(name: string, url: string): Shipping
  /** What the measured figures are checked against, before any person acts. */
  expected: { shipments: number; duplicates: number; doubts: number }
}

const SETTLED = { shipments: ORDERS, duplicates: 0, doubts: 0 }
const IN_DOUBT = { shipments: ORDERS - LOST_BEFORE_SHIPPING.length, duplicates: 0, doubts: LOST }

// Replies are lost by a dropped connection. Long limits keep a slow machine from losing any more.
const PATIENT = { timeout: '10m', retry: { attempts: 5, delay: '100ms' } } as const

function withPlainStep(name: string, url: string): Shipping {
  async function post(order: Order, signal: AbortSignal): Promise<Shipment> {
    const reply = await fetch(url, { method: 'POST', body: JSON.stringify(order), signal })
    if (!reply.ok) throw new Error(`The carrier answered ${reply.status}`)
    return (await reply.json()) as Shipment
  }
  return {
    workflow: workflow({ name }, (ctx, order: Order) =>
      ctx.step('ship', ({ abortSignal }) => post(order, abortSignal), PATIENT),
    ),
    effects: [],
  }
}

type Terms = Pick<EffectOptions<Order, Shipment>, 'contract' | 'timeout' | 'retry'>

function withEffect(terms: Terms): Scenario['shipping'] {
  return (name, url) => {
    const hasLookup = terms.contract?.visibleAfter !== undefined
    const createShipment = httpEffect<Order, Shipment>({
      ...PATIENT,
      ...terms,
      name,
      url,
      headers: () => ({ 'sent-at': String(Date.now()) }),
      lookup: hasLookup ? { url: (_, { key }) => `${url}?key=${key}` } : undefined,
    })
    return {
      workflow: workflow({ name }, (ctx, order: Order) =>
        ctx.effect('ship', createShipment, order),
      ),
      effects: [createShipment],
    }
  }
}

export const SCENARIOS: readonly Scenario[] = [
  {
    name: 'plain',
    title: 'Plain retry, carrier offers nothing',
    story: 'An ordinary step takes silence for failure, and orders again.',
    offer: {},
    shipping: withPlainStep,
    expected: {
      shipments: ORDERS + LOST_AFTER_SHIPPING.length,
      duplicates: LOST_AFTER_SHIPPING.length,
      doubts: 0,
    },
  },
  {
    name: 'keys',
    title: 'Certeza, carrier honours keys',
    story: 'It replays with the same idempotency key, which the carrier knows.',
    offer: { keyLifetimeMs: 86_400_000 },
    shipping: withEffect({ contract: { keyLifetime: '24h' } }),
    expected: SETTLED,
  },
  {
    name: 'lookup',
    title: 'Certeza, carrier has a slow lookup',
    story: 'It asks the carrier, and believes "not here" only once the lag is over.',
    offer: { lookupLagMs: 800 },
    // "Not here" counts only after the timeout, so this one is short. Should a slow machine overrun
    // it, the lookup settles that doubt too, and there are attempts to spare.
    shipping: withEffect({
      contract: { visibleAfter: '1s' },
      timeout: '3s',
      retry: { attempts: 50, delay: '100ms', maxDelay: '2s' },
    }),
    expected: SETTLED,
  },
  {
    name: 'neither',
    title: 'Certeza, carrier offers nothing',
    story: 'The carrier of round 1. No retry is safe, so it keeps the doubts.',
    offer: {},
    shipping: withEffect({}),
    expected: IN_DOUBT,
  },
  {
    name: 'expired',
    title: 'Certeza, key has expired',
    story: 'The carrier forgets a key before the retry is due, so it does not replay.',
    offer: { keyLifetimeMs: 1000 },
    shipping: withEffect({ contract: { keyLifetime: '1s' }, retry: { delay: '2s' } }),
    expected: IN_DOUBT,
  },
]
