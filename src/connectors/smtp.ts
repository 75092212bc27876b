import { checkFunction } from '../core/options.ts'
import { type Effect, type EffectContext, effect } from '../engine/effects/definition.ts'
import type { AddressGuard } from '../engine/effects/guard.ts'
import {
  type ConnectorOptions,
  checkConnector,
  checkGuard,
  type FromInput,
  prepare,
  valueFor,
} from './request.ts'
import { parseSmtpUrl } from './smtp-url.ts'

/** `ana@example.com`, `Ana <ana@example.com>`, or the two apart, for a name that a user typed. */
export type Mailbox = string | { name?: string; address: string }

export interface Mail {
  from: Mailbox
  /** One recipient: a server may take some and refuse others, and an effect has one outcome. */
  to: Mailbox
  replyTo?: Mailbox
  subject: string
  text?: string
  html?: string
  /** Further headers, such as `List-Unsubscribe`. */
  headers?: Record<string, string>
}

export interface SentMail {
  /** The Message-ID, which is the same on every attempt. */
  id: string
}

export interface SmtpServer {
  url: string | URL
  /** For a server that a tenant chose. */
  guard?: AddressGuard
  /** The certificate, in PEM, of the authority to trust instead of the usual ones. */
  ca?: string
}

export interface SmtpEffectOptions<Input> extends ConnectorOptions, Omit<SmtpServer, 'url'> {
  /** `smtp://` or `smtps://`. A function can give each tenant its own. */
  url: string | URL | FromInput<Input, string | URL>
  /** Default: the input. */
  mail?: FromInput<Input, Mail>
}

/** A server may take its time over the final reply, and giving up on it makes a doubt. */
export const SMTP_TIMEOUT = '2m'
/** Mail servers put mail off for minutes, not seconds. This lasts about an hour and a half. */
export const SMTP_RETRY = { attempts: 10, delay: '5s', factor: 3, maxDelay: '20m' } as const

/** Declares an effect that hands one mail to a server. SMTP has no keys and no lookup. */
export function smtpEffect<Input = Mail>(
  options: SmtpEffectOptions<Input>,
): Effect<Input, SentMail> {
  const of = checkConnector('smtpEffect', options, ['url', 'mail', 'guard', 'ca'])
  const { name, url, mail = (input) => input as Mail, guard, ca, capacity } = options
  const { timeout = SMTP_TIMEOUT, retry = SMTP_RETRY } = options
  if (typeof url !== 'function') parseSmtpUrl(of('url'), url)
  checkFunction(of('mail'), mail)
  checkGuard(of('guard'), guard)

  return effect({
    name,
    timeout,
    retry,
    capacity,
    async send(input, context) {
      const built = await prepare(async () => ({
        url: await valueFor(url, input, context),
        mail: await valueFor(mail, input, context),
      }))
      return sendMail({ url: built.url, guard, ca }, built.mail, context)
    },
  })
}

type Sender = [typeof import('./smtp-message.ts'), typeof import('./smtp-pool.ts')]
let sender: Promise<Sender> | undefined

/** The one write of an effect's `send`. What it throws says what the failure proves. */
export async function sendMail(
  server: SmtpServer,
  mail: Mail,
  { key, abortSignal }: Pick<EffectContext, 'key' | 'abortSignal'>,
): Promise<SentMail> {
  // Loaded late, so that a program which sends no mail does not pay for nodemailer.
  sender ??= Promise.all([import('./smtp-message.ts'), import('./smtp-pool.ts')])
  const loading = sender
  const { message, pool } = await prepare(async () => {
    const [{ compose }, { poolFor }] = await loading
    return { message: await compose(mail, key), pool: poolFor(server) }
  })
  await pool.send(message, abortSignal)
  return { id: message.id }
}
