import type { Encoded } from '../../core/codec.ts'
import { newId } from '../../core/ids.ts'
import type { Sql } from '../../store/database.ts'
import { runLane } from '../queue/lanes.ts'
import { type NewRun, startRuns } from '../runs/start.ts'
import { type MISSED, type OVERLAP, ticksOf, ticksToFire } from './ticks.ts'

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

/** Starts the runs that are due and moves their schedules on, in one commit: a tick fires once. */
export async function fireSchedules(sql: Sql): Promise<void> {
  const due = await sql.rows<Due>(
    `SELECT tenant, name, workflow, version, input, cron, time_zone AS "timeZone", missed, overlap, next_at AS "nextAt",
            certeza.now() AS now, (SELECT true FROM certeza.queue WHERE id = last_run_id) IS TRUE AS "lastIsLive"
     FROM certeza.schedules WHERE next_at <= certeza.now() ORDER BY next_at LIMIT ${MOST_PER_TRANSACTION} FOR UPDATE SKIP LOCKED`,
  )
  for (const schedule of due) {
    const { tenant, name, cron, timeZone, missed, overlap, now } = schedule
    const { fire, nextAt } = ticksToFire(
      await ticksOf(cron, timeZone),
      missed,
      schedule.nextAt,
      now,
    )
    const runs =
      overlap === 'skip' && schedule.lastIsLive ? [] : fire.map((tick) => runAt(schedule, tick))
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
  if (due.length > 0) await sql.hint('wake')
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
