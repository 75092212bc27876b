import { CertezaError } from '../core/errors.ts'
import { checkFunction, checkOneOf, checkText, invalidOption } from '../core/options.ts'
import { type Effect, effect } from '../engine/effects/definition.ts'
import { errorFor, type Reply, readReply } from './reply.ts'
import {
  type ConnectorOptions,
  checkConnector,
  checkUrl,
  prepare,
  type RequestContext,
} from './request.ts'
import { isParams, type StripeParams, toForm } from './stripe-form.ts'
import { findByKey, KEY_FIELD } from './stripe-lookup.ts'
import {
  hasFailed,
  RESOURCES,
  type Resource,
  type StripeObject,
  stripeError,
  toResult,
} from './stripe-reply.ts'

export interface StripeEffectOptions<Input> extends ConnectorOptions {
  /** What to create. */
  resource: Resource
  /** A function can give each tenant its own. */
  secretKey: string | ((context: RequestContext) => string | Promise<string>)
  /** Must give the same parameters for the same input. Default: the input. */
  params?(input: Input, context: RequestContext): StripeParams
  /** Sent as `Stripe-Version`. Default: the account's version. */
  apiVersion?: string
  /** Default `https://api.stripe.com`. */
  baseUrl?: string | URL
}

// docs.stripe.com/api/idempotent_requests: a key is kept for at least 24 hours.
// There is no `visibleAfter`, since docs.stripe.com/error-low-level sets no limit on how long after
// a 500 Stripe may still complete the operation. So an empty lookup proves nothing.
const CONTRACT = { keyLifetime: '24h' } as const

/** Declares an effect that creates a payment intent or a refund. */
export function stripeEffect<Input = StripeParams>(
  options: StripeEffectOptions<Input>,
): Effect<Input, StripeObject> {
  const of = checkConnector('stripeEffect', options, [
    'resource',
    'secretKey',
    'params',
    'apiVersion',
    'baseUrl',
  ])
  const { resource, secretKey, params = (input) => input as StripeParams, apiVersion } = options
  const { name, baseUrl = 'https://api.stripe.com', timeout, retry, capacity } = options
  checkOneOf(of('resource'), resource, RESOURCES)
  if (typeof secretKey !== 'function') checkSecretKey(of('secretKey'), secretKey)
  checkFunction(of('params'), params)
  if (apiVersion !== undefined) checkText(of('apiVersion'), apiVersion, 200)
  const { origin, pathname } = checkUrl(of('baseUrl'), baseUrl)
  const api = `${origin}${pathname.replace(/\/$/, '')}/v1`

  async function build(input: Input, context: RequestContext): Promise<Call> {
    const given = typeof secretKey === 'function' ? await secretKey(context) : secretKey
    const secret = checkSecretKey(of('secretKey'), given)
    const headers: Record<string, string> = { authorization: `Bearer ${secret}` }
    if (apiVersion) headers['stripe-version'] = apiVersion
    const all = withKey(of('params'), params(input, context), context.key)
    return { secret, headers, params: all, form: toForm(all) }
  }

  return effect({
    name,
    contract: CONTRACT,
    timeout,
    retry,
    capacity,
    async send(input, { key, tenant, fetch }) {
      const call = await prepare(() => build(input, { key, tenant }))
      const headers = { ...call.headers, 'idempotency-key': key }
      const init = { method: 'POST', headers, body: call.form }
      const reply = await readReply(await fetch(`${api}/${resource}`, init))
      const { status, body } = reply
      if (status !== 200 || typeof body?.id !== 'string') throw stripeError(reply, call.secret)
      if (!hasFailed(resource, call.params, body)) return toResult(body)
      throw errorFor('rejected', `Stripe made ${body.id}, but its status is ${body.status}`, reply)
    },
    async lookup(input, { key, tenant, fetch }) {
      const call = await build(input, { key, tenant })
      const get = async (path: string): Promise<Reply> => {
        const reply = await readReply(await fetch(`${api}/${path}`, { headers: call.headers }))
        if (reply.status === 200) return reply
        // A refused lookup says nothing about the effect, so its error is a plain one.
        throw new Error(stripeError(reply, call.secret).message)
      }
      return findByKey(get, resource, call.params, key)
    },
  })
}

interface Call {
  secret: string
  headers: Record<string, string>
  params: StripeParams
  form: URLSearchParams
}

function withKey(what: string, params: StripeParams, key: string): StripeParams {
  if (!isParams(params)) throw invalidOption(`The result of ${what}`, params, 'an object')
  const metadata = params.metadata ?? {}
  if (!isParams(metadata)) throw invalidOption(`metadata in ${what}`, metadata, 'an object')
  return { ...params, metadata: { ...metadata, [KEY_FIELD]: key } }
}

/** Never quotes what it was given. A key read from a file often ends in a line break. */
function checkSecretKey(what: string, secretKey: string): string {
  const trimmed = typeof secretKey === 'string' ? secretKey.trim() : ''
  if (/^(?!pk_)[!-~]{8,}$/.test(trimmed)) return trimmed
  throw new CertezaError(
    'invalid_option',
    `${what} is missing or is not a secret key. Give a Stripe key that starts with sk_ or rk_.`,
  )
}
