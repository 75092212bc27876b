// SQL for routines whose `p` may name a tenant. Each adds the changes that have not been folded yet
// in the same statement, so a count is exact at every moment.
import { matches } from '../../store/newest.ts'
import { DAY, HOUR, HOURS_KEPT, MINUTE, MINUTES_KEPT } from './fold.ts'

type Kind = 'run' | 'queue' | 'effect' | 'task'

const changes = (kind: Kind): string =>
  `certeza.tally_changes WHERE kind = '${kind}' AND ${matches('tenant', 'tenant')}`

/** Rows of (tenant, name, measure, amount) that add up to the tallies of all time. */
export const totals = (kind: Kind): string => `(
  SELECT tenant, name, measure, amount FROM certeza.tallies
  WHERE kind = '${kind}' AND span_ms = 0 AND p ? 'tenant' AND tenant = p->>'tenant'
  UNION ALL
  SELECT tenant, name, measure, amount FROM certeza.tallies WHERE kind = '${kind}' AND span_ms = 0 AND NOT p ? 'tenant'
  UNION ALL
  SELECT tenant, name, measure, amount FROM ${changes(kind)})`

/** The sum of one measure, in a query that groups such rows. */
export const sumOf = (measure: string): string =>
  `coalesce(sum(amount) FILTER (WHERE measure = '${measure}'), 0)`

/** Rows of (at_ms, measure, amount) of the tenant from `from` on, by `span`. */
export const series = (kind: Kind, span: string, from: string): string => `(
  SELECT at_ms, measure, amount FROM certeza.tallies
  WHERE kind = '${kind}' AND span_ms = ${span} AND tenant = p->>'tenant' AND at_ms >= ${from}
  UNION ALL
  SELECT certeza.ms(at), measure, amount FROM ${changes(kind)} AND at >= certeza.at(${from}))`

const roundUp = (ms: string, span: number): string => `(${ms} + ${span - 1}) / ${span} * ${span}`

/** The time `ms`, rounded down to the finest span that is still kept for it. */
export const keptFrom = (ms: string): string => `${ms} - ${ms} % CASE
  WHEN ${ms} >= certeza.ms(certeza.now()) - ${MINUTES_KEPT} THEN ${MINUTE}
  WHEN ${ms} >= certeza.ms(certeza.now()) - ${HOURS_KEPT} THEN ${HOUR} ELSE ${DAY} END`

/** Like `totals`, from a time that `keptFrom` gave: minutes up to an hour, hours up to a day, then days. */
export const totalsFrom = (kind: Kind, from: string): string => `(
  SELECT part.* FROM (SELECT DISTINCT tenant FROM ${totals(kind)} known) tenants,
    (VALUES (${MINUTE}, ${from}, ${roundUp(from, HOUR)}), (${HOUR}, ${roundUp(from, HOUR)}, ${roundUp(from, DAY)}),
            (${DAY}, ${roundUp(from, DAY)}, ${Number.MAX_SAFE_INTEGER})) spans (span, first, past),
    LATERAL (SELECT tenant, name, measure, amount FROM certeza.tallies
             WHERE kind = '${kind}' AND span_ms = span AND tenant = tenants.tenant
               AND at_ms >= first AND at_ms < past OFFSET 0) part
  UNION ALL
  SELECT tenant, name, measure, amount FROM ${changes(kind)} AND at >= certeza.at(${from}))`
