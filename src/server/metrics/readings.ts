import { WAITING } from '../../engine/capacity/order.ts'
import { DOUBTS, type EffectStats, effectStats } from '../../engine/effects/stats.ts'
import { OPEN_TASKS, type RunGauges, runGauges } from '../../engine/tallies/gauges.ts'
import type { Database } from '../../store/database.ts'
import { matches } from '../../store/newest.ts'
import { routine } from '../../store/routine.ts'

interface Waits {
  lines: { name: string; slots: number | null; inUse: number; waiting: number }[]
  needingPerson: { name: string; count: number }[]
  openTasks: number
  workers: number
}

export interface Readings extends Waits {
  runs: RunGauges[]
  effects: EffectStats[]
}

const readWaits = routine<{ tenant?: string }, Waits>(
  'metric_waits',
  `BEGIN RETURN jsonb_build_object(
     'lines', (
       SELECT coalesce(jsonb_agg(line ORDER BY name), '[]') FROM (
         SELECT name, slots,
           (SELECT count(*) FROM certeza.capacity_tickets
            WHERE capacity = c.name AND expires_at > certeza.now() AND ${matches('tenant', 'tenant')}) AS "inUse",
           (SELECT count(*) FROM ${WAITING('c.name')} AND ${matches('tenant', 't.tenant')}) AS waiting
         FROM certeza.capacities c) line
       WHERE NOT p ? 'tenant' OR "inUse" + waiting > 0),
     'needingPerson', (
       SELECT coalesce(jsonb_agg(named), '[]')
       FROM (SELECT name, sum(needs_person) AS count FROM ${DOUBTS} d GROUP BY name) named),
     'openTasks', ${OPEN_TASKS},
     'workers', (SELECT count(*) FROM certeza.workers WHERE expires_at > certeza.now()));
   END`,
)

/** Of one tenant, or of all. One after another, so that a scrape takes one connection. */
export async function takeReadings(database: Database, tenant?: string): Promise<Readings> {
  return {
    runs: await runGauges(database, tenant),
    effects: await effectStats(database, tenant, {}),
    ...(await database.patiently(() => database.call(readWaits, { tenant }))),
  }
}
