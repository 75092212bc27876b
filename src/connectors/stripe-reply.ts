// Sources: docs.stripe.com/error-low-level, /api/errors and /rate-limits.

import { errorFor, excerpt, type Meaning, type Reply } from './reply.ts'
import type { StripeParams } from './stripe-form.ts'

export const RESOURCES = ['payment_intents', 'refunds'] as const
export type Resource = (typeof RESOURCES)[number]

/** A payment intent or a refund as Stripe gave it, less its `client_secret`. */
export interface StripeObject {
  id: string
  status: string
  amount: number
  currency: string
  metadata: Record<string, string> | null
  [field: string]: unknown
}

const REFUSALS = new Set([400, 401, 402, 403, 404])
const FAILED = {
  payment_intents: ['requires_payment_method', 'requires_confirmation', 'canceled'],
  refunds: ['failed', 'canceled'],
}

/** Stripe keeps an object for an operation that failed, so finding one is not enough. */
export function hasFailed(resource: Resource, params: StripeParams, object: StripeObject): boolean {
  // Without `confirm`, creating the payment intent is the whole operation.
  if (resource === 'payment_intents' && String(params.confirm) !== 'true') return false
  return FAILED[resource].includes(object.status)
}

/** Results are stored and shown to operators, and a client secret is for the customer alone. */
export function toResult({ client_secret: _, ...result }: StripeObject): StripeObject {
  return result
}

export function stripeError(reply: Reply, secretKey: string): Error {
  const error = reply.body?.error ?? {}
  const text = (value: unknown): string | undefined =>
    typeof value === 'string' ? excerpt(value, [secretKey]) : undefined
  const fields = {
    code: text(error.code),
    declineCode: text(error.decline_code),
    paymentIntent: text(error.payment_intent?.id),
    requestId: text(reply.headers.get('request-id')),
  }
  const replayed = reply.headers.get('idempotent-replayed') === 'true' ? ', replayed' : ''
  const why = text(error.message) ?? reply.unreadable ?? "the body is not in Stripe's format"
  const message = `Stripe answered ${reply.status}${replayed}: ${why}`
  return Object.assign(errorFor(meaningOf(reply), message, reply), fields)
}

function meaningOf({ status, headers, body }: Reply): Exclude<Meaning, 'confirmed'> {
  const { type, code } = body?.error ?? {}
  const isBusy = status === 429 || code === 'rate_limit'
  // An idempotency error means that the key has been used, so something may exist under it.
  // So may a 409 (still in progress) and a 500, which Stripe may roll forward at any later time.
  const isRefusal = REFUSALS.has(status) && typeof type === 'string' && type !== 'idempotency_error'
  if (!isRefusal && status !== 429) return 'unknown'
  // This header says whether another try can help. It never says whether this one had an effect.
  const advice = headers.get('stripe-should-retry')
  return (advice === null ? isBusy : advice === 'true') ? 'not_started' : 'rejected'
}
