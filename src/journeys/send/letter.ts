import { sendMail } from '../../connectors/smtp.ts'
import { sendTwilio } from '../../connectors/twilio.ts'
import { sendWebhook } from '../../connectors/webhook.ts'
import { type EffectContext, NotStarted, Rejected } from '../../index.ts'
import type { Host } from '../../server/module.ts'
import { type EmailStep, type MessageStep, parseMailbox } from '../model/index.ts'
import {
  CHANNEL_TYPES,
  chooseChannel,
  namedChannel,
  type StoredChannel,
} from '../store/channels.ts'
import {
  type Rendering,
  renderEmail,
  renderSms,
  renderWebhook,
  renderWhatsapp,
} from '../templates/index.ts'
import { credentialOf, smtpServerOf, twilioAccountOf } from './accounts.ts'

export interface Letter extends Rendering {
  step: MessageStep
  to: string | undefined
  channels: StoredChannel[]
  smtpUrl: string | undefined
  /** The status callback's URL, but for the channel's id. */
  callbackUrl?: string
}

/** Makes the one write. */
export type Post = (context: Omit<EffectContext, 'tenant'>) => Promise<{ id: string }>

/** Renders a message and finds its account. Whatever this throws, nothing has been sent. */
export function seal(host: Host, letter: Letter): Post {
  const { step, to = '', facts, channels, smtpUrl, callbackUrl } = letter
  const channel = chooseChannel(channels, step, facts.property)
  if (step.type === 'email') {
    const usual = smtpUrl && !namedChannel(step, facts.property) ? { url: smtpUrl } : undefined
    const server = channel?.type === 'smtp' ? smtpServerOf(host, channel) : usual
    if (!server) throw noChannel(step)
    const mail = mailOf(step, letter)
    return (context) => sendMail(server, mail, context)
  }
  if (step.type === 'webhook') {
    if (!channel) throw noChannel(step)
    const { url, body } = renderWebhook(step, letter)
    const target = { url, secret: credentialOf(host, channel), guard: host.guard }
    return (context) => sendWebhook(target, JSON.parse(body), context)
  }
  if (channel?.type !== 'twilio') throw noChannel(step)
  const statusCallback = callbackUrl && `${callbackUrl}/${channel.id}`
  const account = { ...twilioAccountOf(host, channel), statusCallback }
  if (step.type === 'sms') {
    const { text: body } = renderSms(step, letter)
    if (body === '') throw new Rejected('The text came out empty for this guest.')
    return (context) => sendTwilio(account, { to, from: channel.from, body }, context)
  }
  const { template: contentSid, variables: contentVariables } = renderWhatsapp(step, letter)
  const message = { to, from: channel.whatsappFrom || channel.from, contentSid, contentVariables }
  return (context) => sendTwilio(account, { ...message, channel: 'whatsapp' }, context)
}

function mailOf(step: EmailStep, letter: Letter): Parameters<typeof sendMail>[1] {
  const { subject, text, html, language } = renderEmail(step, letter)
  const { name, from, replyTo } = letter.facts.property
  const headers: Record<string, string> = { 'Content-Language': language }
  if (step.purpose === 'marketing' && !step.to && letter.unsubscribeUrl) {
    headers['List-Unsubscribe'] = `<${letter.unsubscribeUrl}>`
    headers['List-Unsubscribe-Post'] = 'List-Unsubscribe=One-Click'
  }
  return {
    ...{ subject, text, html, headers, to: { address: letter.to ?? '' } },
    from: { name, ...parseMailbox(from) },
    replyTo: replyTo === undefined ? undefined : parseMailbox(replyTo),
  }
}

function noChannel({ type }: MessageStep): NotStarted {
  return new NotStarted(
    `There is no ${CHANNEL_TYPES[type]} channel for this message. Add one, or correct the channel that the step or property names.`,
  )
}
