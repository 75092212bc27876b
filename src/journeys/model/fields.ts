import { closest, distance } from 'fastest-levenshtein'
import type { Facts } from './facts.ts'
import { type Property, parseMailbox } from './property.ts'

export type FieldType = 'text' | 'number' | 'boolean' | 'date' | 'time' | 'url'

/** What conditions and templates may name, beside custom data and the property's variables. */
export const FIELDS: ReadonlyMap<string, FieldType> = new Map([
  ['guest.firstName', 'text'],
  ['guest.lastName', 'text'],
  ['guest.fullName', 'text'],
  ['guest.email', 'text'],
  ['guest.phone', 'text'],
  ['guest.language', 'text'],
  ['guest.consent.marketing', 'boolean'],
  ['guest.consent.transactional', 'boolean'],
  ['guest.id', 'text'],
  ['reservation.id', 'text'],
  ['reservation.status', 'text'],
  ['reservation.arrival', 'date'],
  ['reservation.departure', 'date'],
  ['reservation.nights', 'number'],
  ['reservation.room', 'text'],
  ['reservation.roomType', 'text'],
  ['reservation.source', 'text'],
  ['reservation.adults', 'number'],
  ['reservation.children', 'number'],
  ['reservation.total', 'number'],
  ['reservation.currency', 'text'],
  ['property.name', 'text'],
  ['property.email', 'text'],
  ['property.language', 'text'],
  ['property.timeZone', 'text'],
  ['property.id', 'text'],
  ['event.type', 'text'],
  ['event.occurredAt', 'time'],
  ['event.id', 'text'],
])

/** Any name may follow these, since only the hotel system knows what it sends. */
export const CUSTOM_FIELDS = ['guest.attributes', 'reservation.attributes', 'event.data'] as const

export const VARIABLES = 'property.variables.'

export type Scope = Record<'guest' | 'reservation' | 'property' | 'event', Record<string, unknown>>

const DAY_MS = 86_400_000

/** Copies field by field, so that nothing else stored beside them can reach a message. */
export function scopeOf({ guest, reservation, property, event }: Facts): Scope {
  const { arrival, departure } = reservation ?? {}
  return {
    guest: {
      id: guest?.id,
      firstName: guest?.firstName,
      lastName: guest?.lastName,
      fullName: [guest?.firstName, guest?.lastName].filter(Boolean).join(' ') || undefined,
      email: guest?.email,
      phone: guest?.phone,
      language: guest?.language,
      consent: {
        marketing: guest?.consent?.marketing === true,
        transactional: guest?.consent?.transactional !== false,
      },
      attributes: guest?.attributes,
    },
    reservation: {
      id: reservation?.id,
      status: reservation?.status,
      arrival,
      departure,
      nights:
        arrival && departure ? (Date.parse(departure) - Date.parse(arrival)) / DAY_MS : undefined,
      room: reservation?.room,
      roomType: reservation?.roomType,
      source: reservation?.source,
      adults: reservation?.adults,
      children: reservation?.children,
      total: reservation?.total,
      currency: reservation?.currency,
      attributes: reservation?.attributes,
    },
    property: {
      id: property.id,
      name: property.name,
      email: parseMailbox(property.replyTo ?? property.from).address,
      language: property.language,
      timeZone: property.timeZone,
      // Liquid takes empty text for a value, and would print "Wi-Fi:" with nothing after it.
      variables: Object.fromEntries(
        Object.entries(property.variables ?? {}).filter(([, value]) => value !== ''),
      ),
    },
    event: { id: event?.id, type: event?.type, occurredAt: event?.occurredAt, data: event?.data },
  }
}

export function readField(scope: Scope, field: string): unknown {
  let value: unknown = scope
  for (const key of field.split('.')) {
    if (typeof value !== 'object' || value === null || !Object.hasOwn(value, key)) return undefined
    value = (value as Record<string, unknown>)[key]
  }
  return value
}

export function fieldNames(property: Pick<Property, 'variables'>): string[] {
  return [...FIELDS.keys(), ...Object.keys(property.variables ?? {}).map((key) => VARIABLES + key)]
}

export function isKnownField(field: string, property: Property): boolean {
  if (field.startsWith(VARIABLES)) {
    return Object.hasOwn(property.variables ?? {}, field.slice(VARIABLES.length))
  }
  return FIELDS.has(field) || CUSTOM_FIELDS.some((prefix) => field.startsWith(`${prefix}.`))
}

const lastPart = (field: string): string =>
  field
    .slice(field.lastIndexOf('.') + 1)
    .replaceAll('_', '')
    .toLowerCase()

/** Compares last parts, or a long shared prefix would make any two names look alike. */
export function similarField(field: string, known: string[]): string | undefined {
  if (field.length > 200) return undefined
  const part = lastPart(field)
  const near = known.filter((name) => distance(part, lastPart(name)) <= part.length / 3)
  return near.length > 0 ? closest(field, near) : undefined
}
