import { CertezaError, show, toError } from '../core/errors.ts'
import { toHeaders } from '../engine/effects/fetch-message.ts'
import { excerpt, type Reply } from './reply.ts'
import { type FromInput, type RequestContext, valueFor } from './request.ts'

export type HeadersOption<Input> = Record<string, string> | FromInput<Input, Record<string, string>>

export interface HttpRequest {
  url: URL
  method: string
  headers: Headers
  body?: RequestInit['body']
}

const PUBLIC_HEADERS = new Set(['accept', 'content-type', 'cache-control'])

export async function headersFor<Input>(
  option: HeadersOption<Input> | undefined,
  input: Input,
  context: RequestContext,
): Promise<Headers> {
  const headers = checkHeaders(await valueFor(option, input, context))
  if (!headers.has('accept')) headers.set('accept', 'application/json')
  return headers
}

export function checkFixedHeaders<Input>(
  what: string,
  headers: HeadersOption<Input> | undefined,
): void {
  try {
    if (typeof headers !== 'function') checkHeaders(headers)
  } catch (error) {
    throw new CertezaError(
      'invalid_option',
      `${what} cannot be sent: ${toError(error).message}. Give an object of names and text.`,
    )
  }
}

/** An unset environment variable would otherwise be sent as the word "undefined". */
function checkHeaders(given: Record<string, string> = {}): Headers {
  const headers = toHeaders(given)
  for (const [name, value] of Object.entries(given)) {
    if (value === undefined || value === null) {
      throw new TypeError(`the header ${show(name)} has no value`)
    }
  }
  return headers
}

/** Forms, bytes, and text whose type the headers give, go as they are. The rest goes as JSON. */
export function encodeBody(value: unknown, headers: Headers): RequestInit['body'] {
  if (value === undefined) return undefined
  if (
    value instanceof URLSearchParams ||
    value instanceof FormData ||
    value instanceof Blob ||
    value instanceof Uint8Array ||
    (typeof value === 'string' && headers.has('content-type'))
  ) {
    return value
  }
  if (!headers.has('content-type')) headers.set('content-type', 'application/json')
  return toJson(value)
}

export function toJson(value: unknown): string {
  return JSON.stringify(value, refuseLoss)
}

/** JSON would silently turn these into `{}` or `null`. */
function refuseLoss(name: string, value: unknown): unknown {
  const isLost =
    typeof value === 'number'
      ? !Number.isFinite(value)
      : value instanceof Map || value instanceof Set || typeof value === 'bigint'
  if (!isLost) return value
  const where = name === '' ? 'the body' : show(name)
  throw new TypeError(`${where} is ${show(value)}, which JSON cannot hold. Convert it first.`)
}

/** Names only the origin. A path, query or header may be a secret, so its echo is hidden too. */
export function describe({ method, url, headers }: HttpRequest, reply: Reply): string {
  const secrets = [...headers]
    .filter(([name]) => !PUBLIC_HEADERS.has(name))
    .flatMap(([, value]) => value.split(' '))
    .concat(url.pathname, url.search, ...url.searchParams.values())
  const answered = `${method} ${url.origin} answered ${reply.status}`
  if (reply.unreadable) return `${answered}, and its body is unreadable: ${reply.unreadable}`
  return reply.body === undefined ? answered : `${answered}: ${excerpt(reply.body, secrets)}`
}
