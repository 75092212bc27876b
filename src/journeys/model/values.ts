import { z } from 'zod'
import { type Duration, toMs } from '../../core/duration.ts'

export const LIMITS = {
  steps: 100,
  /** Branches inside branches. */
  depth: 5,
  branches: 10,
  conditions: 20,
  translations: 20,
  variables: 100,
  subject: 500,
  body: 50_000,
  sms: 1600,
  url: 2000,
  /** Custom attributes, an event's data and a webhook's body, each as JSON. */
  jsonCharacters: 16_000,
  jsonDepth: 5,
  days: 3650,
} as const

const isStorable = (value: string): boolean => !value.includes('\0') && value.isWellFormed()

export function text(longest: number): z.ZodString {
  return z
    .string()
    .max(longest, { abort: true })
    .refine(isStorable, 'Give text without NUL characters or lone surrogates')
}

export const label = text(200).trim().min(1)

/** The id of a property, journey, step or channel. */
export const slug = z
  .string()
  .regex(
    /^[A-Za-z0-9][\w.-]{0,127}$/,
    'Give up to 128 letters, digits, dots, dashes and underscores, such as "mar-azul"',
  )

export const EVENT_TYPES = [
  'reservation.created',
  'reservation.updated',
  'reservation.cancelled',
  'guest.checked_in',
  'guest.checked_out',
] as const

/** The status that an event gives its reservation, if it names none. */
export const IMPLIED_STATUS: ReadonlyMap<string, string> = new Map([
  ['reservation.cancelled', 'cancelled'],
  ['guest.checked_in', 'checked_in'],
  ['guest.checked_out', 'checked_out'],
])

export const eventType = text(100).trim().toLowerCase()

export const localTime = z
  .string()
  .regex(/^([01]\d|2[0-3]):[0-5]\d$/, 'Give a time of day such as "09:30"')

const DURATION = /^\d{1,12}(\.\d{1,6})?(ms|s|m|h|d)$/
const UNIT_DAYS = { ms: 86_400_000, s: 86_400, m: 1440, h: 24, d: 1 }

export const duration = z
  .string()
  .regex(DURATION, { abort: true, error: 'Give a duration such as "30m", "4h" or "2d"' })
  .refine((value) => {
    const unit = value.replace(/[\d.]/g, '') as keyof typeof UNIT_DAYS
    return Number.parseFloat(value) <= LIMITS.days * UNIT_DAYS[unit]
  }, `Give a duration of up to ${LIMITS.days} days`)

export const durationMs = (value: string): number => toMs('The duration', value as Duration)

/** `es_mx` and `ES-mx` are both `es-MX`, and `spa` is `es`. */
export function canonicalLanguage(tag: string): string | undefined {
  if (!/^[a-z]{2,3}([-_][a-z\d]{2,8}){0,3}$/i.test(tag)) return undefined
  try {
    return Intl.getCanonicalLocales(tag.replaceAll('_', '-'))[0]
  } catch {
    return undefined
  }
}

export const NOT_A_LANGUAGE = 'Give a language tag such as "es" or "es-MX"'

export const language = z
  .string()
  .trim()
  .overwrite((tag) => canonicalLanguage(tag) ?? tag)
  .refine((tag) => canonicalLanguage(tag) !== undefined, NOT_A_LANGUAGE)

// Narrower than the RFC: nothing here can end a header, quote, comment or list a second address.
const ADDRESS =
  /^[\p{L}\p{N}!#$%&'*+/=?^_`{|}~-]+(\.[\p{L}\p{N}!#$%&'*+/=?^_`{|}~-]+)*@[\p{L}\p{N}-]+(\.[\p{L}\p{N}-]+)+$/u

export const isEmailAddress = (value: string): boolean => value.length <= 254 && ADDRESS.test(value)

export const NOT_AN_ADDRESS = 'Give one e-mail address, such as "ana@example.com"'

function isStorableJson(value: unknown, depthLeft: number): boolean {
  if (typeof value === 'string') return isStorable(value)
  if (typeof value === 'number') return Number.isFinite(value)
  if (typeof value !== 'object' || value === null) return true
  return (
    depthLeft > 0 &&
    Object.entries(value).every(
      ([key, inner]) =>
        key !== '__proto__' && isStorable(key) && isStorableJson(inner, depthLeft - 1),
    )
  )
}

export const jsonObject = z
  .record(z.string(), z.unknown())
  .refine((value) => isStorableJson(value, LIMITS.jsonDepth), {
    abort: true,
    error: `Give JSON at most ${LIMITS.jsonDepth} levels deep, without NUL characters, lone surrogates or a "__proto__" key`,
  })
  .refine(
    (value) => JSON.stringify(value).length <= LIMITS.jsonCharacters,
    `Give at most ${LIMITS.jsonCharacters} characters of JSON`,
  )

export function boundedRecord<Value extends z.ZodType>(
  key: z.ZodString,
  value: Value,
  most: number,
): z.ZodRecord<z.ZodString, Value> {
  return z
    .record(key, value)
    .refine((record) => Object.keys(record).length <= most, `Give at most ${most} entries`)
}
