import type { Encoded } from '../../core/codec.ts'
import { CertezaError, toError } from '../../core/errors.ts'
import { newId } from '../../core/ids.ts'
import type { Sql } from '../../store/database.ts'
import { isContention } from '../../store/faults.ts'
import { runLane } from '../queue/lanes.ts'
import { type NewRun, startRuns } from '../runs/start.ts'
import { type DueTicks, type MISSED, type OVERLAP, ticksOf, ticksToFire } from './ticks.ts'

interface Due {
  tenant: string
  name: string
  workflow: string
  version: number
  input: Encoded
  cron: string
  timeZone: string
  missed: (typeof MISSED)[number]
  overlap: (typeof OVERLAP)[number]
  nextAt: Date
  now: Date
  lastIsLive: boolean
}

const MOST_PER_TRANSACTION = 50

/** SQL: whether the last tick's run, or a rerun that descends from it, has not ended. */
const LAST_IS_LIVE = `EXISTS (
  WITH RECURSIVE reruns (id) AS (
    SELECT last_run_id
    UNION ALL SELECT (SELECT id FROM certeza.runs WHERE rerun_of = reruns.id) FROM reruns WHERE id IS NOT NULL)
  SELECT FROM reruns WHERE (SELECT true FROM certeza.queue WHERE id = reruns.id))`

/**
 * Starts the runs that are due and moves their schedules on, in one commit: a tick fires once.
 * Gives how many moved on. One that cannot fire is left behind, and holds up no other.
 */
export async function fireSchedules(sql: Sql, onError: (error: unknown) => void): Promise<number> {
  await sql.rows(`SET LOCAL lock_timeout = '50ms'`)
  const due = await sql.rows<Due>(
    `SELECT tenant, name, workflow, version, input, cron, time_zone AS "timeZone", missed, overlap, next_at AS "nextAt",
            certeza.now() AS now, ${LAST_IS_LIVE} AS "lastIsLive"
     FROM certeza.schedules WHERE next_at <= certeza.now() ORDER BY next_at LIMIT ${MOST_PER_TRANSACTION} FOR UPDATE SKIP LOCKED`,
  )
  let moved = 0
  for (const schedule of due) {
    const ticks = await dueTicks(schedule).catch(toError)
    if (ticks instanceof Error) onError(await suspend(sql, schedule, ticks))
    else if (!(await fireUnlessHeld(sql, schedule, ticks))) continue
    moved++
  }
  if (moved > 0) await sql.hint('wake')
  return moved
}

async function dueTicks({ cron, timeZone, missed, nextAt, now }: Due): Promise<DueTicks> {
  return ticksToFire(await ticksOf(cron, timeZone), missed, nextAt, now)
}

/** For times that this process cannot read, such as a zone that is newer than its Node. */
async function suspend(sql: Sql, { tenant, name }: Due, cause: Error): Promise<Error> {
  await sql.rows(
    'UPDATE certeza.schedules SET paused = true, next_at = NULL WHERE tenant = $1 AND name = $2',
    [tenant, name],
  )
  return new CertezaError(
    'invalid_option',
    `Schedule "${name}" of tenant "${tenant}" was paused, since its ${cause.message} Then resume it.`,
    { cause },
  )
}

/** False if someone's open transaction holds its key. It stays due, and is tried again. */
async function fireUnlessHeld(sql: Sql, schedule: Due, ticks: DueTicks): Promise<boolean> {
  await sql.rows('SAVEPOINT schedule')
  try {
    await fireOne(sql, schedule, ticks)
    return true
  } catch (error) {
    if (!isContention(error)) throw error
    await sql.rows('ROLLBACK TO schedule')
    return false
  }
}

async function fireOne(sql: Sql, schedule: Due, { fire, nextAt }: DueTicks): Promise<void> {
  const { tenant, name, overlap, lastIsLive } = schedule
  const runs = overlap === 'skip' && lastIsLive ? [] : fire.map((tick) => runAt(schedule, tick))
  const absorbed = await sql.call(startRuns, runs)
  const last = runs.at(-1)
  await sql.rows(
    `UPDATE certeza.schedules SET next_at = $3, last_at = coalesce($4, last_at),
       last_run_id = coalesce($5, last_run_id), last_skipped_at = coalesce($6, last_skipped_at)
     WHERE tenant = $1 AND name = $2`,
    last
      ? [tenant, name, nextAt, fire.at(-1), absorbed[last.id]?.id ?? last.id, null]
      : [tenant, name, nextAt, null, null, fire.at(-1) ?? schedule.nextAt],
  )
}

function runAt({ tenant, name, workflow, version, input, overlap }: Due, tick: Date): NewRun {
  const run = {
    id: newId(),
    tenant,
    workflow,
    version,
    lane: runLane(workflow, version),
    input,
    priority: 0,
  }
  return overlap === 'coalesce'
    ? { ...run, rule: 'coalesce', key: name }
    : { ...run, rule: 'key', key: `${name} ${tick.toISOString()}` }
}
