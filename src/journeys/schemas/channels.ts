import { z } from 'zod'
import { Time, text } from '../../server/schemas/common.ts'

const common = {
  name: text(200).optional(),
  default: z
    .boolean()
    .optional()
    .meta({ description: 'Used wherever no channel of its type is named' }),
}

const kept = { description: 'Never shown again. Leave it out to keep the stored one' }

const smtp = {
  type: z.literal('smtp'),
  host: z
    .string()
    .trim()
    .regex(
      /^([\p{L}\p{N}._-]{1,253}|\[[\da-f:.]{2,45}\])$/iu,
      'Give a host such as "smtp.example.com"',
    ),
  port: z
    .int()
    .min(1)
    .max(65_535)
    .optional()
    .meta({ description: 'Default: 465 for tls, else 587' }),
  security: z.enum(['tls', 'starttls', 'none']).optional().meta({
    description: 'Default: tls on port 465; else STARTTLS if offered, and always for a login',
  }),
  user: text(500).optional(),
  maxConnections: z.int().min(1).max(100).optional(),
}

const twilio = {
  type: z.literal('twilio'),
  accountSid: z
    .string()
    .trim()
    .regex(/^AC\w{1,64}$/, 'Give the account SID, which starts with AC'),
  from: text(64)
    .trim()
    .min(1)
    .meta({ description: 'A number, a name or a messaging service (MG…)' }),
  whatsappFrom: text(64).trim().optional().meta({ description: 'Default: `from`' }),
  baseUrl: z
    .url({ protocol: /^https?$/ })
    .max(500)
    .optional(),
}

const webhook = { type: z.literal('webhook') }

export const ChannelSettings = z
  .discriminatedUnion('type', [
    z.strictObject({ ...smtp, ...common, password: text(2000).optional().meta(kept) }),
    z.strictObject({
      ...twilio,
      ...common,
      authToken: z
        .string()
        .trim()
        .regex(/^[!-~]{0,200}$/)
        .optional()
        .meta(kept),
    }),
    z.strictObject({
      ...webhook,
      ...common,
      secret: z
        .string()
        .trim()
        .regex(
          /^((whsec_)?[A-Za-z\d+/]{22,200}={0,2})?$/,
          'Give whsec_ and at least 16 bytes in base64',
        )
        .optional()
        .meta({ description: 'Left out, the stored one is kept, or one is made' }),
    }),
  ])
  .meta({ id: 'ChannelSettings' })

export type ChannelSettings = z.output<typeof ChannelSettings>

const shown = {
  id: z.string(),
  name: common.name,
  default: z.boolean(),
  hasCredential: z.boolean(),
  updatedAt: Time,
}

export const Channel = z
  .discriminatedUnion('type', [
    z.object({ ...smtp, ...shown }),
    z.object({ ...twilio, ...shown }),
    z.object({
      ...webhook,
      ...shown,
      secret: z.string().optional().meta({ description: 'Only in the answer that makes it' }),
    }),
  ])
  .meta({ id: 'Channel' })
