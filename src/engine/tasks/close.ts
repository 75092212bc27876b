import { encode } from '../../core/codec.ts'
import type { Sql } from '../../store/database.ts'
import { post } from '../journal/messages.ts'

/** What `ctx.ask` gives. Only a `decided` task has a choice. */
export type Answer<Choice extends string = string> =
  | { status: 'decided'; choice: Choice; by: string; note: string | null; at: Date }
  | {
      status: 'withdrawn' | 'expired'
      choice: null
      by: string | null
      note: string | null
      at: Date
    }

export interface Closing {
  status: Answer['status']
  choice?: string
  by?: string
  note?: string
}

/**
 * Closes a task if it is still open, and tells its run. A decision, a withdrawal and the timeout
 * all come through here, so exactly one of them wins. Past its time, a task can only expire.
 */
export async function closeTask(sql: Sql, id: string, closing: Closing): Promise<boolean> {
  const { status, choice = null, by = null, note = null } = closing
  // The run's row first, as everywhere, so that this cannot deadlock with its cancellation.
  await sql.rows(
    'SELECT FROM certeza.queue WHERE id = (SELECT run_id FROM certeza.tasks WHERE id = $1) FOR UPDATE',
    [id],
  )
  const [task] = await sql.rows<{ id: string; runId: string; step: string; at: Date }>(
    `UPDATE certeza.tasks SET status = $2, choice = $3, author = $4, note = $5,
       closed_at = least(certeza.now(), expires_at)
     WHERE id = $1 AND status = 'open' AND ($2 = 'expired' OR expires_at IS NULL OR expires_at > certeza.now())
     RETURNING id, run_id AS "runId", step, closed_at AS at`,
    [id, status, choice, by, note],
  )
  if (!task) return false
  const value = encode('The answer', { status, choice, by, note, at: task.at })
  await post(sql, [
    { runId: task.runId, kind: 'task', name: task.step, value, detail: { id: task.id } },
  ])
  return true
}

/** SQL: a task is past its time before any worker has come to mark it so. */
export const OVERDUE = `(status = 'open' AND expires_at <= certeza.now())`

/** For runs that will not hear the answer. A task that has been showing as expired stays so. */
export async function withdrawTasksOf(
  sql: Sql,
  runIds: string[],
  spareShielded: boolean,
): Promise<void> {
  await sql.rows(
    `UPDATE certeza.tasks SET closed_at = least(certeza.now(), expires_at),
       status = CASE WHEN ${OVERDUE} THEN 'expired' ELSE 'withdrawn' END,
       note = CASE WHEN ${OVERDUE} THEN NULL ELSE $3 END
     WHERE run_id = ANY ($1::uuid[]) AND status = 'open' AND NOT (shielded AND $2)`,
    [runIds, spareShielded, spareShielded ? 'Its run was cancelled' : 'Its run ended'],
  )
}
