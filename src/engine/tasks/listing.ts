import { type Listing, matches, newest, pageOf } from '../../store/newest.ts'
import { routine } from '../../store/routine.ts'
import { OVERDUE } from './close.ts'

/** SQL: a task's status as callers see it. */
export const STATUS = `CASE WHEN ${OVERDUE} THEN 'expired' ELSE status END`

const wanted = `${matches('tenant', 'tenant')} AND ${matches('status', STATUS)}`

const OF_RUN = `SELECT created_at, id FROM certeza.tasks WHERE run_id = (p->>'runId')::uuid AND ${wanted} OFFSET 0`

const BY_STORED_STATUS = newest({
  table: 'certeza.tasks',
  id: 'id',
  columns: ['status'],
  wanted: matches('status', 's.status'),
  check: matches('status', STATUS),
})

/** SQL: the tasks that are stored as open and shown as expired. Workers keep them few. */
export const OVERDUE_TASKS = `(SELECT * FROM certeza.tasks WHERE ${OVERDUE} OFFSET 0) overdue
  WHERE ${matches('tenant', 'tenant')}`

export const taskListing: Listing<{ tenant?: string; runId?: string; status?: string }> = routine(
  'list_tasks',
  `BEGIN
     IF p ? 'runId' THEN RETURN ${pageOf(OF_RUN)}; END IF;
     RETURN ${pageOf(`${BY_STORED_STATUS} UNION ALL SELECT created_at, id FROM ${OVERDUE_TASKS} AND p->>'status' = 'expired'`)};
   END`,
)
