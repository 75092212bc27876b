import { parsePhoneNumberFromString } from 'libphonenumber-js'
import { z } from 'zod'
import {
  canonicalLanguage,
  eventType,
  isEmailAddress,
  jsonObject,
  NOT_A_LANGUAGE,
  NOT_AN_ADDRESS,
  slug,
  text,
} from './values.ts'

/** `Checked-In`, `CheckedIn` and `CHECKED IN` are all `checked_in`. */
export function canonicalStatus(status: string): string {
  const plain = status
    .trim()
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1_$2')
    .replace(/[\s-]+/g, '_')
    .toLowerCase()
  return plain === 'canceled' ? 'cancelled' : plain
}

/** The number as `+34600111222`, or undefined if it cannot be dialled. */
export function internationalPhone(phone: string, country?: string): string | undefined {
  const parsed = parsePhoneNumberFromString(phone.replace(/^00/, '+'), country as 'ES' | undefined)
  return parsed?.isPossible() ? parsed.number : undefined
}

/** Hotel systems write "no value" as null or as empty text. */
function clearable(schema: z.ZodString): z.ZodOptional<z.ZodNullable<z.ZodString>> {
  return schema
    .nullable()
    .overwrite((value) => value || null)
    .optional()
}

const externalId = z
  .union([text(200).trim(), z.int(), z.null()], 'Give text of up to 200 characters, or a number')
  .transform((id) => (id === null || id === '' ? undefined : String(id)))
  .optional()

const isoDate = z.iso.date()

// A time in UTC may fall on another day at the hotel, so only a local time is cut to its date.
const localDate = text(40)
  .trim()
  .overwrite((value) => value.replace(/[T ]\d\d:\d\d(:\d\d(\.\d+)?)?([+-]\d\d:?\d\d)?$/, ''))
  .refine(
    (value) => value === '' || (isoDate.safeParse(value).success && value >= '1900'),
    'Give the date at the hotel, such as "2027-03-01"',
  )

const words = clearable(text(200).trim())
const count = z.int().min(0).max(10_000).nullish()

/** For a row of a file, where a bad address can be pointed out and costs no other row. */
export const guestSchema = z.strictObject({
  id: externalId,
  email: clearable(
    text(254)
      .trim()
      .toLowerCase()
      .refine((value) => value === '' || isEmailAddress(value), NOT_AN_ADDRESS),
  ),
  // A national number is kept as written: the property's country completes it when sending.
  phone: clearable(
    text(50)
      .trim()
      .overwrite((value) => (value.length <= 50 && internationalPhone(value)) || value),
  ),
  firstName: words,
  lastName: words,
  language: clearable(
    text(35)
      .trim()
      .overwrite((tag) => canonicalLanguage(tag) ?? tag)
      .refine((tag) => tag === '' || canonicalLanguage(tag) !== undefined, NOT_A_LANGUAGE),
  ),
  consent: z
    .strictObject({ marketing: z.boolean().optional(), transactional: z.boolean().optional() })
    .optional()
    .meta({ description: 'Marketing needs true. Transactional messages stop only at false.' }),
  attributes: jsonObject.optional(),
})

// A receptionist's slip must not lose the cancellation that it comes with, or the rest of its batch.
const sentGuestSchema = guestSchema
  .extend({
    email: clearable(text(254).trim().toLowerCase()).meta({
      description: 'One that is malformed is kept, and its mail is skipped as invalid_address.',
    }),
    language: text(200)
      .trim()
      .nullish()
      .overwrite((tag) => (tag ? canonicalLanguage(tag) : tag === '' ? null : tag))
      .meta({ description: 'A tag such as "es" or "es-MX". Anything else is ignored.' }),
  })
  .meta({
    id: 'GuestData',
    description: 'What is known of a guest. A field left out keeps its value, and null clears it.',
  })

export const reservationSchema = z
  .strictObject({
    id: externalId,
    status: clearable(text(50).overwrite(canonicalStatus)),
    arrival: clearable(localDate),
    departure: clearable(localDate),
    room: words,
    roomType: words,
    source: words,
    adults: count,
    children: count,
    total: z.number().nullish(),
    currency: clearable(
      z
        .string()
        .trim()
        .toUpperCase()
        .regex(/^([A-Z]{3})?$/, 'Give a currency code such as "EUR"'),
    ),
    attributes: jsonObject.optional(),
  })
  .refine(({ arrival, departure }) => !arrival || !departure || arrival <= departure, {
    path: ['departure'],
    error: 'Give a departure on or after the arrival',
  })
  .meta({
    id: 'ReservationData',
    description: 'What is known of a stay. A field left out keeps its value, and null clears it.',
  })

export const eventSchema = z
  .strictObject({
    id: externalId.meta({ description: 'An event whose id was seen before is ignored.' }),
    type: eventType.min(1),
    property: slug,
    occurredAt: z.iso
      .datetime({ offset: true, error: 'Give a time with its zone: "2027-03-01T15:04:00Z"' })
      .refine((at) => at >= '1970', 'Give a time from 1970 on')
      .optional()
      .meta({ description: 'Older data never overwrites newer. Default: when it is received.' }),
    guest: sentGuestSchema.optional(),
    reservation: reservationSchema.optional(),
    data: jsonObject.optional().meta({ description: 'Anything else, read as event.data.NAME.' }),
  })
  .meta({ id: 'GuestEvent', description: 'Something that happened to a guest or a reservation.' })

export type Guest = z.infer<typeof guestSchema>
export type Reservation = z.infer<typeof reservationSchema>
export type GuestEvent = z.infer<typeof eventSchema>
