import { inspect } from 'node:util'
import { describe, expect, test } from 'vitest'
import { SECRET_KEY } from '../../examples/order/stand-ins/stripe.ts'
import { stripeEffect } from '../../src/connectors/index.ts'
import { NotStarted, Rejected } from '../../src/core/refusals.ts'
import { failure, json, lookUp, receiver, send, stripeStandIn } from './support.ts'

const PAYMENT = { amount: 500, currency: 'eur', payment_method: 'pm_card_visa', confirm: true }
const DECLINED = { ...PAYMENT, payment_method: 'pm_card_chargeDeclined' }

const declare = (baseUrl, options = {}) =>
  stripeEffect({
    name: 'pay',
    resource: 'payment_intents',
    secretKey: SECRET_KEY,
    baseUrl,
    ...options,
  })

async function setUp(options = {}) {
  const stripe = await stripeStandIn()
  const pay = declare(stripe.url, options)
  return { stripe, pay, refund: declare(stripe.url, { resource: 'refunds' }) }
}

describe('the request', () => {
  test('is a form, with our key in the header and in the metadata', async () => {
    const { stripe, pay } = await setUp({ apiVersion: '2025-03-31.basil' })
    const result = await send(pay, {
      ...PAYMENT,
      amount: 500n,
      description: 'ñ&amount=1',
      metadata: { order: 7, certeza_key: 'theirs' },
      items: [{ at: new Date(61_500), tags: ['a', 'b'] }],
      cleared: null,
      absent: undefined,
    })
    const [{ headers, body }] = stripe.calls
    expect(Object.fromEntries(new URLSearchParams(body))).toEqual({
      amount: '500',
      currency: 'eur',
      payment_method: 'pm_card_visa',
      confirm: 'true',
      description: 'ñ&amount=1',
      'metadata[order]': '7',
      'metadata[certeza_key]': 'key-1',
      'items[0][at]': '61',
      'items[0][tags][0]': 'a',
      'items[0][tags][1]': 'b',
      cleared: '',
    })
    expect(headers).toMatchObject({
      'content-type': expect.stringMatching(/^application\/x-www-form-urlencoded/),
      'idempotency-key': 'key-1',
      'stripe-version': '2025-03-31.basil',
    })
    expect(result).toMatchObject({ id: 'pi_1', status: 'succeeded', amount: 500 })
    expect(result).not.toHaveProperty('client_secret')
  })

  test('takes a tenant’s own secret key, less the line break that a file adds', async () => {
    const secrets = { acme: `${SECRET_KEY}\n` }
    const { pay } = await setUp({ secretKey: async ({ tenant }) => secrets[tenant] })
    expect(await send(pay, PAYMENT)).toMatchObject({ status: 'succeeded' })
  })

  test.for([
    [{ ...PAYMENT, metadata: { 'a][b': 1 } }, 'has a bracket'],
    [{ ...PAYMENT, metadata: 'text' }, 'metadata in params'],
    [{ ...PAYMENT, amount: Number.NaN }, 'amount is NaN'],
    [{ ...PAYMENT, tags: new Set() }, 'tags is Set'],
    [undefined, 'Give an object'],
  ])('is not started when the parameters are %o', async ([params, message]) => {
    const { stripe, pay } = await setUp()
    const error = await failure(send(pay, params))
    expect([error instanceof NotStarted, stripe.calls]).toEqual([true, []])
    expect(error.message).toContain(message)
  })
})

describe('the answer', () => {
  test('to a declined card is a rejection with Stripe’s codes', async () => {
    const { pay } = await setUp()
    const error = await failure(send(pay, DECLINED))
    expect(error).toBeInstanceOf(Rejected)
    expect(error).toMatchObject({
      message: 'Stripe answered 402: The card was declined.',
      status: 402,
      code: 'card_declined',
      declineCode: 'generic_decline',
      paymentIntent: 'pi_1',
    })
  })

  test('to a key that had other parameters is a doubt, since the first may have charged', async () => {
    const { pay } = await setUp()
    await send(pay, PAYMENT)
    const error = await failure(send(pay, { ...PAYMENT, amount: 1 }))
    expect(error).toMatchObject({ name: 'Error', status: 400 })
  })

  const invalid = { error: { type: 'invalid_request_error', message: 'No.' } }
  test.for([
    [400, undefined, invalid, 'Rejected'],
    [401, undefined, invalid, 'Rejected'],
    [403, undefined, invalid, 'Rejected'],
    [404, undefined, invalid, 'Rejected'],
    [400, 'true', invalid, 'NotStarted'],
    [400, undefined, { error: { ...invalid.error, code: 'rate_limit' } }, 'NotStarted'],
    [429, undefined, invalid, 'NotStarted'],
    [429, undefined, 'Slow down', 'NotStarted'],
    [429, 'false', invalid, 'Rejected'],
    [400, undefined, '<h1>A proxy</h1>', 'Error'],
    [409, 'true', invalid, 'Error'],
    [424, undefined, invalid, 'Error'],
    [500, 'false', invalid, 'Error'],
    [503, 'true', invalid, 'Error'],
    [200, undefined, null, 'Error'],
    [200, undefined, { id: 'pi_1', status: 'requires_payment_method' }, 'Rejected'],
  ])('%i, with Stripe-Should-Retry %s and %j, is %s', async ([status, advice, body, name]) => {
    const headers = advice && { 'stripe-should-retry': advice }
    const { url } = await receiver((response) => json(response, status, body, headers))
    expect(await failure(send(declare(url), PAYMENT))).toMatchObject({ name, status })
  })

  test('never brings the secret key into an error', async () => {
    const { url } = await receiver((response, { headers }) => {
      const echo = headers.authorization
      json(response, 401, { error: { type: 'x', message: `Bad key ${echo}`, code: echo } })
    })
    for (const call of [send, lookUp]) {
      const error = await failure(call(declare(url), PAYMENT))
      expect(error.message).toBe('Stripe answered 401: Bad key Bearer [hidden]')
      expect(inspect(error)).not.toContain(SECRET_KEY)
    }
  })
})

describe('the lookup', () => {
  test('reads a customer’s list, which does not lag, through its pages', async () => {
    const { stripe, pay } = await setUp()
    const params = { ...PAYMENT, customer: 'cus_1' }
    const made = await send(pay, params)
    for (let n = 0; n < 250; n++) stripe.account.createPaymentIntent(new URLSearchParams(params))
    expect(await lookUp(pay, params)).toEqual([made])
    expect(await lookUp(pay, params, 'key-2')).toEqual([])
  })

  test('searches when there is no customer, whatever the key holds', async () => {
    const { stripe, pay } = await setUp()
    const key = 'a" OR "\\b'
    const made = await send(pay, PAYMENT, key)
    expect(await lookUp(pay, PAYMENT, key)).toEqual([])
    stripe.account.index()
    expect(await lookUp(pay, PAYMENT, key)).toEqual([made])
  })

  test('tells equal refunds apart by key, and reports a key that was used twice', async () => {
    const { stripe, pay, refund } = await setUp()
    const params = { payment_intent: (await send(pay, PAYMENT)).id, amount: 100 }
    const first = await send(refund, params, 'refund-1')
    await send(refund, params, 'refund-2')
    expect(await lookUp(refund, params, 'refund-1')).toEqual([first])
    stripe.keys.clear()
    await send(refund, params, 'refund-1')
    expect(await lookUp(refund, params, 'refund-1')).toHaveLength(2)
  })

  test('does not take a declined payment or a failed refund for a confirmation', async () => {
    const { stripe, pay, refund } = await setUp()
    await failure(send(pay, DECLINED))
    stripe.account.index()
    await expect(lookUp(pay, DECLINED)).rejects.toThrow(/pi_1 .* is requires_payment_method/)
    const params = { payment_intent: (await send(pay, PAYMENT, 'key-2')).id }
    await send(refund, params, 'key-3')
    stripe.account.objects.at(-1).status = 'failed'
    await expect(lookUp(refund, params, 'key-3')).rejects.toThrow(/re_3 .* is failed/)
  })

  test('finds a payment intent that was only meant to be created', async () => {
    const { pay } = await setUp()
    const params = { amount: 500, currency: 'eur', customer: 'cus_1' }
    const made = await send(pay, params)
    expect(made.status).toBe('requires_payment_method')
    expect(await lookUp(pay, params)).toEqual([made])
  })
})

test.for([
  [{ secret: 'sk_test_hunter2' }, 'Did you mean "secretKey"?'],
  [{ secretKey: undefined }, 'secretKey of effect "pay" is missing'],
  [{ secretKey: 'pk_test_hunter2' }, 'is not a secret key'],
  [{ secretKey: 'sk_test_hunter2\nx' }, 'is not a secret key'],
  [{ resource: 'refund' }, 'Did you mean "refunds"?'],
  [{ contract: { visibleAfter: '1m' } }, 'has no option "contract"'],
  [{ baseUrl: 'localhost' }, 'baseUrl of effect "pay" cannot be used'],
])('%j is refused when the effect is declared', ([options, message]) => {
  expect(() => declare('http://127.0.0.1', options)).toThrow(message)
  expect(() => declare('http://127.0.0.1', options)).not.toThrow('hunter2')
})
