// Sources: twilio.com/docs/usage/security, and validateRequest in Twilio's library for Node.
import { createHmac, timingSafeEqual } from 'node:crypto'
import { checkOptions } from '../core/options.ts'

export const KEY_PARAMETER = 'certeza_key'

export interface SentTwilioMessage {
  /** The message's `sid`. */
  id: string
  /** Such as `queued`, `delivered` or `undelivered`, at the time of the answer or callback. */
  status: string
}

export interface TwilioCallback {
  authToken: string
  /** The whole URL as Twilio asked for it, query included, not as a proxy passed it on. */
  url: string | URL
  /** The `X-Twilio-Signature` header. */
  signature: string | null | undefined
  /** The form, unparsed. */
  body: string | URLSearchParams
}

/** What `effects.report` takes besides the effect's name. */
export interface TwilioReport {
  key: string
  reference: string
  result: SentTwilioMessage
}

/** Undefined unless Twilio signed it and it is about a message of ours. */
export function verifyTwilioCallback(callback: TwilioCallback): TwilioReport | undefined {
  checkOptions('verifyTwilioCallback', callback, ['authToken', 'url', 'signature', 'body'])
  const url = URL.parse(String(callback.url))
  const form = new URLSearchParams(callback.body)
  // Anyone can sign with an empty token, which is what a missing setting would give.
  const token = callback.authToken?.trim()
  if (!url || !token || !isSigned(token, url, form, callback.signature ?? '')) return undefined
  const key = url.searchParams.get(KEY_PARAMETER)
  const [id, status] = [form.get('MessageSid'), form.get('MessageStatus')]
  return key && id && status ? { key, reference: id, result: { id, status } } : undefined
}

function isSigned(token: string, url: URL, form: URLSearchParams, signature: string): boolean {
  // Sorted by name and then by value, with a repeated pair counted once.
  const pairs = new Set([...form].map(([name, value]) => `${name}\0${value}`))
  const fields = [...pairs].sort().map((pair) => pair.replace('\0', ''))
  const given = Buffer.from(signature)
  // Twilio sometimes signs the URL with its port, and sometimes without.
  const ports = ['', `:${url.port || (url.protocol === 'https:' ? 443 : 80)}`]
  return ports.some((port) => {
    const signed = `${url.protocol}//${url.hostname}${port}${url.pathname}${url.search}`
    const hmac = createHmac('sha1', token).update(signed + fields.join(''))
    const expected = Buffer.from(hmac.digest('base64'))
    return expected.length === given.length && timingSafeEqual(expected, given)
  })
}
