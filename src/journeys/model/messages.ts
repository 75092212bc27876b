import { z } from 'zod'
import {
  boundedRecord,
  canonicalLanguage,
  jsonObject,
  LIMITS,
  NOT_A_LANGUAGE,
  slug,
  text,
} from './values.ts'

export const stepBase = { id: slug, name: text(200).optional() }

const messageBase = {
  purpose: z
    .enum(['transactional', 'marketing'])
    .optional()
    .meta({ description: 'Marketing needs consent. Default: transactional.' }),
  channel: slug.optional().meta({ description: 'The account that sends it, if not the usual.' }),
}

const languageKey = z.string().refine((tag) => canonicalLanguage(tag) !== undefined, NOT_A_LANGUAGE)

function translations<Text extends z.ZodType>(
  schema: Text,
): z.ZodOptional<z.ZodRecord<z.ZodString, Text>> {
  return boundedRecord(languageKey, schema, LIMITS.translations).optional()
}

const emailText = { subject: text(LIMITS.subject), body: text(LIMITS.body) }

export const emailStepSchema = z
  .strictObject({
    ...stepBase,
    type: z.literal('email'),
    ...emailText,
    ...messageBase,
    to: text(254)
      .optional()
      .meta({ description: 'An address, or a property variable, for a notice to staff.' }),
    translations: translations(z.strictObject(emailText)),
  })
  .meta({ id: 'EmailStep', description: 'An e-mail. Its body is Markdown with Liquid.' })

const smsText = { body: text(LIMITS.sms) }

export const smsStepSchema = z
  .strictObject({
    ...stepBase,
    type: z.literal('sms'),
    ...smsText,
    ...messageBase,
    translations: translations(z.strictObject(smsText)),
  })
  .meta({ id: 'SmsStep', description: 'A text message. Its body is plain text with Liquid.' })

const whatsappText = {
  template: text(64).meta({ description: 'The id of an approved template, such as HX…' }),
  variables: boundedRecord(z.string().regex(/^\w{1,32}$/), text(1000), 50).optional(),
}

export const whatsappStepSchema = z
  .strictObject({
    ...stepBase,
    type: z.literal('whatsapp'),
    ...whatsappText,
    ...messageBase,
    translations: translations(z.strictObject(whatsappText)),
  })
  .meta({ id: 'WhatsappStep', description: 'An approved template, with Liquid in its variables.' })

export const webhookStepSchema = z
  .strictObject({
    ...stepBase,
    type: z.literal('webhook'),
    url: text(LIMITS.url),
    body: jsonObject.optional().meta({
      description: 'JSON whose texts may hold Liquid. Default: the guest, reservation and event.',
    }),
    idempotent: z.boolean().optional().meta({
      description: 'The receiver ignores a webhook-id that it has seen, so resending is safe.',
    }),
    channel: slug.optional().meta({ description: 'The channel that holds the signing secret.' }),
  })
  .meta({ id: 'WebhookStep', description: 'A POST, signed as Standard Webhooks.' })

export type EmailStep = z.infer<typeof emailStepSchema>
export type SmsStep = z.infer<typeof smsStepSchema>
export type WhatsappStep = z.infer<typeof whatsappStepSchema>
export type WebhookStep = z.infer<typeof webhookStepSchema>
export type MessageStep = EmailStep | SmsStep | WhatsappStep | WebhookStep
