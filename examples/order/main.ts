// Takes five orders through the flow in order.ts, against local stand-ins:
//   npx tsx examples/order/main.ts
import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { createEngine } from 'certeza'
import { type Order, orderFlow } from './order.ts'
import { startCarrier } from './stand-ins/carrier.ts'
import { SECRET_KEY, startStripe } from './stand-ins/stripe.ts'

const [stripe, carrier] = await Promise.all([startStripe(), startCarrier()])
const { order, effects } = orderFlow({
  stripe: { secretKey: SECRET_KEY, baseUrl: stripe.url },
  carrierUrl: carrier.url,
})
const folder = await mkdtemp(join(tmpdir(), 'certeza-order-'))
const engine = await createEngine({ database: { folder }, workflows: [order], effects })

try {
  await engine.work()

  stripe.faults.push('lost-reply')
  await report('Stripe’s reply is lost', await place('A'))

  await report(
    'The card is declined',
    await place('B', { paymentMethod: 'pm_card_chargeDeclined' }),
  )

  await report('The carrier refuses', await place('C', { address: 'Nowhere' }))

  const held = await place('D', { holdFor: '1h' })
  await until(async () =>
    (await engine.runs.get(held)).waitingFor.find(({ kind }) => kind === 'timer'),
  )
  await engine.runs.cancel(held)
  await report('The customer cancels', held)

  const doubtful = await place('E', { address: 'Fog Lane' })
  const doubt = await until(async () => {
    const { items } = await engine.effects.list({ certainty: 'unknown' })
    return items.find(({ state }) => state === 'needs_person')
  })
  console.log(`${doubt.name} is in doubt. ${doubt.pending?.message}`)
  // Standing in for a person who has found the shipment at the carrier.
  await engine.effects.confirm(doubt.id, { by: 'operator', result: carrier.shipments.at(-1) })
  await report('The carrier’s reply is lost', doubtful)
} finally {
  await engine.close()
  stripe.close()
  carrier.close()
  await rm(folder, { recursive: true })
}

async function place(id: string, changes: Partial<Order> = {}): Promise<string> {
  const usual = { cents: 2500, paymentMethod: 'pm_card_visa', address: 'High Street', holdFor: 0 }
  const input = { id, customer: `cus_${id}`, ...usual, ...changes }
  return (await engine.start(order, input, { key: id })).id
}

/** Waits for the run to end, then counts at the receivers. */
async function report(story: string, runId: string): Promise<void> {
  await engine.result(runId).catch(() => {})
  const { status, input } = await engine.runs.get(runId)
  const { id } = input as Order
  const charges = stripe.account
    .succeeded('payment_intent')
    .filter((each) => each.metadata.order === id)
  const refunds = stripe.account
    .succeeded('refund')
    .filter((each) => each.payment_intent === charges[0]?.id)
  const shipments = carrier.shipments.filter((each) => each.order === id)
  console.log(
    `${story}: ${status}. Charged ${charges.length}, shipped ${shipments.length}, refunded ${refunds.length}.`,
  )
}

async function until<Found>(look: () => Promise<Found | undefined>): Promise<Found> {
  for (;;) {
    const found = await look()
    if (found) return found
    await sleep(50)
  }
}
