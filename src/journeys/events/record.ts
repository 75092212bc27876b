import { newId } from '../../core/ids.ts'
import type { GuestEvent } from '../model/index.ts'
import { startEnrollment, wake } from '../run/wake.ts'
import type { Recorded } from '../schemas/events.ts'
import type { Recorder } from '../store/transaction.ts'
import { decide, type NamedEvent } from './decide.ts'
import { guestIdOf, stayKey } from './guestbook.ts'
import { readKnown } from './known.ts'
import { saveNews } from './save.ts'

export const MOST_EVENTS = 1000

export const named = (event: GuestEvent): NamedEvent => ({ ...event, id: event.id ?? newId() })

const distinct = (values: (string | undefined)[]): string[] => [
  ...new Set(values.filter((value) => value !== undefined)),
]

/**
 * Records events that `eventSchema` has read, about `MOST_EVENTS` at a time, and enrolls for them.
 * `store` must be inside a transaction: a route's own, or `inTransaction`'s. An unknown property
 * refuses them all.
 */
export async function recordEvents(
  { client, database }: Recorder,
  tenant: string,
  given: readonly GuestEvent[],
  { enroll = true }: { enroll?: boolean } = {},
): Promise<Recorded[]> {
  const events = given.map(named)
  const stays = new Map(
    events.flatMap(({ property, reservation: { id } = {} }) =>
      id === undefined ? [] : [[stayKey(property, id), { property, id }] as const],
    ),
  )
  const known = await database.call(readKnown, {
    tenant,
    events: distinct(events.map(({ id }) => id)),
    properties: distinct(events.map(({ property }) => property)),
    guests: distinct(events.map(guestIdOf)),
    reservations: [...stays.values()],
  })
  const { items, news, runsToWake } = decide(events, known, enroll)
  if (news.events.length === 0) return items
  await Promise.all(
    news.enrollments.map(async (enrollment) => {
      enrollment.runId = await startEnrollment(client, enrollment.id)
    }),
  )
  await database.call(saveNews, { ...news, tenant })
  await wake(client, runsToWake)
  return items
}
