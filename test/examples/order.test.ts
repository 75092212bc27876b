import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { expect, onTestFinished, test } from 'vitest'
import { orderFlow } from '../../examples/order/order.ts'
import { startCarrier } from '../../examples/order/stand-ins/carrier.ts'
import { SECRET_KEY } from '../../examples/order/stand-ins/stripe.ts'
import { stripeStandIn, untilEffect } from '../connectors/support.ts'
import { onBothDatabases, untilRun } from '../support/engine.ts'

test('the order example runs as its header says', async () => {
  const args = ['--import', 'tsx', 'examples/order/main.ts']
  const { stdout, stderr } = await promisify(execFile)(process.execPath, args, { timeout: 110_000 })
  expect(stderr).toBe('')
  expect(stdout.trim().split('\n')).toEqual([
    'Stripe’s reply is lost: completed. Charged 1, shipped 1, refunded 0.',
    'The card is declined: failed. Charged 0, shipped 0, refunded 0.',
    'The carrier refuses: failed. Charged 1, shipped 0, refunded 1.',
    'The customer cancels: cancelled. Charged 1, shipped 0, refunded 1.',
    expect.stringContaining('carrier.create-shipment is in doubt'),
    'The carrier’s reply is lost: completed. Charged 1, shipped 1, refunded 0.',
  ])
})

onBothDatabases('the order flow', (stage) => {
  async function place(changes, faults = []) {
    const [stripe, carrier] = [await stripeStandIn(), await startCarrier()]
    onTestFinished(carrier.close)
    stripe.faults.push(...faults)
    const { order, effects } = orderFlow({
      stripe: { secretKey: SECRET_KEY, baseUrl: stripe.url },
      carrierUrl: carrier.url,
    })
    const engine = await stage().working({ workflows: [order], effects })
    const input = {
      id: 'A',
      cents: 100,
      customer: 'cus_A',
      paymentMethod: 'pm_card_visa',
      holdFor: 0,
    }
    const { id } = await engine.start(order, { ...input, ...changes })
    const counts = () => ({
      charged: stripe.account.succeeded('payment_intent').length,
      shipped: carrier.shipments.length,
      refunded: stripe.account.succeeded('refund').length,
    })
    return { engine, stripe, id, counts }
  }

  test('does not refund a shipment that was abandoned in doubt', async () => {
    const { engine, id, counts } = await place({ address: 'Fog Lane' })
    await engine.effects.abandon((await untilEffect(engine, 'needs_person')).id, { by: 'operator' })
    await untilRun(engine, id, { status: 'failed', error: { name: 'EffectInDoubt' } })
    expect(counts()).toEqual({ charged: 1, shipped: 1, refunded: 0 })
  })

  test('does not refund when it is cancelled while the shipment is in doubt', async () => {
    const { engine, id, counts } = await place({ address: 'Fog Lane' })
    const doubt = await untilEffect(engine, 'needs_person')
    await engine.runs.cancel(id)
    await engine.effects.confirm(doubt.id, { by: 'operator', result: { id: 'shp_1' } })
    await untilRun(engine, id, 'cancelled')
    expect(counts()).toEqual({ charged: 1, shipped: 1, refunded: 0 })
  })

  test('refunds a charge that was in flight when it was cancelled', async () => {
    const { engine, stripe, id, counts } = await place({ address: 'High Street' }, ['stall'])
    await expect.poll(() => stripe.keys.size).toBe(1)
    await engine.runs.cancel(id)
    stripe.catchUp()
    await untilRun(engine, id, 'cancelled')
    expect(counts()).toEqual({ charged: 1, shipped: 0, refunded: 1 })
  })
})
