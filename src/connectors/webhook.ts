// Source: the Standard Webhooks specification, github.com/standard-webhooks/standard-webhooks.
import { createHmac, randomBytes } from 'node:crypto'
import type { Duration } from '../core/duration.ts'
import { CertezaError } from '../core/errors.ts'
import { checkFunction } from '../core/options.ts'
import { type Effect, type EffectContext, effect } from '../engine/effects/definition.ts'
import { toHeaders } from '../engine/effects/fetch-message.ts'
import type { AddressGuard } from '../engine/effects/guard.ts'
import { checkFixedHeaders, toJson } from './http-request.ts'
import { usualMeaning } from './http-status.ts'
import { errorFor } from './reply.ts'
import {
  type ConnectorOptions,
  checkConnector,
  checkGuard,
  checkUrl,
  type FromInput,
  prepare,
  valueFor,
} from './request.ts'

/** `whsec_` and base64. With several, each one signs, so that a receiver can change over. */
type Secret = string | readonly string[]

export interface WebhookTarget {
  url: string | URL
  secret: Secret
  headers?: Record<string, string>
  /** For a URL that a tenant chose. */
  guard?: AddressGuard
}

export interface SentWebhook {
  /** The `webhook-id`, which is the effect's key. */
  id: string
  status: number
}

export interface WebhookEffectOptions<Input>
  extends ConnectorOptions,
    Pick<WebhookTarget, 'headers' | 'guard'> {
  url: string | URL | FromInput<Input, string | URL>
  secret: Secret | FromInput<Input, Secret>
  /** Sent as JSON. Default: the input. */
  payload?: FromInput<Input, unknown>
  /** How long the receiver ignores a `webhook-id` that it has seen. Default: it does not. */
  keyLifetime?: Duration
}

const SECRET = /^(?:whsec_)?([A-Za-z\d+/]{22,}={0,2})$/

/** Declares an effect that posts one signed webhook. */
export function webhookEffect<Input = unknown>(
  options: WebhookEffectOptions<Input>,
): Effect<Input, SentWebhook> {
  const of = checkConnector('webhookEffect', options, [
    'url',
    'secret',
    'payload',
    'headers',
    'keyLifetime',
    'guard',
  ])
  const { url, secret, payload = (input) => input, headers, keyLifetime, guard, ...rest } = options
  if (typeof url !== 'function') checkUrl(of('url'), url)
  if (typeof secret !== 'function') signingKeys(of('secret'), secret)
  checkFunction(of('payload'), payload)
  checkFixedHeaders(of('headers'), headers)
  checkGuard(of('guard'), guard)

  return effect({
    ...rest,
    contract: { keyLifetime },
    async send(input, context) {
      const { body, ...target } = await prepare(async () => ({
        url: await valueFor(url, input, context),
        secret: await valueFor(secret, input, context),
        body: await valueFor(payload, input, context),
      }))
      return sendWebhook({ ...target, headers, guard }, body, context)
    },
  })
}

/** The one write of an effect's `send`. What it throws says what the failure proves. */
export async function sendWebhook(
  target: WebhookTarget,
  payload: unknown,
  { key, fetch }: Pick<EffectContext, 'key' | 'fetch'>,
): Promise<SentWebhook> {
  const { url, ...init } = await prepare(async () => signed(target, payload, key))
  const response = await (target.guard?.confine(fetch) ?? fetch)(url, init)
  // The status is the whole answer. A body could stall us, or echo the payload into the ledger.
  await response.body?.cancel().catch(() => {})
  const reply = { status: response.status, headers: response.headers, body: undefined }
  const meaning = usualMeaning(reply)
  if (meaning === 'confirmed' || reply.status < 300) return { id: key, status: reply.status }
  throw errorFor(meaning, `The webhook to ${url.origin} was answered ${reply.status}`, reply)
}

export function newWebhookSecret(): string {
  return `whsec_${randomBytes(32).toString('base64')}`
}

function signed(target: WebhookTarget, payload: unknown, id: string): RequestInit & { url: URL } {
  const body = toJson(payload ?? null)
  // The receiver compares this with its own clock, so it is the real time and not the database's.
  const timestamp = String(Math.floor(Date.now() / 1000))
  const signatures = signingKeys("The webhook's secret", target.secret).map(
    (key) =>
      `v1,${createHmac('sha256', key).update(`${id}.${timestamp}.${body}`).digest('base64')}`,
  )
  const headers = toHeaders(target.headers)
  headers.set('content-type', 'application/json')
  headers.set('webhook-id', id)
  headers.set('webhook-timestamp', timestamp)
  headers.set('webhook-signature', signatures.join(' '))
  return { url: checkUrl("The webhook's URL", target.url), method: 'POST', headers, body }
}

/** Never quotes what it was given. */
function signingKeys(what: string, secret: Secret): Buffer[] {
  const encoded = [secret].flat().map((one) => SECRET.exec(String(one).trim())?.[1])
  if (encoded.length > 0 && encoded.every((one) => one !== undefined)) {
    return encoded.map((one) => Buffer.from(one, 'base64'))
  }
  throw new CertezaError(
    'invalid_option',
    `${what} is missing or is not a signing secret. Give whsec_ and at least 16 random bytes in base64.`,
  )
}
