import addressparser from 'nodemailer/lib/addressparser'
import MailComposer from 'nodemailer/lib/mail-composer'
import { show } from '../core/errors.ts'
import { Rejected } from '../core/refusals.ts'
import type { Mail, Mailbox } from './smtp.ts'

export interface Message {
  id: string
  from: string
  to: string
  bytes: Buffer
}

const LARGEST_MIB = 10
// RFC 5322 §2.1.1 allows a line 998 characters, and a header is folded only at a space.
const LONGEST_HEADER = 900
const FIELDS = ['from', 'to', 'replyTo', 'subject', 'text', 'html', 'headers']
const ADDRESS = /^[^\s\p{C}@<>()[\]\\,;:"]{1,64}@[^\s\p{C}@<>()[\]\\,;:"/?#%]{1,253}$/u
const HEADER_NAME = /^[a-z][a-z\d-]{0,75}$/i
const OWN_HEADERS =
  /^(from|sender|to|cc|bcc|reply-to|subject|date|message-id|mime-version|content-(?!language$).*)$/i

/** Its errors name the field and never its value, since they are stored. */
export async function compose(mail: Mail, key: string): Promise<Message> {
  const extra = Object.keys(mail).find((field) => !FIELDS.includes(field))
  if (extra) throw refusal(`it has no field ${show(extra)}. It takes ${FIELDS.join(', ')}`)
  const { subject, text, html } = mail
  // The composer would take an object for a file or a URL to read.
  const parts = [text, html].filter((part) => part !== undefined)
  if (parts.length === 0 || [subject, ...parts].some((part) => typeof part !== 'string')) {
    throw refusal('it needs a subject, and text or html, each a string')
  }
  if (parts.reduce((sum, part) => sum + Buffer.byteLength(part), 0) > LARGEST_MIB * 2 ** 20) {
    throw refusal(`its text and html are over ${LARGEST_MIB} MiB`)
  }
  const node = new MailComposer({
    from: toMailbox('from', mail.from),
    to: toMailbox('to', mail.to),
    replyTo: mail.replyTo === undefined ? undefined : toMailbox('replyTo', mail.replyTo),
    subject: oneLine(subject),
    text,
    html,
    headers: Object.entries(mail.headers ?? {}).map(toHeader),
  }).compile()
  const envelope = node.getEnvelope()
  const from = String(envelope.from)
  const id = `<${key}@${from.slice(from.lastIndexOf('@') + 1)}>`
  node.setHeader('Message-ID', id)
  return { id, from, to: String(envelope.to[0]), bytes: await node.build() }
}

function toMailbox(field: string, mailbox: Mailbox): { name: string; address: string } {
  const isLine =
    typeof mailbox === 'string' && mailbox.length <= LONGEST_HEADER && !/\p{Cc}/u.test(mailbox)
  const [first, ...others] = isLine ? parse(mailbox.trim()) : [Object(mailbox)]
  const { name, address } = first ?? {}
  if (others.length > 0 || typeof address !== 'string' || !ADDRESS.test(address)) {
    throw refusal(`"${field}" is not one email address`)
  }
  return { name: oneLine(String(name ?? '')), address }
}

/** The parser would take "ana maria@x.example" for a name and another person's address. */
function parse(text: string): { name?: string; address?: string }[] {
  return text.endsWith('>') ? addressparser(text) : [{ address: text }]
}

function toHeader([name, value]: [string, string]): { key: string; value: string } {
  if (!HEADER_NAME.test(name) || OWN_HEADERS.test(name)) {
    throw refusal(`the header ${show(name)} cannot be set`)
  }
  if (typeof value !== 'string' || /\p{Cc}/u.test(value) || value.length > LONGEST_HEADER) {
    throw refusal(`the header ${name} is not one line of up to ${LONGEST_HEADER} characters`)
  }
  return { key: name, value }
}

/** Subjects and names come from templates and guests: a line break in one is no reason to fail. */
function oneLine(text: string): string {
  return text
    .slice(0, LONGEST_HEADER)
    .toWellFormed()
    .replace(/[\p{Cc}\p{Zl}\p{Zp}]+/gu, ' ')
    .trim()
}

function refusal(why: string): Rejected {
  return new Rejected(`The mail was not sent: ${why}.`)
}
