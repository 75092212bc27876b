import { hash } from 'node:crypto'
import type { Guest, GuestEvent, Reservation } from '../model/index.ts'
import { IMPLIED_STATUS, isEmailAddress } from '../model/values.ts'
import type { Known, KnownGuest, KnownReservation } from './known.ts'
import { merge } from './merge.ts'

export const stayKey = (property: string, id: string): string => `${property} ${id}`

// Ids reach lists and URLs, where an address must not.
const idFrom = (text: string): string => `g-${hash('sha256', text).slice(0, 24)}`

// A filler such as "n/a" or "000000000" would make one guest of all who have it.
const asAddress = (email?: string | null): string | undefined =>
  email && isEmailAddress(email) ? email : undefined
const asNumber = (phone?: string | null): string | undefined => {
  const digits = phone?.replace(/\D/g, '') ?? ''
  return digits.length >= 7 && !/(\d)\1{6}$/.test(digits) ? (phone as string) : undefined
}

/** The id of an event's guest, unless a stored reservation knows better. */
export function guestIdOf({ guest, property, reservation }: GuestEvent): string | undefined {
  if (!guest) return undefined
  const mark =
    asAddress(guest.email) ||
    asNumber(guest.phone) ||
    (reservation?.id && stayKey(property, reservation.id)) ||
    undefined
  return guest.id ?? (mark && idFrom(mark))
}

export interface Applied {
  guest: (Guest & { id: string }) | null
  /** Without an id it is not stored, and only the trigger sees it. */
  reservation: Reservation | null
  datesChanged: boolean
  /** The stored reservation before the event, and who holds it afterwards. */
  before?: KnownReservation
  holder?: string | null
}

/** The guests and reservations of one batch, as each of its events leaves them. */
export class Guestbook {
  readonly changedGuests = new Map<string, KnownGuest>()
  readonly changedStays = new Map<string, KnownReservation>()
  readonly #guests: Map<string, KnownGuest>
  readonly #stays: Map<string, KnownReservation>

  constructor({ guests, reservations }: Known) {
    this.#guests = new Map(guests.map((guest) => [guest.id, guest]))
    this.#stays = new Map(reservations.map((stay) => [stayKey(stay.property, stay.id), stay]))
  }

  apply(event: GuestEvent, at: number): Applied {
    const { property, reservation: given } = event
    const key = given?.id === undefined ? undefined : stayKey(property, given.id)
    const before = key === undefined ? undefined : this.#stays.get(key)
    const guest = this.#applyGuest(event, before?.guest ?? undefined, at)
    if (key === undefined) return { guest, reservation: given ?? null, datesChanged: false }

    const id = given?.id as string
    const status = given?.status === undefined ? IMPLIED_STATUS.get(event.type) : given.status
    const { data: merged, stamps } = merge<Reservation & { guest?: string | null }>(
      before && { stamps: before.stamps, data: { ...before.data, guest: before.guest } },
      { ...given, status, guest: event.guest && guest?.id },
      at,
      !event.occurredAt,
    )
    const { guest: holder = null, ...data } = merged
    const stay = { property, id, guest: holder, data, stamps }
    this.#stays.set(key, stay)
    this.changedStays.set(key, stay)
    const datesChanged =
      data.arrival !== before?.data.arrival || data.departure !== before?.data.departure
    return { guest, reservation: { ...data, id }, datesChanged, before, holder }
  }

  #applyGuest(event: GuestEvent, holder: string | undefined, at: number): Applied['guest'] {
    const id = this.#identify(event, holder)
    if (id === undefined) return null
    if (event.guest) {
      const guest = { id, ...merge(this.#guests.get(id), event.guest, at, !event.occurredAt) }
      this.#guests.set(id, guest)
      this.changedGuests.set(id, guest)
    }
    return { ...this.#guests.get(id)?.data, id }
  }

  /** With no id it is the reservation's guest, unless the address shows that it is someone else. */
  #identify(event: GuestEvent, holder: string | undefined): string | undefined {
    const email = asAddress(event.guest?.email)
    if (event.guest?.id !== undefined || holder === undefined) return guestIdOf(event)
    const known = asAddress(this.#guests.get(holder)?.data.email)
    return email && known && email !== known ? guestIdOf(event) : holder
  }
}
