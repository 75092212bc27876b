import { isDeepStrictEqual } from 'node:util'
import type { Guest, Reservation } from '../model/index.ts'
import type { EVENT_TYPES } from '../model/values.ts'
import { addDays } from './dates.ts'

export type EventType = (typeof EVENT_TYPES)[number]

export interface Snapshot {
  reservation: Reservation
  guest: Guest | null
}

export interface Difference {
  change: 'created' | 'updated' | 'unchanged'
  /** Null where the change is stored, but is no news to anyone. */
  event: EventType | null
}

/** So that a weekly file still tells of every check-out. */
const RECENT_DAYS = 7

/** What has happened to a reservation. `today` is the date at its property. */
export function compare(before: Snapshot | undefined, after: Snapshot, today: string): Difference {
  if (!before) return { change: 'created', event: firstNews(after.reservation, today) }
  if (isDeepStrictEqual(before, after)) return { change: 'unchanged', event: null }
  return { change: 'updated', event: laterNews(before, after, today) }
}

/** Only where it stands now: a guest who is in the room is not sent a confirmation. */
function firstNews(stay: Reservation, today: string): EventType | null {
  const { status, arrival, departure } = stay
  if (status === 'cancelled' || status === 'no_show') return null
  if (status === 'checked_in' || status === 'checked_out') return movement(stay, today)
  // A room that is booked after midnight is for the night before.
  const begun = (arrival ?? today) < addDays(today, -1) || (departure ?? today) < today
  return begun ? null : 'reservation.created'
}

function laterNews(before: Snapshot, after: Snapshot, today: string): EventType | null {
  const { status, departure } = after.reservation
  const isOver = (date?: string | null): boolean => (date ?? today) < addDays(today, -RECENT_DAYS)
  if (isOver(departure) && isOver(before.reservation.departure)) return null
  const was = before.reservation.status
  if (status !== was) {
    if (status === 'cancelled') return 'reservation.cancelled'
    const reopened = was === 'checked_out' && status === 'checked_in'
    if (!reopened && (status === 'checked_in' || status === 'checked_out')) {
      return movement(after.reservation, today) ?? 'reservation.updated'
    }
  }
  // A guest's name may be spelled anew in each of their stays, and that is no change to this one.
  const same =
    isDeepStrictEqual(before.reservation, after.reservation) &&
    before.guest?.id === after.guest?.id &&
    Boolean(before.guest?.email) === Boolean(after.guest?.email)
  return same ? null : 'reservation.updated'
}

function movement({ status, departure }: Reservation, today: string): EventType | null {
  const last = departure ?? today
  if (status === 'checked_in') return last >= today ? 'guest.checked_in' : null
  return last >= addDays(today, -RECENT_DAYS) ? 'guest.checked_out' : null
}
