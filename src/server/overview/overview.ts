import type { z } from 'zod'
import { HOUR, MINUTE } from '../../engine/tallies/fold.ts'
import { type Chart, readTenantGauges, type TenantGauges } from '../../engine/tallies/gauges.ts'
import type { Database } from '../../store/database.ts'
import type { Overview as OverviewSchema } from './schemas.ts'

type Overview = z.output<typeof OverviewSchema>

const CHARTS: Record<Overview['period'], Chart> = {
  '1h': { spanMs: MINUTE, bucketMs: MINUTE, buckets: 60 },
  '24h': { spanMs: HOUR, bucketMs: HOUR, buckets: 24 },
  '7d': { spanMs: HOUR, bucketMs: 3 * HOUR, buckets: 56 },
}

const sum = <Field extends string>(rows: Record<Field, number>[], field: Field): number =>
  rows.reduce((total, row) => total + row[field], 0)

export async function readOverview(
  database: Database,
  tenant: string,
  period: Overview['period'],
): Promise<Overview> {
  const chart = CHARTS[period]
  const gauges = await database.patiently(() =>
    database.call(readTenantGauges, { ...chart, tenant }),
  )
  const { workflows, doubts } = gauges
  const ages = workflows.flatMap(({ backlogAgeMs }) => backlogAgeMs ?? [])
  const series = seriesOf(gauges, chart)
  return {
    period,
    at: new Date(gauges.now).toISOString(),
    attention: {
      effectsNeedingPerson: doubts.needingPerson,
      effectsChecking: doubts.checking,
      oldestDoubtMs: doubts.oldestMs,
      openTasks: gauges.openTasks,
      pausedRuns: sum(workflows, 'paused'),
      runsWithoutWorker: sum(workflows, 'withoutWorker'),
    },
    runs: {
      backlog: sum(workflows, 'backlog'),
      backlogAgeMs: ages.length > 0 ? Math.max(...ages) : null,
      scheduled: sum(workflows, 'scheduled'),
      running: sum(workflows, 'running'),
      waiting: sum(workflows, 'waiting'),
    },
    totals: {
      started: sum(series, 'started'),
      completed: sum(series, 'completed'),
      failed: sum(series, 'failed'),
      cancelled: sum(series, 'cancelled'),
    },
    bucketMs: chart.bucketMs,
    series,
    effects: gauges.effects,
  }
}

const QUIET = { started: 0, completed: 0, failed: 0, cancelled: 0, backlog: 0 }

/** Buckets tell how the backlog changed, so its level is worked out from where it stands now. */
function seriesOf({ from, buckets, workflows }: TenantGauges, chart: Chart): Overview['series'] {
  const byTime = new Map(buckets.map((bucket) => [bucket.at, bucket]))
  let backlog = sum(workflows, 'backlog') - sum(buckets, 'backlog')
  return Array.from({ length: chart.buckets }, (_, index) => {
    const at = from + index * chart.bucketMs
    const bucket = byTime.get(at) ?? QUIET
    backlog += bucket.backlog
    // A transaction's changes carry its statement's time, which may be before their cause's.
    return { ...bucket, at: new Date(at).toISOString(), backlog: Math.max(backlog, 0) }
  })
}
