import { HAS_WORKER } from '../engine/queue/lanes.ts'
import { NEXT_DUE } from '../engine/worker/tick.ts'
import type { Sql } from '../store/database.ts'

export interface Moment {
  now: number
  /** Something is running, or could be. */
  busy: boolean
  nextDueAt: number | null
}

/** The engine reads all time from one function, so replacing it moves time for everything. */
export async function installClock(sql: Sql): Promise<void> {
  await sql.rows(`
    CREATE TABLE certeza.test_clock AS SELECT interval '0' AS ahead;
    CREATE OR REPLACE FUNCTION certeza.now() RETURNS timestamptz LANGUAGE sql STABLE
      RETURN date_trunc('milliseconds', statement_timestamp()) + (SELECT ahead FROM certeza.test_clock)`)
}

export async function moveClockTo(sql: Sql, at: number): Promise<void> {
  await sql.rows(
    `WITH jump AS (SELECT greatest($1 - certeza.ms(certeza.now()), 0) * interval '1 millisecond' AS length),
     workers AS (UPDATE certeza.workers SET expires_at = expires_at + length FROM jump)
     UPDATE certeza.test_clock SET ahead = ahead + length FROM jump`,
    [at],
  )
}

export async function readMoment(sql: Sql): Promise<Moment> {
  const [moment] = await sql.rows<Moment>(
    `SELECT certeza.ms(certeza.now()) AS now, certeza.ms(${NEXT_DUE("'-infinity'")}) AS "nextDueAt",
       EXISTS (SELECT FROM certeza.queue q
               WHERE state = 'running' OR state IN ('ready', 'suspect') AND paused IS NULL AND ${HAS_WORKER})
       OR EXISTS (SELECT FROM certeza.capacity_tickets WHERE state = 'inside' AND expires_at > certeza.now()) AS busy`,
  )
  return moment as Moment
}

/** What the passing of a lease does after a crash. */
export async function expireLeases(sql: Sql): Promise<void> {
  await sql.rows(`
    UPDATE certeza.queue SET due_at = certeza.now() WHERE state = 'running';
    UPDATE certeza.capacity_tickets SET expires_at = certeza.now() WHERE state = 'inside';
    UPDATE certeza.capacities SET due_at = certeza.now()`)
}
