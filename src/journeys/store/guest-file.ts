import type { z } from 'zod'
import type { Rich, Store } from '../../server/route.ts'
import { Conditions } from '../../store/page.ts'
import { outcomesOf } from '../events/known.ts'
import { wake } from '../run/wake.ts'
import type { StoredEvent } from '../schemas/events.ts'
import type { GuestFile } from '../schemas/guests.ts'
import { followLedger } from './doubts.ts'
import { endEnrollments, findEnrollments } from './enrollments.ts'
import { findGuests, findReservations } from './guests.ts'
import { lockTenant } from './lock.ts'
import { noSuch } from './problems.ts'

export const EVENT_COLUMNS = `v.type, v.property, v.guest, v.reservation, v.occurred_at AS "occurredAt", v.received_at AS "receivedAt"`

/** `limit` bounds each of its lists. */
export async function readGuestFile(
  store: Store,
  tenant: string,
  id: string,
  limit: number | 'ALL',
): Promise<Rich<z.output<typeof GuestFile>>> {
  const { database } = store
  const where = (column: string): Conditions =>
    new Conditions().add('tenant = ?', tenant).add(`${column} = ?`, id)
  const [guest] = await findGuests(database, where('id'), 1)
  if (!guest) throw noSuch('guest', id)
  await followLedger(store, tenant, { guest: id })
  const enrollments = await findEnrollments(database, where('guest'), limit)
  const events = await database.rows<Rich<z.output<typeof StoredEvent>>>(
    `SELECT id, ${EVENT_COLUMNS}, data, silent, ${outcomesOf('v.tenant', 'v.id')} AS outcomes
     FROM certeza.guest_events v WHERE guest = $2 AND tenant = $1 ORDER BY v.seq DESC LIMIT ${limit}`,
    [tenant, id],
  )
  const timeline = [
    ...enrollments.flatMap(({ id: enrollment, journey, steps }) =>
      steps.toReversed().map((visit) => ({
        kind: 'step' as const,
        at: visit.endedAt ?? visit.enteredAt,
        journey,
        enrollment,
        visit,
      })),
    ),
    ...events.map((event) => ({ kind: 'event' as const, at: event.receivedAt, event })),
  ].sort((a, b) => +new Date(b.at) - +new Date(a.at))
  const reservations = await findReservations(database, where('guest'), limit)
  return { ...guest, reservations, enrollments, timeline }
}

/** Enrollments stay, naming nobody, for the counts. So do events' ids, so that a repeat is still ignored. */
export async function eraseGuest(
  { client, database }: Store,
  tenant: string,
  id: string,
  by: string,
): Promise<void> {
  await lockTenant(database, tenant)
  const values = [tenant, id]
  const erased = await database.rows(
    'DELETE FROM certeza.guests WHERE tenant = $1 AND id = $2 RETURNING true',
    values,
  )
  if (erased.length === 0) throw noSuch('guest', id)
  // What came for a reservation before its guest was known is theirs too.
  for (const table of ['enrollments', 'guest_events']) {
    await database.rows(
      `UPDATE certeza.${table} t SET guest = $2 FROM certeza.reservations r
       WHERE r.guest = $2 AND r.tenant = $1 AND t.reservation = r.id AND t.tenant = $1 AND t.property = r.property AND t.guest IS NULL`,
      values,
    )
  }
  const theirs = new Conditions().add('tenant = ?', tenant).add('guest = ?', id)
  const runs = await endEnrollments(
    database,
    theirs,
    { status: 'exited', reason: 'guest_erased' },
    { by },
  )
  for (const change of [
    `UPDATE certeza.enrollments SET guest = NULL, reservation = NULL, reason = 'guest_erased', revision = revision + 1,
       actions = (SELECT coalesce(jsonb_agg(action - 'note'), '[]') FROM jsonb_array_elements(actions) action)`,
    'UPDATE certeza.guest_events SET guest = NULL, reservation = NULL, data = NULL',
    'DELETE FROM certeza.reservations',
  ]) {
    await database.rows(`${change} WHERE tenant = $1 AND guest = $2`, values)
  }
  await wake(client, runs)
}
