import type { Facts } from '../model/facts.ts'
import { scopeOf } from '../model/fields.ts'
import type { Journey } from '../model/journey.ts'
import type {
  EmailStep,
  MessageStep,
  SmsStep,
  WebhookStep,
  WhatsappStep,
} from '../model/messages.ts'
import { LIMITS } from '../model/values.ts'
import { asPlainText, asUrl, isWebUrl, soleValue } from './holes.ts'
import { bodyHtml, pageHtml } from './html.ts'
import { chooseVariant, unsubscribeLabel } from './language.ts'
import { characterBudget, TemplateError } from './limits.ts'
import { fill, type Setting } from './liquid.ts'
import { bodyText } from './text.ts'

export interface Rendering {
  journey: Pick<Journey, 'language'>
  facts: Facts
  /** The guest's own link. A marketing message gets it as a footer, unless its text shows it. */
  unsubscribeUrl?: string
}

export interface RenderedEmail {
  language: string
  subject: string
  text: string
  html: string
}

export function settingOf({ facts, unsubscribeUrl }: Rendering, locale: string): Setting {
  const { property, reservation } = facts
  return {
    scope: { ...scopeOf(facts), unsubscribeUrl },
    formatting: { locale, timeZone: property.timeZone, currency: reservation?.currency },
    trusted: new Set([...Object.values(property.variables ?? {}), unsubscribeUrl ?? '']),
  }
}

function prepare<Text>(
  step: NoInfer<Text> & { translations?: Record<string, unknown> },
  rendering: Rendering,
  toStaff = false,
): { text: Text; language: string; setting: Setting } {
  const { journey, facts } = rendering
  const { text, language } = chooseVariant(
    step,
    journey.language ?? facts.property.language,
    step.translations as Record<string, Text> | undefined,
    toStaff ? facts.property.language : facts.guest?.language,
  )
  return { text, language, setting: settingOf(rendering, language) }
}

function footer(
  step: EmailStep | SmsStep,
  body: string,
  language: string,
  url: string | undefined,
): { label: string; url: string } | undefined {
  if (step.purpose !== 'marketing' || !url || body.includes(url)) return undefined
  return { label: unsubscribeLabel(language), url }
}

const oneLine = (text: string): string => text.replace(/[\p{Cc}\u2028\u2029 ]+/gu, ' ').trim()

export function renderEmail(step: EmailStep, rendering: Rendering): RenderedEmail {
  type Text = Pick<EmailStep, 'subject' | 'body'>
  const { text, language, setting } = prepare<Text>(step, rendering, Boolean(step.to))
  const line = oneLine(asPlainText(fill(text.subject, setting)))
  const subject = line.slice(0, LIMITS.subject).toWellFormed()
  const body = fill(text.body, setting)
  const plain = bodyText(body)
  const unsubscribe = step.to ? undefined : footer(step, plain, language, rendering.unsubscribeUrl)
  const sender = rendering.facts.property.name
  return {
    language,
    subject,
    text: unsubscribe ? `${plain}\n\n${unsubscribe.label}: ${unsubscribe.url}\n` : `${plain}\n`,
    html: pageHtml({ language, subject, sender, body: bodyHtml(body), unsubscribe }),
  }
}

export function renderSms(step: SmsStep, rendering: Rendering): { language: string; text: string } {
  const { text, language, setting } = prepare<Pick<SmsStep, 'body'>>(step, rendering)
  const body = asPlainText(fill(text.body, setting)).trim()
  const leave = footer(step, body, language, rendering.unsubscribeUrl)
  const whole = leave ? `${body}\n${leave.label}: ${leave.url}` : body
  if (whole.length > LIMITS.sms) {
    throw new TemplateError(`it gives ${whole.length} characters, and an SMS takes ${LIMITS.sms}`)
  }
  return { language, text: whole }
}

export function renderWhatsapp(
  step: WhatsappStep,
  rendering: Rendering,
): { language: string; template: string; variables: Record<string, string> } {
  type Text = Pick<WhatsappStep, 'template' | 'variables'>
  const { text, language, setting } = prepare<Text>(step, rendering)
  // WhatsApp refuses line breaks, tabs and runs of spaces in a variable.
  const variables = Object.entries(text.variables ?? step.variables ?? {}).map(([name, source]) => [
    name,
    oneLine(asPlainText(fill(source, setting))),
  ])
  return { language, template: text.template.trim(), variables: Object.fromEntries(variables) }
}

/** `body` is JSON text. A field that is one variable alone keeps its type, and is null if unset. */
export function renderWebhook(
  step: WebhookStep,
  rendering: Rendering,
): { url: string; body: string } {
  const { journey, facts } = rendering
  const setting = settingOf(rendering, journey.language ?? facts.property.language)
  const target = fill(step.url.trim(), setting)
  const url = asUrl(target.skeleton, target.values)
  if (!url || !isWebUrl(url)) {
    throw new TemplateError('its URL must start with https:// and a host, or a property variable')
  }
  if (!step.body) {
    const { guest, reservation, event, property } = scopeOf(facts)
    return { url, body: JSON.stringify({ property: property.id, event, guest, reservation }) }
  }
  const spend = characterBudget()
  const render = (node: unknown): unknown => {
    if (Array.isArray(node)) return node.map(render)
    if (typeof node === 'object' && node !== null) {
      return Object.fromEntries(Object.entries(node).map(([key, inner]) => [key, render(inner)]))
    }
    if (typeof node !== 'string') return node
    const filled = fill(node, setting)
    const sole = soleValue(filled)
    const value = sole ? (sole.raw ?? null) : asPlainText(filled)
    spend(JSON.stringify(value).length)
    return value
  }
  return { url, body: JSON.stringify(render(step.body)) }
}

export type RenderedMessage = ReturnType<
  typeof renderEmail | typeof renderSms | typeof renderWhatsapp | typeof renderWebhook
>

export function renderMessage(step: MessageStep, rendering: Rendering): RenderedMessage {
  if (step.type === 'email') return renderEmail(step, rendering)
  if (step.type === 'sms') return renderSms(step, rendering)
  return step.type === 'whatsapp' ? renderWhatsapp(step, rendering) : renderWebhook(step, rendering)
}
