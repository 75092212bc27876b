import { closest, distance } from 'fastest-levenshtein'
import { z } from 'zod'
import { FIELDS, fieldNames, isKnownField, similarField } from '../model/fields.ts'
import type { Journey } from '../model/journey.ts'
import type { Property } from '../model/property.ts'
import { allSteps, isMessage } from '../model/tree.ts'
import type { Condition } from '../model/trigger.ts'
import { EVENT_TYPES } from '../model/values.ts'
import { asNumber } from './conditions.ts'
import { type Finding, finding } from './findings.ts'
import { goesToGuest } from './send.ts'

const WEEK_HOURS = 168

const isDate = (value: unknown): boolean => z.iso.date().safeParse(value).success

const FITS: Record<string, (value: unknown) => boolean> = {
  number: (value) => asNumber(value) !== undefined,
  boolean: (value) => /^(true|false)$/i.test(String(value)),
  date: isDate,
  time: (value) => isDate(value) || z.iso.datetime({ offset: true }).safeParse(value).success,
}

export function checkConditions(
  conditions: Condition[] | undefined,
  at: string,
  property: Property,
): Finding[] {
  return (conditions ?? []).flatMap(({ field: name, op, value }, index) => {
    if (!isKnownField(name, property)) {
      const suggestion = similarField(name, fieldNames(property))
      return finding('unknown_field', `${at}.${index}.field`, { name, suggestion })
    }
    if (op === 'exists' || op === 'notExists') return []
    const field = `${at}.${index}.value`
    const values = [value ?? ''].flat()
    if (values.length === 0 || values.includes('')) return finding('missing_value', field, { name })
    const expected = FIELDS.get(name) ?? 'text'
    const listed = Array.isArray(value) && op !== 'in' && op !== 'notIn'
    const fits = !listed && values.every(FITS[expected] ?? (() => true))
    return fits ? [] : finding('wrong_value', field, { name, expected })
  })
}

export function checkEvent(name: string, field: string): Finding[] {
  if (name === '') return [finding('missing_event', field)]
  const suggestion = closest(name, EVENT_TYPES)
  const mistyped = name !== suggestion && distance(name, suggestion) <= 3
  return mistyped ? [finding('similar_event', field, { name, suggestion })] : []
}

function checkDedupe({ trigger: { event, dedupe }, steps }: Journey): Finding[] {
  const field = 'trigger.dedupe'
  if (!dedupe) return [finding('no_duplicate_rule', field)]
  const { hours } = dedupe
  if (dedupe.mode === 'window' && dedupe.scope === 'journey') {
    const toGuests = allSteps(steps).filter(isMessage).some(goesToGuest)
    return toGuests ? [finding('journey_scope_to_guests', field, { hours })] : []
  }
  const byReservation = dedupe.mode === 'entity' && dedupe.entity === 'reservation'
  const findings: Finding[] = []
  if (event === 'reservation.created' && !byReservation) {
    findings.push(finding('window_on_booking', field, { hours }))
  }
  if (event === 'guest.checked_in' && hours < WEEK_HOURS) {
    findings.push(finding('window_shorter_than_stay', `${field}.hours`, { hours }))
  }
  // A guest can hold two bookings but is on one stay at a time, so here a new id is rarely news.
  if (byReservation && (event === 'guest.checked_in' || event === 'guest.checked_out')) {
    findings.push(finding('entity_resync', field))
  }
  return findings
}

export function checkTrigger(journey: Journey, property: Property): Finding[] {
  const { event, filter } = journey.trigger
  const anyStatus = !filter?.some(({ field }) => field === 'reservation.status')
  return [
    ...checkEvent(event, 'trigger.event'),
    ...checkConditions(filter, 'trigger.filter', property),
    ...checkDedupe(journey),
    ...(event === 'reservation.created' && anyStatus
      ? [finding('unconfirmed_bookings', 'trigger.filter')]
      : []),
  ]
}
