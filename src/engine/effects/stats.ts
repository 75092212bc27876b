import { checkDate, checkOptions } from '../../core/options.ts'
import type { Database } from '../../store/database.ts'
import { routine } from '../../store/routine.ts'
import { type Confinement, tenantFilter } from '../runs/locate.ts'
import { CATCH_UP } from '../tallies/fold.ts'
import { keptFrom, sumOf, totals, totalsFrom } from '../tallies/read.ts'

export interface EffectStats {
  name: string
  /** Runs that asked for this effect and have ended. */
  runsClosed: number
  confirmed: number
  /** Being checked, or waiting for a person. */
  unresolved: number
  oldestUnresolvedMs: number | null
  duplicates: number
  /** Sends made under `repeatInDoubt`, and unanswered ones that a frozen process made late. */
  possibleDuplicates: number
  /** From the first doubt to the evidence that settled it, over the last 200 settled. Null if none was. */
  timeToResolveMs: { median: number; p95: number } | null
}

export interface StatsFilter {
  tenant?: string
  /**
   * Leaves out effects created earlier, unless they are unresolved. It is rounded down to the
   * minute; if over 2 days ago, to the hour; if over 35 days ago, to the day in UTC.
   */
  since?: Date
}

const SAMPLE = 200

const UNRESOLVED = `e.state IN ('checking', 'needs_person')`

/** SQL: rows of (tenant, name, checking, needs_person, oldest_ms), for each name with a doubt. */
export const DOUBTS = `(
  SELECT *, certeza.ms(certeza.now()) - certeza.ms((
    SELECT doubted_at FROM certeza.effects e
    WHERE e.tenant = open.tenant AND e.name = open.name AND ${UNRESOLVED} AND doubted_at IS NOT NULL
    ORDER BY doubted_at LIMIT 1)) AS oldest_ms
  FROM (SELECT tenant, name, ${sumOf('checking')} AS checking, ${sumOf('needs_person')} AS needs_person
        FROM ${totals('effect')} t GROUP BY tenant, name) open
  WHERE checking + needs_person > 0)`

// Limited before it is filtered, so that old doubts settled in bulk cannot make it long.
const lastSettled = (whose: string): string => `(
  SELECT * FROM (
    SELECT created_at, doubted_at, settled_at FROM certeza.effects
    WHERE ${whose} AND name = named.name AND certainty <> 'unknown' AND settled_at >= certeza.at(from_ms)
    ORDER BY settled_at DESC LIMIT ${SAMPLE}) latest
  WHERE created_at >= certeza.at(from_ms))`

const percentile = (fraction: number): string =>
  `round(percentile_cont(${fraction}) WITHIN GROUP (ORDER BY date_part('epoch', settled_at - doubted_at) * 1000))`

// Only the second names doubted_at, which keeps the first from the index of all tenants.
const TIME_TO_RESOLVE = `(
  SELECT jsonb_build_object('median', ${percentile(0.5)}, 'p95', ${percentile(0.95)})
  FROM (${lastSettled(`p ? 'tenant' AND tenant = p->>'tenant'`)} UNION ALL ${lastSettled(`NOT p ? 'tenant' AND doubted_at IS NOT NULL`)}) sample
  HAVING count(*) > 0)`

export const readEffectStats = routine<{ tenant?: string; since?: number }, EffectStats[]>(
  'effect_stats',
  `DECLARE since bigint := coalesce(p->>'since', '0'); from_ms bigint := ${keptFrom('since')};
   BEGIN
     ${CATCH_UP};
     RETURN (
       SELECT coalesce(jsonb_agg(jsonb_build_object(
         'name', name, 'runsClosed', runs_closed, 'confirmed', confirmed, 'unresolved', unresolved,
         'oldestUnresolvedMs', oldest_ms, 'duplicates', duplicates, 'possibleDuplicates', repeats,
         'timeToResolveMs', ${TIME_TO_RESOLVE}) ORDER BY name), '[]')
       FROM (
         SELECT name, ${['runs_closed', 'confirmed', 'unresolved', 'duplicates', 'repeats'].map((measure) => `${sumOf(measure)} AS ${measure}`)},
                max(oldest_ms) AS oldest_ms
         FROM (
           SELECT name, measure, amount, NULL::bigint AS oldest_ms FROM ${totals('effect')} t WHERE from_ms = 0
           UNION ALL SELECT name, measure, amount, NULL FROM ${totalsFrom('effect', 'from_ms')} t WHERE from_ms > 0
           UNION ALL SELECT name, 'unresolved', (checking + needs_person)::bigint, oldest_ms FROM ${DOUBTS} d) facts
         GROUP BY name) named);
   END`,
)

export async function effectStats(
  database: Database,
  confined: Confinement,
  filter: StatsFilter,
): Promise<EffectStats[]> {
  checkOptions('effects.stats', filter, ['tenant', 'since'])
  const tenant = tenantFilter(confined, filter.tenant)
  const since = filter.since === undefined ? undefined : checkDate('since', filter.since)
  return database.patiently(() => database.call(readEffectStats, { tenant, since }))
}
