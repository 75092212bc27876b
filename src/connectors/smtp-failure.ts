// Sources: RFC 5321 §4.2.5 (what a reply to the final dot means), RFC 3463 and RFC 4954 §6.
import { NotStarted, Rejected } from '../core/refusals.ts'
import { AddressRefused } from '../engine/effects/guard.ts'
import { excerpt } from './reply.ts'
import type { SmtpSettings } from './smtp-url.ts'

/** How far a connection had come: logging in, naming sender and recipient, or giving the message. */
export type Stage = 'opening' | 'envelope' | 'message'

/** An error as nodemailer gives it. */
export interface SmtpError extends Error {
  command?: string
  response?: string
  responseCode?: number
}

const LOGIN_REQUIRED = 530
const CLOSING = 421
const CAUSES: [RegExp, string][] = [
  [/^.\.1\.[136]$/, 'no such mailbox'],
  [/^.\.1\.(2|10)$/, 'no such domain'],
  [/^.\.2\.1$/, 'the mailbox is disabled'],
  [/^.\.2\.2$/, 'the mailbox is full'],
  [/^.\.(2\.3|3\.4)$/, 'the message is too large'],
  [/^.\.6\./, 'its content'],
  [/^.\.7\./, "the server's policy"],
]

/** Whether the server answered about this recipient or this message, rather than about itself. */
export function isVerdict({ command, responseCode = 0 }: SmtpError): boolean {
  const isRefusal = responseCode >= 400 && responseCode < 600
  return isRefusal && (command === 'RCPT TO' || command === 'DATA')
}

/** Whether a used connection may merely have gone stale, or reached its quota of messages. */
export function mayBeStale(error: SmtpError, stage: Stage): boolean {
  return stage === 'envelope' && (!isVerdict(error) || error.responseCode === CLOSING)
}

/** Whose fault a mail that did not leave is, for a caller that explains it in words of its own. */
export const MAIL_FAULTS = [
  'recipient_refused',
  'message_refused',
  'login_refused',
  'sender_refused',
  'server_unreachable',
  'private_address',
] as const

export type MailFault = (typeof MAIL_FAULTS)[number]

function faultOf(error: SmtpError): MailFault {
  const { command = '', responseCode } = error
  if (error instanceof AddressRefused) return 'private_address'
  if (command.startsWith('AUTH') || responseCode === LOGIN_REQUIRED) return 'login_refused'
  if (isVerdict(error)) return command === 'DATA' ? 'message_refused' : 'recipient_refused'
  return command === 'MAIL FROM' ? 'sender_refused' : 'server_unreachable'
}

/** The error that tells the engine what a failure proves. It has no `cause`, which would be stored. */
export function toFailure(error: SmtpError, stage: Stage, settings: SmtpSettings): Error {
  const fault = faultOf(error)
  if (error instanceof AddressRefused) return Object.assign(new Rejected(error.message), { fault })
  const server = `The mail server ${settings.host}:${settings.port}`
  const { command, responseCode: status } = error
  const withStatus = (failure: Error): Error =>
    Object.assign(failure, { fault }, status ? { status } : {})
  if (isVerdict(error)) {
    const what = command === 'RCPT TO' ? 'recipient' : 'message'
    const isFinal = Number(status) >= 500 && status !== LOGIN_REQUIRED
    const message = `${server} ${isFinal ? 'refused' : 'put off'} the ${what}: ${codesOf(error)}`
    return withStatus(isFinal ? new Rejected(message) : new NotStarted(message))
  }
  // Until it has heard of the recipient, the server has nothing of theirs to echo.
  const mayQuote = !error.response || stage === 'opening' || command === 'MAIL FROM'
  const why = mayQuote ? quote(error, settings) : codesOf(error)
  if (stage === 'message') return new Error(`${server} got the message, but did not answer: ${why}`)
  // A login or sender that is refused says nothing against this mail, and can be put right.
  return withStatus(new NotStarted(`${server} ${setUpFault(command)}: ${why}`))
}

function setUpFault(command = ''): string {
  if (command.startsWith('AUTH')) return 'refused the login'
  return command === 'MAIL FROM' ? 'refused the sender' : 'was not given the message'
}

function quote(error: SmtpError, { login }: SmtpSettings): string {
  const { message } = error instanceof AggregateError ? error.errors[0] : error
  const text: string = error.response ?? message
  if (!login) return excerpt(text, [])
  const encoded = [login.pass, `\0${login.user}\0${login.pass}`].map((secret) =>
    Buffer.from(secret).toString('base64'),
  )
  return excerpt(text.replaceAll(login.pass, '[hidden]'), encoded)
}

/** Only the numbers of a reply: its words often repeat the address, or a link from the body. */
function codesOf({ response = '', responseCode }: SmtpError): string {
  const detail = /^\d{3}[ -]([245]\.\d{1,3}\.\d{1,3})\s/.exec(response)?.[1] ?? ''
  const cause =
    responseCode === LOGIN_REQUIRED
      ? 'it wants a login or TLS'
      : CAUSES.find(([pattern]) => pattern.test(detail))?.[1]
  const code = Number(responseCode) < 600 ? responseCode : 'a reply that is not SMTP'
  return [code, detail, cause && `(${cause})`].filter(Boolean).join(' ')
}
