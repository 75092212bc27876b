import { HAS_WORKER, IS_RUN } from '../queue/lanes.ts'

// The order of a line, once for serving it and once for showing it. The two must agree.

/**
 * SQL: whether a job would come if it were called, or null if it is gone. It would not while it is
 * paused, or while workers are running and none of them has its code.
 */
export const WOULD_COME = (job: string): string => `(
  SELECT q.paused IS NULL
    AND (q.state = 'running' OR ${HAS_WORKER} OR NOT EXISTS (SELECT FROM certeza.workers WHERE expires_at > certeza.now()))
    AND (${IS_RUN} OR (
      SELECT bool_and((SELECT paused IS NOT NULL FROM certeza.queue WHERE id = l.run_id))
      FROM certeza.effect_links l WHERE l.effect_id = q.id AND l.status = 'awaiting') IS NOT TRUE)
  FROM certeza.queue q WHERE q.id = ${job})`

/** SQL: the least text that sorts after a tenant's name. */
export const AFTER = (tenant: string): string => `${tenant} || chr(1)`

/** SQL: the oldest waiting ticket of the first tenant that has one, from `tenant` on. */
export const FIRST_FROM = (capacity: string, tenant: string): string => `
  SELECT * FROM certeza.capacity_tickets
  WHERE capacity = ${capacity} AND state = 'waiting' AND tenant >= ${tenant} ORDER BY tenant, arrival LIMIT 1`

/** SQL: the tickets that count as waiting. */
export const WAITING = (capacity: string): string => `
  certeza.capacity_tickets t WHERE t.capacity = ${capacity} AND t.state = 'waiting' AND ${WOULD_COME('t.job_id')}`

/** SQL: a line in the order that it will be served: everyone's first, from the next tenant on, then everyone's second. */
export const ORDERED_LINE = (capacity: string): string => `
  SELECT job_id, step, tenant, row_number() OVER (
    ORDER BY round, tenant < (SELECT next_tenant FROM certeza.capacities WHERE name = ${capacity}), tenant) AS position
  FROM (SELECT *, row_number() OVER (PARTITION BY tenant ORDER BY arrival) AS round FROM ${WAITING(capacity)}) rounds`
