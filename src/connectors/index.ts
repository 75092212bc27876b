export { AddressGuard } from '../engine/effects/guard.ts'
export { type HttpEffectOptions, httpEffect } from './http.ts'
export type { HttpLookup } from './http-lookup.ts'
export type { Meaning, Reply } from './reply.ts'
export {
  type Mail,
  type Mailbox,
  type SentMail,
  type SmtpEffectOptions,
  smtpEffect,
} from './smtp.ts'
export { type StripeEffectOptions, stripeEffect } from './stripe.ts'
export type { StripeParams } from './stripe-form.ts'
export type { StripeObject } from './stripe-reply.ts'
export { type TwilioEffectOptions, twilioEffect } from './twilio.ts'
export {
  type SentTwilioMessage,
  type TwilioCallback,
  type TwilioReport,
  verifyTwilioCallback,
} from './twilio-callback.ts'
export type { TwilioAccount, TwilioMessage } from './twilio-request.ts'
export { type SentWebhook, type WebhookEffectOptions, webhookEffect } from './webhook.ts'
