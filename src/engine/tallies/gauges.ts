import type { Database } from '../../store/database.ts'
import { routine } from '../../store/routine.ts'
import { DOUBTS, type EffectStats, readEffectStats } from '../effects/stats.ts'
import { HAS_WORKER } from '../queue/lanes.ts'
import { OVERDUE_TASKS } from '../tasks/listing.ts'
import { CATCH_UP } from './fold.ts'
import { series, sumOf, totals } from './read.ts'

/** One tenant's runs of one workflow. */
export interface RunGauges {
  tenant: string
  workflow: string
  /** Queued, and waiting only for a worker's slot. */
  backlog: number
  /** How long the oldest of those has been ready. */
  backlogAgeMs: number | null
  /** Queued for a later time, or behind the coalesced run that they follow. */
  scheduled: number
  running: number
  waiting: number
  paused: number
  /** Of the runs that have not ended, those whose version no live worker has. */
  withoutWorker: number
  /** These four count from the beginning. Retention does not lower them. */
  started: number
  completed: number
  failed: number
  cancelled: number
}

const sums = (...measures: string[]): string =>
  measures.map((measure) => `${sumOf(measure)} AS ${measure}`).join(', ')

const RUNS = `(
  SELECT tenant, workflow, ${sumOf('queued')} AS scheduled, ${sumOf('without_worker')} AS "withoutWorker",
    ${sums('backlog', 'running', 'waiting', 'paused', 'started', 'completed', 'failed', 'cancelled')},
    CASE WHEN ${sumOf('backlog')} > 0 THEN greatest(0, certeza.ms(certeza.now()) - certeza.ms((
      SELECT due_at FROM certeza.queue q
      WHERE q.workflow = facts.workflow AND q.tenant = facts.tenant AND state IN ('ready', 'suspect') AND paused IS NULL
      ORDER BY due_at LIMIT 1))) END AS "backlogAgeMs"
  FROM (
    SELECT tenant, name AS workflow, measure, amount FROM ${totals('run')} t
    UNION ALL
    SELECT tenant, substring(lane FROM '^run:(.*)@'), counted, amount
    FROM (SELECT tenant, name AS lane, measure, sum(amount)::bigint AS amount FROM ${totals('queue')} t
          GROUP BY 1, 2, 3 HAVING sum(amount) <> 0) q,
      unnest(ARRAY[measure, CASE WHEN NOT ${HAS_WORKER} THEN 'without_worker' END]) counted) facts
  GROUP BY tenant, workflow)`

const ALL_RUNS = `(SELECT coalesce(jsonb_agg(r ORDER BY tenant, workflow), '[]') FROM ${RUNS} r)`

const readRunGauges = routine<{ tenant?: string }, RunGauges[]>(
  'run_gauges',
  `BEGIN ${CATCH_UP}; RETURN ${ALL_RUNS}; END`,
)

/** Exact, for one tenant or all, at a cost that follows the workflows and not the runs. */
export function runGauges(database: Database, tenant?: string): Promise<RunGauges[]> {
  return database.patiently(() => database.call(readRunGauges, { tenant }))
}

export interface Chart {
  /** The span of the tallies to read, of which `bucketMs` is a multiple. */
  spanMs: number
  bucketMs: number
  buckets: number
}

export interface Bucket {
  at: number
  started: number
  completed: number
  failed: number
  cancelled: number
  /** By how much the backlog grew. */
  backlog: number
}

export interface TenantGauges {
  now: number
  /** When the first bucket begins. */
  from: number
  workflows: RunGauges[]
  doubts: { checking: number; needingPerson: number; oldestMs: number | null }
  openTasks: number
  /** Only those in which something happened. */
  buckets: Bucket[]
  effects: EffectStats[]
}

/** SQL: how many tasks wait for a person. */
export const OPEN_TASKS = `(SELECT ${sumOf('open')} FROM ${totals('task')} t) - (SELECT count(*) FROM ${OVERDUE_TASKS})`

const SPAN = `(p->'spanMs')::int`

export const readTenantGauges = routine<Chart & { tenant: string }, TenantGauges>(
  'tenant_gauges',
  `DECLARE now_ms bigint := certeza.ms(certeza.now()); bucket_ms bigint := p->'bucketMs';
     from_ms bigint := (now_ms / bucket_ms - (p->'buckets')::int + 1) * bucket_ms;
     effects jsonb := ${readEffectStats}(jsonb_build_object('tenant', p->'tenant', 'since', from_ms));
   BEGIN
     RETURN jsonb_build_object(
       'now', now_ms, 'from', from_ms, 'effects', effects, 'workflows', ${ALL_RUNS},
       'doubts', (
         SELECT jsonb_build_object('checking', coalesce(sum(checking), 0),
                                   'needingPerson', coalesce(sum(needs_person), 0), 'oldestMs', max(oldest_ms))
         FROM ${DOUBTS} d),
       'openTasks', ${OPEN_TASKS},
       'buckets', (
         SELECT coalesce(jsonb_agg(bucket), '[]') FROM (
           SELECT at_ms - at_ms % bucket_ms AS at, ${sums('started', 'completed', 'failed', 'cancelled', 'backlog')}
           FROM (${series('run', SPAN, 'from_ms')} UNION ALL ${series('queue', SPAN, 'from_ms')}) facts
           GROUP BY 1) bucket));
   END`,
)
