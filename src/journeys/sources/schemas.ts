import { z } from 'zod'
import { Id, Time } from '../../server/schemas/common.ts'
import { EVENT_TYPES, label, slug, text } from '../model/values.ts'
import { DATE_ORDERS } from '../stays/dates.ts'
import { FAULTS, FIELDS, PropertyWords, StatusWords } from '../stays/fields.ts'

const Path = text(200)
  .trim()
  .min(1)
  .meta({ description: 'Names and positions joined by dots, such as guests.0.email' })

const Address = text(2000)
  .trim()
  .refine(
    (url) => /^https?:\/\/[^/?#@{}\s\\]+([/?][^#\s]*)?$/i.test(url) && URL.canParse(url),
    'Give an http or https URL with no password in it',
  )

const Webhook = z.strictObject({
  items: Path.optional().meta({ description: 'A list of notices, where one call brings several' }),
  id: Path.optional().meta({ description: "The notice's own, by which a repeat is known" }),
  type: Path.optional(),
  reservationId: Path.optional(),
  property: Path.optional(),
  only: z
    .strictObject({ path: Path, values: z.array(label).min(1).max(50) })
    .optional()
    .meta({ description: 'A notice with another value there is ignored' }),
})

const Request = z.strictObject({
  url: Address.optional().meta({
    description: '{id} and {property} stand for those of the notice',
  }),
  auth: z.enum(['none', 'bearer', 'basic', 'header', 'oauth']).optional(),
  header: z
    .string()
    .regex(/^[A-Za-z][\w-]{0,99}$/, 'Give the name of a header, such as "X-Api-Key"')
    .optional(),
  clientId: label.optional().meta({ description: 'For oauth, or the user name for basic' }),
  tokenUrl: Address.optional(),
})

export const SourceSettings = z.strictObject({
  name: label,
  preset: z.enum(['apaleo']).optional().meta({ description: 'Supplies whatever is left out' }),
  property: slug.optional().meta({ description: 'For reservations that name none' }),
  properties: PropertyWords.optional(),
  statuses: StatusWords.optional(),
  dateOrder: z.enum(DATE_ORDERS).optional(),
  webhook: Webhook.optional(),
  request: Request.optional().meta({ description: 'A GET that fetches the reservation' }),
  fields: z
    .partialRecord(z.enum([...FIELDS, 'bookedAt', 'modifiedAt']), Path)
    .optional()
    .meta({ description: 'Where each is in the fetched reservation, or else in the notice' }),
})

export type SourceSettings = z.output<typeof SourceSettings>

export const Source = SourceSettings.extend({
  id: slug,
  url: z.string().meta({ description: 'For the hotel system to call. It is a secret' }),
  hasSecret: z.boolean(),
  heardAt: Time.nullable().meta({ description: 'Of the last call, a health check included' }),
  createdAt: Time,
}).meta({ id: 'Source', description: "A URL for a hotel system's webhooks." })

export const Delivery = z
  .object({
    id: Id,
    type: z.string().nullable(),
    reservation: z.string().nullable(),
    property: z.string().nullable().meta({ description: 'As the hotel system calls it' }),
    status: z.enum(['pending', 'created', 'updated', 'unchanged', 'ignored', 'failed']),
    reason: z
      .enum([
        ...FAULTS,
        ...(['other_topic', 'no_reservation', 'unreachable', 'credentials_refused'] as const),
        ...(['address_refused', 'not_found', 'bad_reply', 'internal'] as const),
      ])
      .nullable(),
    detail: z.string().nullable().meta({ description: 'The field at fault, or the HTTP status' }),
    event: z.enum(EVENT_TYPES).nullable(),
    enrolled: z.int(),
    attempts: z.int(),
    copies: z.int().meta({ description: 'How many times it came' }),
    receivedAt: Time,
  })
  .meta({
    id: 'SourceDelivery',
    description: 'A notice from a hotel system, and what became of it.',
  })

export type Delivery = z.output<typeof Delivery>
