import { decide, type NamedEvent } from '../events/decide.ts'
import { Guestbook, guestIdOf, stayKey } from '../events/guestbook.ts'
import { type Known, readKnown } from '../events/known.ts'
import { recordEvents } from '../events/record.ts'
import { saveNews } from '../events/save.ts'
import type { Recorder } from '../store/transaction.ts'
import { compare, type Difference } from './compare.ts'
import { dateAt } from './dates.ts'
import type { Stay } from './read.ts'

export interface Sighting extends Stay {
  /** When it was true. Older data never overwrites newer. */
  at: number
  eventId: string
  enroll: boolean
  /** It was booked before we could have heard of it, so being new to us does not make it new. */
  bookedLongAgo?: boolean
}

interface Compared extends Difference {
  enroll: boolean
  news: NamedEvent
}

/**
 * Stores reservations, each at most once in a call, and records an event for each that has news.
 * `store` must be inside a transaction.
 */
export async function recordStays(
  store: Recorder,
  tenant: string,
  sightings: Sighting[],
): Promise<(Difference & { enrolled: number })[]> {
  const known = await store.database.call(readKnown, {
    tenant,
    events: [],
    properties: [...new Set(sightings.map(({ property }) => property.id))],
    guests: [...new Set(sightings.flatMap((sighting) => guestIdOf(asEvent(sighting)) ?? []))],
    reservations: sightings.map(({ property, reservation: { id } }) => ({
      property: property.id,
      id,
    })),
  })
  const compared = compareAll(sightings, known)

  // Even what has not changed is saved, with its time, so that an older sighting cannot undo it.
  const silent = compared.flatMap(({ event, news }) => (event ? [] : [news]))
  if (silent.length > 0) {
    const { news } = decide(silent, known, false)
    await store.database.call(saveNews, { ...news, events: [], tenant })
  }
  const enrolled = new Map<string, number>()
  for (const enroll of [false, true]) {
    const events = compared.flatMap((each) =>
      each.event && each.enroll === enroll ? [each.news] : [],
    )
    if (events.length === 0) continue
    for (const { id, outcomes } of await recordEvents(store, tenant, events, { enroll })) {
      enrolled.set(id, outcomes.filter(({ outcome }) => outcome === 'enrolled').length)
    }
  }
  return compared.map(({ change, event, news }) => ({
    change,
    event,
    enrolled: enrolled.get(news.id) ?? 0,
  }))
}

function asEvent({ eventId, at, property, guest, reservation }: Sighting): NamedEvent {
  const hasGuest = Object.values(guest).some((value) => value !== undefined)
  return {
    ...{ id: eventId, type: 'reservation.updated', occurredAt: new Date(at).toISOString() },
    ...{ property: property.id, guest: hasGuest ? guest : undefined, reservation },
  }
}

function compareAll(sightings: Sighting[], known: Known): Compared[] {
  const book = new Guestbook(known)
  const guests = new Map(known.guests.map(({ id, data }) => [id, { ...data, id }]))
  const stays = new Map(known.reservations.map((stay) => [stayKey(stay.property, stay.id), stay]))
  const todays = new Map(
    known.properties.map(({ id, timeZone }) => [id, dateAt(known.now, timeZone)]),
  )
  return sightings.map((sighting) => {
    const { property, reservation, at, enroll, bookedLongAgo } = sighting
    const stored = stays.get(stayKey(property.id, reservation.id))
    const before = stored && {
      reservation: { ...stored.data, id: stored.id },
      guest: guests.get(stored.guest ?? '') ?? null,
    }
    const status = reservation.status ?? (stored ? undefined : 'confirmed')
    const news = asEvent({ ...sighting, reservation: { ...reservation, status } })
    const applied = book.apply(news, at)
    // A sighting that is too old to change the guest still names its own.
    const holder = book.changedStays.get(stayKey(property.id, reservation.id))?.guest
    const guest = holder === applied.guest?.id ? applied.guest : (before?.guest ?? null)
    const after = { reservation: applied.reservation ?? reservation, guest }
    const { change, event: type } = compare(before, after, todays.get(property.id) ?? '')
    const event = type === 'reservation.created' && bookedLongAgo ? 'reservation.updated' : type
    return { change, event, enroll, news: { ...news, type: event ?? news.type } }
  })
}
