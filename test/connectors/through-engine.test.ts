import { inspect } from 'node:util'
import { Rejected, StepError, workflow } from 'certeza'
import { httpEffect, stripeEffect } from 'certeza/connectors'
import { expect, test } from 'vitest'
import { SECRET_KEY } from '../../examples/order/stand-ins/stripe.ts'
import { onBothDatabases, times } from '../support/engine.ts'
import { json, receiver, stripeStandIn, untilEffect } from './support.ts'

const retry = { attempts: 3, delay: 10 }

/** A worker for a workflow that performs the effect, and returns its result or its rejection. */
async function perform(stage, effect) {
  const flow = workflow({ name: 'flow' }, (ctx, input) =>
    ctx.effect('it', effect, input).catch((error) => {
      if (!(error instanceof StepError && error.cause instanceof Rejected)) throw error
      return { rejected: { ...error.cause, stack: undefined } }
    }),
  )
  const engine = await stage().working({ workflows: [flow], effects: [effect] })
  const start = async (input) => (await engine.start(flow, input)).id
  return { engine, start, run: async (input) => engine.result(await start(input)) }
}

const outcomes = ({ attempts }) => attempts.map(({ outcome }) => outcome)

onBothDatabases('httpEffect', (stage) => {
  /** `fault` says what befalls an order's first request. */
  async function carrier({ honoursKeys = false, fault }) {
    const shipments = []
    const seen = new Set()
    const served = await receiver((response, { method, url, headers, body }) => {
      const withKey = (key) => shipments.filter((each) => each.key === key)
      if (method === 'GET') return json(response, 200, withKey(url.slice(1)))
      const [key, order] = [headers['idempotency-key'], JSON.parse(body)]
      const now = seen.has(order) ? undefined : fault(order)
      seen.add(order)
      if (now === 'lost before') return response.destroy()
      if (now === 'busy') return json(response, 429, {}, { 'retry-after': '0' })
      if (!honoursKeys || withKey(key).length === 0)
        shipments.push({ id: `shp_${order}`, order, key })
      if (now === 'lost after') return response.destroy()
      if (now === 'cut off')
        return response.socket.end('HTTP/1.1 201 OK\r\nContent-Length: 9\r\n\r\n{')
      return json(response, now ?? 201, withKey(key)[0])
    })
    return { ...served, shipments }
  }

  const FAULTS = ['lost before', 'lost after', 'cut off', 'busy', 303, 409, 503, undefined]
  const lookup = (url) => ({ url: (_, { key }) => `${url}/${key}` })
  test.for([
    ['keys', true, () => ({ contract: { keyLifetime: '1h' } })],
    [
      'a lookup',
      false,
      (url) => ({ contract: { visibleAfter: 10 }, timeout: '3s', lookup: lookup(url) }),
    ],
  ])('ships each order once, whatever befalls it, given %s', async ([, honoursKeys, offers]) => {
    const { url, shipments } = await carrier({ honoursKeys, fault: (order) => FAULTS[order] })
    const { run } = await perform(stage, httpEffect({ name: 'ship', url, retry, ...offers(url) }))
    const orders = times(FAULTS.length, (order) => order)
    const results = await Promise.all(orders.map(run))
    expect(results.map(({ order }) => order)).toEqual(orders)
    expect(shipments.map(({ order }) => order).sort()).toEqual(orders)
  })

  test.for(['lost after', 'cut off', 303, 503])(
    'asks a person after %s, and sends no more, if the receiver offers nothing',
    async (fault) => {
      const { url, calls } = await carrier({ fault: () => fault })
      const { engine, start } = await perform(stage, httpEffect({ name: 'ship', url, retry }))
      await start(1)
      expect(await untilEffect(engine, 'needs_person')).toMatchObject({ certainty: 'unknown' })
      expect(calls).toHaveLength(1)
    },
  )

  test('fails with no doubt when the request cannot be built', async () => {
    const { url, calls } = await carrier({ fault: () => undefined })
    const { engine, run } = await perform(stage, httpEffect({ name: 'ship', url, retry }))
    await expect(run({ total: 1n })).rejects.toThrow('"total" is 1n')
    expect(await untilEffect(engine, 'closed')).toMatchObject({ certainty: 'not_started' })
    expect(calls).toEqual([])
  })

  test('hands a refusal to the workflow after one request', async () => {
    const { url, calls } = await receiver((response) => json(response, 422, { error: 'address' }))
    const { run } = await perform(stage, httpEffect({ name: 'ship', url, retry }))
    expect(await run(1)).toMatchObject({ rejected: { status: 422 } })
    expect(calls).toHaveLength(1)
  })
})

onBothDatabases('stripeEffect', (stage) => {
  const PAYMENT = {
    amount: 500,
    currency: 'eur',
    customer: 'cus_1',
    payment_method: 'pm_card_visa',
    confirm: true,
  }
  const DECLINED = { ...PAYMENT, payment_method: 'pm_card_chargeDeclined' }

  async function setUp(faults, options = {}) {
    const stripe = await stripeStandIn()
    stripe.faults.push(...faults)
    const settings = { secretKey: SECRET_KEY, baseUrl: stripe.url, retry, ...options }
    const pay = stripeEffect({ name: 'pay', resource: 'payment_intents', ...settings })
    const charges = () => stripe.account.succeeded('payment_intent').length
    return { stripe, charges, ...(await perform(stage, pay)) }
  }

  test.for([
    [['lost-reply'], ['unknown', 'confirmed']],
    [['rate-limit'], ['not_started', 'confirmed']],
    [
      ['lost-reply', 'rate-limit'],
      ['unknown', 'not_started', 'confirmed'],
    ],
    [['500-after'], ['unknown', 'unknown', 'unknown']],
  ])('charges once through %j', async ([faults, expected]) => {
    const { engine, run, charges } = await setUp(faults)
    expect(await run(PAYMENT)).toMatchObject({ id: 'pi_1', status: 'succeeded' })
    const effect = await untilEffect(engine, 'closed')
    expect([effect.reference, outcomes(effect), charges()]).toEqual(['pi_1', expected, 1])
  })

  test.for(['lost-reply', '500-after'])('refunds once through %s', async (fault) => {
    const { stripe, run } = await setUp([fault], { resource: 'refunds' })
    stripe.account.createPaymentIntent(new URLSearchParams(PAYMENT))
    expect(await run({ payment_intent: 'pi_1', amount: 100 })).toMatchObject({ id: 're_2' })
    expect(stripe.account.succeeded('refund')).toHaveLength(1)
  })

  test.for([
    ['a 500 that Stripe rolls forward', '500-before', 500, {}],
    ['a request still in progress', 'stall', 409, { timeout: '2s' }],
  ])('keeps the doubt over %s, until it shows', async ([, fault, status, options]) => {
    const { stripe, engine, start, charges } = await setUp([fault], options)
    const id = await start(PAYMENT)
    const doubt = await untilEffect(engine, 'needs_person')
    expect([doubt.certainty, doubt.error.status, charges()]).toEqual(['unknown', status, 0])
    stripe.catchUp()
    await engine.effects.recover(doubt.id, { by: 'operator' })
    expect(await engine.result(id)).toMatchObject({ status: 'succeeded' })
    expect(charges()).toBe(1)
  })

  test('hands a decline to the workflow with its code, after one request', async () => {
    const { stripe, run } = await setUp([])
    expect(await run(DECLINED)).toMatchObject({ rejected: { status: 402, code: 'card_declined' } })
    expect(stripe.calls).toHaveLength(1)
  })

  test('never confirms a decline whose answer was lost, and names it to a person', async () => {
    const { engine, start, charges } = await setUp(['lost-reply'])
    await start(DECLINED)
    const doubt = await untilEffect(engine, 'needs_person')
    expect(doubt.checks.at(-1).error.message).toContain('Stripe holds pi_1')
    expect([outcomes(doubt), charges()]).toEqual([['unknown', 'rejected'], 0])
  })

  test('charges once when a decline is corrected, although Stripe replays declines', async () => {
    const stripe = await stripeStandIn()
    const settings = { secretKey: SECRET_KEY, baseUrl: stripe.url }
    const pay = stripeEffect({ name: 'pay', resource: 'payment_intents', ...settings })
    const flow = workflow({ name: 'flow' }, (ctx) => ctx.effect('pay', pay, DECLINED))
    const engine = await stage().working({ workflows: [flow], effects: [pay] })
    await expect(engine.result((await engine.start(flow)).id)).rejects.toThrow('declined')
    const { id } = await untilEffect(engine, 'closed')
    const { runId } = await engine.effects.correct(id, { by: 'operator', input: PAYMENT })
    expect(await engine.result(runId)).toMatchObject({ status: 'succeeded' })
    expect(stripe.account.succeeded('payment_intent')).toHaveLength(1)
  })

  test('records neither the secret key nor the client secret', async () => {
    const { engine, start } = await setUp(['lost-reply'])
    const id = await start(PAYMENT)
    await engine.result(id)
    const kept = [await engine.runs.history(id), await untilEffect(engine, 'closed')]
    expect(inspect(kept, { depth: null })).toContain('pi_1')
    expect(inspect(kept, { depth: null })).not.toMatch(/sk_test|pi_secret/)
  })
})
