// A stand-in for Stripe's idempotency layer, after docs.stripe.com/api/idempotent_requests,
// /error-low-level and /rate-limits.
import { type Answer, type Call, type Served, serve } from './serve.ts'
import { Account, refusal } from './stripe-account.ts'

export const SECRET_KEY = 'sk_test_stand_in'

type Fault =
  | 'rate-limit'
  /** Does the work, and drops the connection. */
  | 'lost-reply'
  /** Does the work, and answers 500. */
  | '500-after'
  /** Answers 500, and does the work at `catchUp`. */
  | '500-before'
  /** Stays in progress until `catchUp`. */
  | 'stall'

export interface Stripe extends Served {
  account: Account
  /** Each POST takes the first of these. */
  faults: Fault[]
  /** The first result of each key. Clear it, as Stripe may after 24 hours. */
  keys: Map<string, { request: string; answer?: Answer }>
  catchUp(): void
}

const INTERNAL_ERROR = refusal(500, 'Something went wrong.', { type: 'api_error' })
const REQUIRED = new Map([
  ['/v1/payment_intents', ['amount', 'currency']],
  ['/v1/refunds', ['payment_intent']],
])

export async function startStripe(): Promise<Stripe> {
  const account = new Account()
  const faults: Fault[] = []
  const keys: Stripe['keys'] = new Map()
  const delayed: (() => void)[] = []

  function get({ pathname, searchParams }: URL): Answer {
    if (pathname === '/v1/payment_intents') return account.list('payment_intent', searchParams)
    if (pathname === '/v1/payment_intents/search') return account.search(searchParams)
    if (pathname === '/v1/refunds') return account.list('refund', searchParams)
    return refusal(404, 'No such URL.')
  }

  /** Nothing that is refused before `execute` is kept under the key. */
  async function post({ url, headers, body }: Call, fault?: Fault): Promise<Answer> {
    if (fault === 'rate-limit') return refusal(429, 'Too many requests.', { code: 'rate_limit' })
    const required = REQUIRED.get(url.pathname)
    if (!required) return refusal(404, 'No such URL.')
    const form = new URLSearchParams(body)
    const missing = required.find((name) => !form.get(name))
    if (missing) return refusal(400, `${missing} is required.`, { code: 'parameter_missing' })

    const key = headers['idempotency-key']?.toString() ?? crypto.randomUUID()
    const request = `${url.pathname}?${body}`
    const first = keys.get(key)
    if (first) return replay(first, request)
    keys.set(key, { request })
    const answer = await execute(url.pathname, form, fault)
    keys.set(key, { request, answer: structuredClone(answer) })
    return answer
  }

  async function execute(path: string, form: URLSearchParams, fault?: Fault): Promise<Answer> {
    const work = (): Answer =>
      path === '/v1/refunds' ? account.createRefund(form) : account.createPaymentIntent(form)
    if (fault === '500-before') {
      delayed.push(work)
      return INTERNAL_ERROR
    }
    if (fault === 'stall') await new Promise<void>((resolve) => delayed.push(resolve))
    const answer = work()
    return fault === '500-after' ? INTERNAL_ERROR : answer
  }

  const served = await serve(async (call) => {
    if (call.headers.authorization !== `Bearer ${SECRET_KEY}`) return refusal(401, 'Wrong API key.')
    if (call.method === 'GET') return get(call.url)
    const fault = faults.shift()
    const answer = await post(call, fault)
    return fault === 'lost-reply' ? 'lost' : answer
  })

  function catchUp(): void {
    for (const work of delayed.splice(0)) work()
  }

  return { ...served, account, faults, keys, catchUp }
}

function replay(first: { request: string; answer?: Answer }, request: string): Answer {
  const type = 'idempotency_error'
  if (first.request !== request) return refusal(400, 'The key had other parameters.', { type })
  if (!first.answer) {
    const busy = refusal(409, 'The key is in use.', { type, code: 'idempotency_key_in_use' })
    return { ...busy, headers: { 'stripe-should-retry': 'true' } }
  }
  const headers = { 'idempotent-replayed': 'true', 'stripe-should-retry': 'false' }
  return { ...first.answer, headers }
}
