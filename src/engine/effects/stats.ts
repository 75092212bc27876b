import { checkDate, checkOptions } from '../../core/options.ts'
import type { Database } from '../../store/database.ts'
import { Conditions } from '../../store/page.ts'
import { type Confinement, tenantFilter } from '../runs/locate.ts'

export interface EffectStats {
  name: string
  /** Runs that asked for this effect and have ended. */
  runsClosed: number
  confirmed: number
  /** Being checked, or waiting for a person. */
  unresolved: number
  oldestUnresolvedMs: number | null
  duplicates: number
  /** Sends made under `repeatInDoubt`. */
  possibleDuplicates: number
  /** From the first doubt to the evidence that settled it. Null until one has been settled. */
  timeToResolveMs: { median: number; p95: number } | null
}

export interface StatsFilter {
  tenant?: string
  /** Leaves out effects created earlier, unless they are unresolved. */
  since?: Date
}

export const UNRESOLVED = `e.state IN ('checking', 'needs_person')`

export async function effectStats(
  database: Database,
  tenant: Confinement,
  filter: StatsFilter,
): Promise<EffectStats[]> {
  checkOptions('effects.stats', filter, ['tenant', 'since'])
  const where = new Conditions()
    .add('e.tenant = ?', tenantFilter(tenant, filter.tenant))
    .add(
      `e.created_at >= certeza.at(?) OR ${UNRESOLVED}`,
      filter.since === undefined ? undefined : checkDate('since', filter.since),
    )
  const resolveMs = (fraction: number): string =>
    `round(percentile_cont(${fraction}) WITHIN GROUP (ORDER BY resolve_ms))`
  return database.read<EffectStats>(
    `WITH chosen AS (
       SELECT e.id, e.name, e.certainty, e.duplicates, e.repeats, CASE WHEN ${UNRESOLVED} THEN e.doubted_at END AS open_since,
              CASE WHEN e.certainty <> 'unknown' THEN certeza.ms(e.settled_at) - certeza.ms(e.doubted_at) END AS resolve_ms
       FROM certeza.effects e WHERE ${where}),
     closed AS (
       SELECT c.name, count(DISTINCT l.run_id) AS runs
       FROM chosen c JOIN certeza.effect_links l ON l.effect_id = c.id JOIN certeza.run_ends r ON r.run_id = l.run_id
       WHERE l.step <> '' GROUP BY c.name)
     SELECT name, coalesce((SELECT runs FROM closed WHERE closed.name = chosen.name), 0) AS "runsClosed",
            count(*) FILTER (WHERE certainty = 'confirmed') AS confirmed, count(open_since) AS unresolved,
            certeza.ms(certeza.now()) - certeza.ms(min(open_since)) AS "oldestUnresolvedMs",
            sum(duplicates) AS duplicates, sum(repeats) AS "possibleDuplicates",
            CASE WHEN count(resolve_ms) > 0
                 THEN jsonb_build_object('median', ${resolveMs(0.5)}, 'p95', ${resolveMs(0.95)}) END AS "timeToResolveMs"
     FROM chosen GROUP BY name ORDER BY name`,
    where.values,
  )
}
