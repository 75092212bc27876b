import { newId } from '../../core/ids.ts'
import type { Facts, GuestEvent } from '../model/index.ts'
import { admit, awaitedConfirmation } from '../rules/index.ts'
import type { Outcome, Recorded } from '../schemas/events.ts'
import { unknownIn } from '../store/problems.ts'
import { Guestbook } from './guestbook.ts'
import type { Known, KnownEnrollment, LiveJourney } from './known.ts'
import { searchable } from './merge.ts'
import { Roll } from './roll.ts'
import type { NewEvent, News } from './save.ts'

export type NamedEvent = GuestEvent & { id: string }

export interface Decided {
  items: Recorded[]
  news: Omit<News, 'tenant'>
  /** Enrollments under way that these events concern. */
  runsToWake: string[]
}

/** A repeat changes nothing, and is answered with what absorbed it. */
function asRepeated(outcome: Outcome): Outcome {
  if (outcome.enrollment === null) return outcome
  return { ...outcome, outcome: 'duplicate', reason: 'repeated_event' }
}

/** Takes the events in order, each seeing what those before it have done. */
export function decide(events: NamedEvent[], known: Known, enroll: boolean): Decided {
  const { now } = known
  const book = new Guestbook(known)
  const roll = new Roll(known.enrollments)
  const properties = new Map(known.properties.map((property) => [property.id, property]))
  const seen = new Map(known.seen.map(({ id, outcomes }) => [id, outcomes]))
  const journeys = enroll ? known.journeys : []
  const news: Decided['news'] = {
    ...{ now, events: [], outcomes: [], enrollments: [] },
    ...{ guests: [], reservations: [], handedOver: {} },
  }
  const runsToWake = new Set<string>()
  const made = new Set<KnownEnrollment>()
  const isOpen = (each: KnownEnrollment): boolean => each.runId !== null || made.has(each)

  function meet(journey: LiveJourney, event: NewEvent, facts: Facts): Outcome {
    const blank = { journey: journey.id, reason: null, detail: null, enrollment: null }
    const admission = admit(journey.trigger, facts)
    if (admission.outcome === 'filtered') {
      const detail = admission.reason === 'filter' ? admission.field : null
      return { ...blank, outcome: 'filtered', reason: admission.reason, detail }
    }
    if (journey.paused) return { ...blank, outcome: 'paused', reason: 'paused' }
    const { dedupe } = admission
    const last = dedupe && roll.latest(journey.id, dedupe.key)
    if (last && last.createdAt > now - dedupe.windowMs) {
      const reason = `same_${dedupe.key.split(':')[0]}` as Outcome['reason']
      return { ...blank, outcome: 'duplicate', reason, enrollment: last.id }
    }
    const { property, guest, reservation } = event
    const enrollment = {
      ...{ id: newId(), journey: journey.id, version: journey.version, event: event.id },
      ...{ property, guest, reservation, createdAt: now, runId: null },
      listens: journey.listens.length > 0 ? journey.listens : null,
    }
    roll.add(enrollment)
    made.add(enrollment)
    news.enrollments.push(enrollment)
    return { ...blank, outcome: 'enrolled', enrollment: enrollment.id }
  }

  const items = events.map((given, index): Recorded => {
    const { id, type, data } = given
    const earlier = seen.get(id)
    if (earlier) return { id, repeated: true, outcomes: earlier.map(asRepeated) }
    const property = properties.get(given.property)
    if (!property) {
      throw unknownIn(
        events.length > 1 ? `${index}.property` : 'property',
        'property',
        given.property,
      )
    }
    const occurredAt = given.occurredAt ? Date.parse(given.occurredAt) : now
    const { guest, reservation, datesChanged, before, holder } = book.apply(given, occurredAt)
    if (before && holder && holder !== before.guest) {
      // A companion who checks in takes nothing from whoever booked.
      const from = type.startsWith('reservation.') ? before.guest : null
      for (const moved of roll.handOver({ ...before, guest: holder }, from, isOpen)) {
        news.handedOver[moved.id] = holder
      }
    }
    const event: NewEvent = {
      ...{ id, type, property: property.id, data, occurredAt, silent: !enroll },
      ...{ guest: guest?.id ?? null, reservation: reservation?.id ?? null },
    }
    for (const runId of roll.concerned(event, datesChanged)) runsToWake.add(runId)
    const cause = { id, type, data, occurredAt: new Date(occurredAt).toISOString() }
    const facts = { property, guest, reservation, event: cause }
    const triggers = ({ id, trigger }: LiveJourney): boolean =>
      trigger.event === type ||
      (awaitedConfirmation(trigger, before?.data.status, facts) &&
        !roll.latest(id, `reservation:${event.reservation}`))
    const outcomes = journeys
      .filter((journey) => journey.property === property.id && triggers(journey))
      .map((journey) => meet(journey, event, facts))
    seen.set(id, outcomes)
    news.events.push(event)
    news.outcomes.push(...outcomes.map((outcome) => ({ ...outcome, event: id })))
    return { id, repeated: false, outcomes }
  })

  news.reservations = [...book.changedStays.values()]
  news.guests = [...book.changedGuests.values()].map((guest) => {
    const { firstName, lastName, email, phone } = guest.data
    const words = [firstName, lastName, email, phone, guest.id].filter(Boolean)
    return { ...guest, search: searchable(words.join(' ')) }
  })
  return { items, news, runsToWake: [...runsToWake] }
}
