import { toError } from '../core/errors.ts'
import { storableText } from '../core/options.ts'
import { NoCapacity, NotStarted, Rejected } from '../core/refusals.ts'

export const MEANINGS = ['confirmed', 'not_started', 'no_capacity', 'rejected', 'unknown'] as const

/** What an answer proves about the attempt that got it. */
export type Meaning = (typeof MEANINGS)[number]

export interface Reply {
  status: number
  headers: Headers
  /** JSON as its value, anything else as text. Undefined when it is empty or unreadable. */
  // biome-ignore lint/suspicious/noExplicitAny: its shape is the receiver's, which only the caller knows
  body: any
  /** Why the body could not be read: it was cut off, too large, or broken JSON. */
  unreadable?: string
}

const LARGEST_BODY_MIB = 8
const LONGEST_EXCERPT = 500
const SHORTEST_SECRET = 8
const LONGEST_WAIT_MS = 24 * 3_600_000

/** Never throws, since a status is evidence even when its body is lost. */
export async function readReply(response: Response): Promise<Reply> {
  const { status, headers } = response
  try {
    return { status, headers, body: parse(await readText(response), headers) }
  } catch (error) {
    return { status, headers, body: undefined, unreadable: toError(error).message }
  }
}

async function readText(response: Response): Promise<string> {
  const chunks: Uint8Array[] = []
  let bytes = 0
  for await (const chunk of response.body ?? []) {
    bytes += chunk.length
    if (bytes > LARGEST_BODY_MIB * 2 ** 20) throw new Error(`it is over ${LARGEST_BODY_MIB} MiB`)
    chunks.push(chunk)
  }
  return new TextDecoder().decode(Buffer.concat(chunks))
}

function parse(text: string, headers: Headers): unknown {
  if (text.trim() === '') return undefined
  const saysJson = /[/+]json\s*(;|$)/i.test(headers.get('content-type') ?? '')
  if (!saysJson && !/^\s*[[{]/.test(text)) return text
  try {
    return JSON.parse(text)
  } catch {
    // The parser's own message quotes the text, which may hold a secret.
    if (saysJson) throw new Error('it is not valid JSON')
    return text
  }
}

/** The start of a body, for an error. Receivers echo bad credentials, and errors are stored. */
export function excerpt(body: unknown, secrets: readonly string[]): string {
  let text = typeof body === 'string' ? body : (JSON.stringify(body) ?? '')
  for (const secret of secrets) {
    if (secret.length >= SHORTEST_SECRET) text = text.replaceAll(secret, '[hidden]')
  }
  return storableText(text.trim(), LONGEST_EXCERPT)
}

/** The error that tells the engine this meaning. */
export function errorFor(
  meaning: Exclude<Meaning, 'confirmed'>,
  message: string,
  { status, headers }: Reply,
): Error {
  const retryAfter = retryAfterMs(headers)
  const fields = { message, status }
  switch (meaning) {
    case 'not_started':
      return Object.assign(new NotStarted(message, { retryAfter }), fields)
    case 'no_capacity':
      return Object.assign(new NoCapacity({ retryAfter }), fields)
    case 'rejected':
      return Object.assign(new Rejected(message), fields)
    case 'unknown':
      return Object.assign(new Error(message), fields)
  }
}

/** RFC 9110 §10.2.3: seconds, or a date, which is measured on the receiver's own clock. */
export function retryAfterMs(headers: Headers): number | undefined {
  const value = headers.get('retry-after') ?? ''
  const waitMs = /^\d+(\.\d+)?$/.test(value)
    ? Number(value) * 1000
    : toTime(value) - (toTime(headers.get('date') ?? '') || Date.now())
  return Number.isNaN(waitMs) ? undefined : Math.min(Math.max(waitMs, 0), LONGEST_WAIT_MS)
}

function toTime(httpDate: string): number {
  // `Date.parse` finds a date in almost anything, and takes one without a zone as local.
  if (!/^[a-z]{3}.* \d\d:\d\d:\d\d /i.test(httpDate)) return Number.NaN
  return Date.parse(/:\d\d \d{4}$/.test(httpDate) ? `${httpDate} GMT` : httpDate)
}
