import { HAS_WORKER } from '../engine/queue/lanes.ts'
import { NEXT_DUE } from '../engine/worker/tick.ts'
import type { Database, Sql } from '../store/database.ts'

export interface Moment {
  now: number
  /** Something is running, or could be. */
  busy: boolean
  nextDueAt: number | null
  /** Something falls due other than a schedule, which always has a next tick. */
  timers: boolean
}

const DUE_AT = `certeza.ms(${NEXT_DUE("'-infinity'")})`

const BUSY = `(
  EXISTS (SELECT FROM certeza.queue q
          WHERE state = 'running' OR state IN ('ready', 'suspect') AND paused IS NULL AND ${HAS_WORKER})
  OR EXISTS (SELECT FROM certeza.capacity_tickets WHERE state = 'inside' AND expires_at > certeza.now()))`

/** The engine reads all time from one function, so replacing it moves time for everything. */
export async function installClock(sql: Sql, startAt: number | undefined): Promise<void> {
  await sql.rows(`
    CREATE TABLE certeza.test_clock AS
      SELECT coalesce(${startAt ?? 'NULL'} - certeza.ms(certeza.now()), 0) * interval '1 millisecond' AS ahead;
    CREATE OR REPLACE FUNCTION certeza.now() RETURNS timestamptz LANGUAGE sql STABLE
      RETURN date_trunc('milliseconds', statement_timestamp()) + (SELECT ahead FROM certeza.test_clock)`)
}

/** A worker's own record of its presence lapses at every jump, so a copy of it is made to last. */
export async function keepWorkerPresent(sql: Sql): Promise<void> {
  await sql.rows(
    `INSERT INTO certeza.workers (id, lanes, host, concurrency, started_at, expires_at)
     SELECT gen_random_uuid(), lanes, host, concurrency, started_at, '20000-01-01' FROM certeza.workers`,
  )
}

/** A server adds workflows after that copy was made, and the clock must wait for those too. */
export async function keepLanesPresent(sql: Sql, lanes: readonly string[]): Promise<void> {
  await sql.rows(`UPDATE certeza.workers SET lanes = $1 WHERE expires_at = '20000-01-01'`, [lanes])
}

/** Never past something that falls due, nor while work is under way, whose leases would lapse. */
export async function moveClockTowards(sql: Sql, at: number): Promise<void> {
  await sql.rows(
    `UPDATE certeza.test_clock
     SET ahead = greatest(ahead, (least($1, ${DUE_AT}) - certeza.ms(date_trunc('milliseconds', statement_timestamp())))
                                 * interval '1 millisecond')
     WHERE NOT ${BUSY}`,
    [at],
  )
}

export async function readMoment(sql: Sql): Promise<Moment> {
  const [moment] = await sql.rows<Moment>(
    `SELECT certeza.ms(certeza.now()) AS now, ${DUE_AT} AS "nextDueAt", ${BUSY} AS busy,
       EXISTS (SELECT FROM certeza.queue WHERE state IN ('scheduled', 'waiting') AND due_at IS NOT NULL)
       OR EXISTS (SELECT FROM certeza.capacities WHERE due_at IS NOT NULL) AS timers`,
  )
  return moment as Moment
}

/** The steps whose code is running, and the effects that are being sent or looked up. */
export async function stepsInFlight(sql: Sql): Promise<string[]> {
  const rows = await sql.rows<{ step: string }>(
    `SELECT flight->>'step' AS step FROM certeza.queue, jsonb_array_elements(activity->'steps') flight
     WHERE state = 'running'
     UNION SELECT step FROM certeza.queue q JOIN certeza.effects USING (id) WHERE q.state = 'running'
     ORDER BY 1 LIMIT 10`,
  )
  return rows.map(({ step }) => step)
}

/** What the passing of a lease does after a crash. The fence stops writes that were on their way. */
export async function expireLeases(database: Database): Promise<void> {
  const statements = [
    `UPDATE certeza.queue SET due_at = certeza.now(), fence = fence + 1 WHERE state = 'running'`,
    `UPDATE certeza.capacity_tickets SET expires_at = certeza.now() WHERE state = 'inside'`,
    'UPDATE certeza.capacities SET due_at = certeza.now()',
  ]
  for (const statement of statements) await database.patiently(() => database.rows(statement))
}
