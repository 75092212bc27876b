import type { z } from 'zod'
import type { Sql } from '../../store/database.ts'
import { Conditions } from '../../store/page.ts'
import { allSteps } from '../model/index.ts'
import type { Stats, StepStats, VisitStatus } from '../schemas/enrollments.ts'
import type { StoredJourney } from './journeys.ts'

type Counts = z.output<typeof StepStats>
type Tally = { name: string; count: number }

const COLUMN_OF = {
  waiting: 'waiting',
  sending: 'waiting',
  passed: 'passed',
  sent: 'sent',
  skipped: 'skipped',
  failed: 'failed',
  in_doubt: 'inDoubt',
  abandoned: 'abandoned',
} as const

const noCounts = (step: string): Counts => ({
  ...{ step, entered: 0, waiting: 0, passed: 0, sent: 0, skipped: 0, failed: 0 },
  ...{ inDoubt: 0, abandoned: 0, reasons: {}, paths: {} },
})

const byName = (rows: Tally[]): object =>
  Object.fromEntries(rows.map(({ name, count }) => [name, count]))

/** The steps of the newest version come first, and then any that only older ones have. */
export async function readStats(
  sql: Sql,
  tenant: string,
  { id, published }: StoredJourney,
  { version, since }: { version?: number; since?: Date },
): Promise<z.output<typeof Stats>> {
  const where = new Conditions()
    .add('e.journey = ?', id)
    .add('e.tenant = ?', tenant)
    .add('e.version = ?', version)
    .add('e.created_at >= ?::timestamptz', since?.toISOString())
  const enrollments = await sql.rows<Tally>(
    `SELECT status AS name, count(*) FROM certeza.enrollments e WHERE ${where} GROUP BY 1`,
    where.values,
  )
  const outcomes = await sql.rows<Tally>(
    `SELECT outcome AS name, count(*) FROM certeza.journey_outcomes o WHERE journey = $1 AND tenant = $2
       AND ($3::timestamptz IS NULL OR (SELECT received_at FROM certeza.guest_events WHERE id = o.event AND tenant = o.tenant) >= $3)
     GROUP BY 1`,
    [id, tenant, since?.toISOString() ?? null],
  )
  const visits = await sql.rows<{
    step: string
    status: VisitStatus
    reason: string
    path: string | null
    count: number
  }>(
    `SELECT v.step, v.status, v.reason, v.path, count(*)
     FROM certeza.enrollments e JOIN certeza.visits v ON v.enrollment = e.id WHERE ${where} GROUP BY 1, 2, 3, 4 ORDER BY 1`,
    where.values,
  )
  const steps = new Map(allSteps(published?.steps ?? []).map(({ id }) => [id, noCounts(id)]))
  for (const { step, status, reason, path, count } of visits) {
    const counts = steps.get(step) ?? noCounts(step)
    steps.set(step, counts)
    counts.entered += count
    counts[COLUMN_OF[status]] += count
    if (status === 'skipped') counts.reasons[reason] = (counts.reasons[reason] ?? 0) + count
    if (path) counts.paths[path] = (counts.paths[path] ?? 0) + count
  }
  return {
    enrollments: {
      active: 0,
      completed: 0,
      failed: 0,
      exited: 0,
      stopped: 0,
      ...byName(enrollments),
    },
    outcomes: { enrolled: 0, duplicate: 0, filtered: 0, paused: 0, ...byName(outcomes) },
    steps: [...steps.values()],
  }
}
