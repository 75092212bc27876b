import type { Facts } from '../model/facts.ts'
import type { Trigger } from '../model/trigger.ts'
import { firstUnmet } from './conditions.ts'

export type Admission =
  | { outcome: 'filtered'; reason: 'filter'; field: string }
  | { outcome: 'filtered'; reason: 'missing_guest_id' | 'missing_reservation_id' }
  /** Enrolls, unless this journey enrolled the same key less than `windowMs` ago. */
  | { outcome: 'matched'; dedupe?: { key: string; windowMs: number } }

/** Judges an event of the trigger's type. Keys name no mode or version, so they outlive an edit. */
export function admit({ filter, dedupe }: Trigger, facts: Facts): Admission {
  const unmet = firstUnmet(filter, facts)
  if (unmet) return { outcome: 'filtered', reason: 'filter', field: unmet.field }
  if (!dedupe) return { outcome: 'matched' }
  const windowMs = Math.ceil(dedupe.hours * 3_600_000)
  const entity = dedupe.mode === 'entity' ? dedupe.entity : (dedupe.scope ?? 'guest')
  if (entity === 'journey') return { outcome: 'matched', dedupe: { key: entity, windowMs } }
  const id = facts[entity]?.id
  if (!id) return { outcome: 'filtered', reason: `missing_${entity}_id` }
  return { outcome: 'matched', dedupe: { key: `${entity}:${id}`, windowMs } }
}

const PAST_BOOKING = ['confirmed', 'checked_in', 'checked_out', 'no_show']

/** Whether a booking has just become confirmed whose status `was` had kept it from this trigger. */
export function awaitedConfirmation(
  { event, filter }: Trigger,
  was: string | null | undefined,
  facts: Facts,
): boolean {
  if (event !== 'reservation.created' || facts.reservation?.status !== 'confirmed') return false
  if (!was || PAST_BOOKING.includes(was)) return false
  const onStatus = filter?.filter(({ field }) => field === 'reservation.status')
  return firstUnmet(onStatus, { ...facts, reservation: { status: was } }) !== undefined
}
