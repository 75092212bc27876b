import { type Guest, guestSchema, type Reservation, reservationSchema } from '../model/event.ts'
import type { StoredProperty } from '../store/properties.ts'
import { addDays, type DateOrder, readDate } from './dates.ts'
import type { Fault, Field, Values } from './fields.ts'
import { type DecimalMark, readAmount, splitName } from './values.ts'
import { LANGUAGE_NAMES, plain, type Status, statusOf, YES_OR_NO } from './words.ts'

/** A reservation and its guest, as a file or a hotel system has them. */
export interface Stay {
  property: StoredProperty
  guest: Guest
  reservation: Reservation & { id: string }
}

export interface Dialect {
  propertyOf(word: string | undefined): StoredProperty | undefined
  statuses: Map<string, Status>
  dateOrder?: DateOrder | undefined
  decimalMark?: DecimalMark | undefined
}

const REQUIRED: Field[] = ['reservationId', 'status', 'arrival', 'departure']
const ESSENTIAL: Field[] = [...REQUIRED, 'property', 'guestId']
const NOTHING = /^([-–—]+|#?n\/[ad]|null)$/i
const SHORTENED_BY_EXCEL = /^\d([.,]\d+)?E\+\d+$/i
// Years read as days, as in 27-03-01, make a night into a year.
const MOST_NIGHTS = 364
const CURRENCY_SIGNS: Record<string, string> = { '€': 'EUR', '£': 'GBP' }

class Unreadable {
  readonly fault: Fault

  constructor(code: Fault['code'], field: Field) {
    this.fault = { code, field }
  }
}

function refuse(code: Fault['code'], field: Field): never {
  throw new Unreadable(code, field)
}

export function readStay(values: Values, dialect: Dialect): Stay | Fault {
  try {
    const given = tidy(values)
    const property =
      dialect.propertyOf(given.property) ??
      refuse(given.property ? 'unknown_property' : 'missing_value', 'property')
    const reservation = readReservation(given, dialect, property.timeZone)
    return { property, reservation, guest: readGuest(given) }
  } catch (error) {
    if (error instanceof Unreadable) return error.fault
    throw error
  }
}

/** For a hotel system, whose notice nobody will mend: a slip in a detail must not lose a cancellation. */
export function readStayLeniently(values: Values, dialect: Dialect): Stay | Fault {
  const stay = readStay(values, dialect)
  const field = 'code' in stay ? stay.field : undefined
  if (!field || !values[field] || ESSENTIAL.includes(field)) return stay
  const { [field]: _, ...rest } = values
  return readStayLeniently(rest, dialect)
}

function tidy(values: Values): Values {
  const given: Values = {}
  for (const [field, raw] of Object.entries(values) as [Field, string][]) {
    const value = NOTHING.test(raw) ? '' : raw.replace(/\s+/g, ' ').trim().normalize()
    if (/[\p{Cc}\uFFFD]/u.test(value) || !value.isWellFormed()) refuse('unreadable_text', field)
    if (value.length > 254) refuse('invalid_value', field)
    if (field !== 'total' && SHORTENED_BY_EXCEL.test(value)) refuse('damaged_number', field)
    if (value === '' && REQUIRED.includes(field)) refuse('missing_value', field)
    given[field] = value
  }
  return given
}

function readReservation(given: Values, dialect: Dialect, timeZone: string): Stay['reservation'] {
  /** A field that is there but empty clears the stored value. */
  function read<Value>(
    field: Field,
    code: Fault['code'],
    parse: (text: string) => Value | undefined,
  ): Value | null | undefined {
    const text = given[field]
    if (!text) return text === '' ? null : undefined
    return parse(text) ?? refuse(code, field)
  }
  const date = (field: Field): string | null | undefined =>
    read(field, 'invalid_date', (text) => {
      const readings = readDate(text, timeZone)
      if (dialect.dateOrder) return readings[dialect.dateOrder]
      return readings.dmy === readings.mdy ? readings.dmy : refuse('ambiguous_date', field)
    })
  const count = (field: Field): number | null | undefined =>
    read(field, 'invalid_number', (text) =>
      /^\d{1,4}([.,]0{1,2})?$/.test(text) ? Number.parseInt(text, 10) : undefined,
    )

  const [arrival, departure] = [date('arrival'), date('departure')]
  if (arrival && departure) {
    if (departure < arrival) refuse('departure_before_arrival', 'departure')
    if (departure > addDays(arrival, MOST_NIGHTS)) refuse('stay_too_long', 'departure')
  }
  const id = given.reservationId ?? refuse('missing_value', 'reservationId')
  const { room, roomType, source, currency } = given
  const { data, error } = reservationSchema.safeParse({
    ...{ id, arrival, departure, room, roomType, source },
    status: read('status', 'unknown_status', (word) => statusOf(word, dialect.statuses)),
    adults: count('adults'),
    children: count('children'),
    total: read('total', 'invalid_number', (text) => readAmount(text, dialect.decimalMark)),
    currency:
      currency && Object.hasOwn(CURRENCY_SIGNS, currency) ? CURRENCY_SIGNS[currency] : currency,
  })
  if (data) return { ...data, id }
  const field = error.issues[0]?.path[0]
  return refuse('invalid_value', field === 'id' ? 'reservationId' : (field as Field))
}

/** Here an empty field clears nothing, since another of the guest's stays may have filled it. */
function readGuest(given: Values): Guest {
  const whole = given.name ? splitName(given.name) : {}
  const { marketing, language } = given
  const agrees =
    marketing && (YES_OR_NO.get(plain(marketing)) ?? refuse('invalid_value', 'marketing'))
  const { data, error } = guestSchema.safeParse({
    id: given.guestId,
    email: given.email?.replace(/^mailto:/i, '') || undefined,
    phone: given.phone || undefined,
    firstName: given.firstName || whole.firstName,
    lastName: [given.lastName, given.secondLastName].join(' ').trim() || whole.lastName,
    language: language ? (LANGUAGE_NAMES.get(plain(language)) ?? language) : undefined,
    consent: agrees ? { marketing: agrees === 'yes' } : undefined,
  })
  if (data) return data
  const field = error.issues[0]?.path[0]
  if (field === 'email') return refuse('invalid_email', field)
  return refuse('invalid_value', field === 'id' ? 'guestId' : (field as Field))
}
