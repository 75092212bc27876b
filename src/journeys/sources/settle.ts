import type { StepContext } from '../../index.ts'
import type { Host } from '../../server/module.ts'
import type { Sql } from '../../store/database.ts'
import { propertyFinder, readProperties } from '../stays/places.ts'
import { type Dialect, readStayLeniently } from '../stays/read.ts'
import { recordStays } from '../stays/record.ts'
import { taught } from '../stays/words.ts'
import { lockTenant } from '../store/lock.ts'
import { inTransaction } from '../store/transaction.ts'
import { FetchFailed, fetchReservation } from './fetch.ts'
import { type Picked, pick, timeOf } from './notices.ts'
import type { Delivery } from './schemas.ts'
import { findSources, type StoredSource } from './store.ts'

/** One reservation of one source, with the property's id as the hotel system has it. */
export interface Subject {
  source: string
  reservation: string
  property: string | null
}

type Ending = Pick<Delivery, 'status'> &
  Partial<Pick<Delivery, 'reason' | 'detail' | 'event' | 'enrolled'>>

export const ATTEMPTS = 40
// Enough for a token that was revoked, or a reservation that is not yet readable.
const ATTEMPTS_IF_REFUSED = 4

const PENDING = `status = 'pending' AND source = $1 AND reservation = $2 AND property IS NOT DISTINCT FROM $3`
const valuesOf = ({ source, reservation, property }: Subject): unknown[] => [
  source,
  reservation,
  property,
]

/** Deals with every delivery that waits for this reservation. One fetch answers them all. */
export async function settle(host: Host, subject: Subject, step: StepContext): Promise<void> {
  const { database } = host
  const [source] = await findSources(database, 'uid = $1', [subject.source])
  const pending = await database.read<{
    id: string
    payload: string | null
    at: number
    now: number
  }>(
    `SELECT id, payload, certeza.ms(received_at)::float8 AS at, certeza.ms(certeza.now())::float8 AS now
     FROM certeza.source_deliveries WHERE ${PENDING} ORDER BY id`,
    valuesOf(subject),
  )
  if (!source) return
  const { settings } = source
  const dialect: Dialect = {
    propertyOf: propertyFinder(await readProperties(database, source.tenant), settings),
    ...{ statuses: taught(settings.statuses), dateOrder: settings.dateOrder, decimalMark: '.' },
  }
  const work = { host, source, subject, dialect }
  for (const { id, payload, at } of pending) {
    if (payload) await apply(work, [id], JSON.parse(host.secrets.unseal(payload)), at)
  }
  const thin = pending.filter(({ payload }) => !payload)
  const ids = thin.map(({ id }) => id)
  if (!thin[0]) return
  // A guest of a hotel that is not ours is not even fetched.
  if (subject.property && !dialect.propertyOf(subject.property)) {
    return end(database, subject, ids, { status: 'failed', reason: 'unknown_property' })
  }
  try {
    const wanted = { id: subject.reservation, property: subject.property }
    const fetched = await fetchReservation(host, source, wanted, step.abortSignal)
    await apply(work, ids, pick(fetched, settings.fields), thin[0].now)
  } catch (error) {
    if (!(error instanceof FetchFailed)) throw error
    const { reason, detail, mayPass } = error
    const again =
      mayPass && step.attempt < (reason === 'unreachable' ? ATTEMPTS : ATTEMPTS_IF_REFUSED)
    await end(database, subject, ids, { status: again ? 'pending' : 'failed', reason, detail })
    if (again) throw error
  }
}

async function apply(
  work: { host: Host; source: StoredSource; subject: Subject; dialect: Dialect },
  [first = '', ...others]: string[],
  { bookedAt, modifiedAt, ...picked }: Picked,
  seenAt: number,
): Promise<void> {
  const { host, source, subject, dialect } = work
  const { tenant, settings } = source
  // Without dates it is some other reply. Without a status, it must not pass for a confirmation.
  const needed = { arrival: '', departure: '', ...(settings.fields.status && { status: '' }) }
  const property = picked.property || subject.property || undefined
  const values = { ...needed, ...picked, reservationId: subject.reservation }
  const stay = readStayLeniently(property ? { ...values, property } : values, dialect)
  if ('code' in stay) {
    const detail = stay.code === 'unknown_property' ? property : stay.field
    return end(host.database, subject, [first, ...others], {
      status: 'failed',
      reason: stay.code,
      detail,
    })
  }
  await inTransaction(host, tenant, async (store) => {
    await lockTenant(store.database, tenant)
    const waiting = await store.database.rows(
      `SELECT FROM certeza.source_deliveries WHERE ${PENDING} AND id = $4 FOR UPDATE`,
      [...valuesOf(subject), first],
    )
    if (waiting.length === 0) return
    const at = Math.min(timeOf(modifiedAt) ?? seenAt, seenAt)
    const bookedLongAgo = (timeOf(bookedAt) ?? Infinity) < source.createdAt.getTime()
    const news = { ...stay, at, bookedLongAgo, enroll: true, eventId: `source:${first}` }
    for (const { change, event, enrolled } of await recordStays(store, tenant, [news])) {
      await end(store.database, subject, [first], { status: change, event, enrolled })
    }
    await end(store.database, subject, others, { status: 'unchanged' })
  })
}

/** With null for `ids`, all that wait. */
export async function end(
  sql: Sql,
  subject: Subject,
  ids: string[] | null,
  { status, reason = null, detail = null, event = null, enrolled = 0 }: Ending,
): Promise<void> {
  await sql.rows(
    `UPDATE certeza.source_deliveries SET status = $5, reason = $6, detail = $7, event = $8, enrolled = $9,
       attempts = attempts + 1, payload = NULL
     WHERE ${PENDING} AND ($4::uuid[] IS NULL OR id = ANY ($4))`,
    [...valuesOf(subject), ids, status, reason, detail, event, enrolled],
  )
}
