// Source: twilio.com/docs/messaging/api/message-resource and /docs/content.
import { CertezaError } from '../core/errors.ts'
import { checkOneOf, checkOptions } from '../core/options.ts'
import { Rejected } from '../core/refusals.ts'
import type { AddressGuard } from '../engine/effects/guard.ts'
import { checkUrl } from './request.ts'
import { KEY_PARAMETER } from './twilio-callback.ts'

export interface TwilioAccount {
  accountSid: string
  authToken: string
  /** Where Twilio posts the message's status. The effect's key is added to its query. */
  statusCallback?: string | URL
  /** Default `https://api.twilio.com`. */
  baseUrl?: string | URL
  /** For a `baseUrl` that a tenant chose. */
  guard?: AddressGuard
}

export interface TwilioMessage {
  /** Default `sms`. */
  channel?: 'sms' | 'whatsapp'
  /** In E.164, such as `+34600111222`. */
  to: string
  /** A number, a sender's name, or a messaging service's id (`MG…`). */
  from: string
  body?: string
  /** An approved template (`HX…`), which WhatsApp needs unless the person wrote in the last 24 h. */
  contentSid?: string
  contentVariables?: Record<string, string>
}

const FIELDS = ['channel', 'to', 'from', 'body', 'contentSid', 'contentVariables'] as const
const E164 = /^\+[1-9]\d{5,14}$/
const MESSAGING_SERVICE = /^MG[\da-f]{32}$/i

export function toRequest(
  account: TwilioAccount,
  message: TwilioMessage,
  key: string,
): RequestInit & { url: string } {
  const { accountSid, authToken, api } = checkAccount('The Twilio account', account)
  const body = toForm(message)
  if (account.statusCallback !== undefined) {
    const callback = checkUrl('statusCallback', account.statusCallback)
    callback.searchParams.set(KEY_PARAMETER, key)
    body.set('StatusCallback', callback.href)
  }
  const login = Buffer.from(`${accountSid}:${authToken}`).toString('base64')
  return {
    url: `${api}/2010-04-01/Accounts/${accountSid}/Messages.json`,
    method: 'POST',
    headers: { authorization: `Basic ${login}`, accept: 'application/json' },
    body,
  }
}

/** Never quotes what it was given. A token read from a file often ends in a line break. */
export function checkAccount(
  what: string,
  account: TwilioAccount,
): { accountSid: string; authToken: string; api: string } {
  const accountSid = String(account?.accountSid ?? '').trim()
  const authToken = String(account?.authToken ?? '').trim()
  if (!/^AC\w+$/.test(accountSid) || !/^[!-~]+$/.test(authToken)) {
    throw new CertezaError(
      'invalid_option',
      `${what} cannot be used. Give an accountSid that starts with AC, and its authToken.`,
    )
  }
  const { origin, pathname } = checkUrl('baseUrl', account.baseUrl ?? 'https://api.twilio.com')
  return { accountSid, authToken, api: origin + pathname.replace(/\/$/, '') }
}

function toForm(message: TwilioMessage): URLSearchParams {
  checkOptions('A Twilio message', message, FIELDS)
  const { channel = 'sms', to, from, body, contentSid, contentVariables } = message
  checkOneOf('channel', channel, ['sms', 'whatsapp'])
  if (!E164.test(to)) throw refusal('"to" is not a phone number in E.164, with + and the country')
  if (typeof from !== 'string' || from === '') throw refusal('it has no "from"')
  if (!body === !contentSid) throw refusal('it needs either a "body" or a "contentSid"')
  const prefix = channel === 'whatsapp' ? 'whatsapp:' : ''
  const form = new URLSearchParams({ To: prefix + to })
  if (MESSAGING_SERVICE.test(from)) form.set('MessagingServiceSid', from)
  else form.set('From', prefix + from.replace(/^whatsapp:/, ''))
  if (body) form.set('Body', body)
  if (contentSid) form.set('ContentSid', contentSid)
  if (contentSid && contentVariables) form.set('ContentVariables', JSON.stringify(contentVariables))
  return form
}

function refusal(why: string): Rejected {
  return new Rejected(`The message was not sent: ${why}.`)
}
