import type { Sql } from '../../store/database.ts'
import { dropTickets } from '../capacity/lines.ts'
import { dropEffectsOf } from '../effects/intents.ts'
import { post } from '../journal/messages.ts'
import type { Author } from '../runs/author.ts'
import { announceFinish, cancelledEnding, finishRuns } from '../runs/finish.ts'
import { type Confinement, lockLiveRun } from '../runs/locate.ts'
import { withdrawTasksOf } from '../tasks/close.ts'

/** Cancelling a run that is already cleaning up changes nothing. */
export async function cancelRun(
  sql: Sql,
  tenant: Confinement,
  id: string,
  author: Author,
): Promise<void> {
  const run = await lockLiveRun(sql, tenant, id, 'cancelled')
  await cancelLocked(sql, [run.id], author)
}

async function cancelLocked(sql: Sql, ids: string[], author: Author): Promise<void> {
  // Raising the fence stops the owner. Whoever claims the run next replays it and throws Cancelled.
  const runs = await sql.rows<{ id: string; fence: number; untouched: boolean }>(
    `UPDATE certeza.queue q SET cancelled = true, fence = fence + 1, state = 'ready', due_at = certeza.now(),
       paused = NULL, crashes = 0, activity = NULL
     WHERE id = ANY ($1::uuid[]) AND (NOT cancelled OR paused IS NOT NULL)
     RETURNING id, fence, fence = 1 AND (SELECT rerun_of IS NULL FROM certeza.runs WHERE id = q.id) AS untouched`,
    [ids],
  )
  await post(
    sql,
    runs.map(({ id }) => ({ runId: id, kind: 'run', name: 'cancelled', detail: author })),
  )
  const begun = runs.filter(({ untouched }) => !untouched).map(({ id }) => id)
  if (begun.length > 0) await disarm(sql, begun, 'cancelled')

  // A run that no worker ever had has nothing to clean up.
  const endings = runs
    .filter(({ untouched }) => untouched)
    .map(({ id, fence }) => [id, { fence, items: [cancelledEnding(id)] }])
  if (endings.length > 0)
    await announceFinish(sql, await sql.call(finishRuns, Object.fromEntries(endings)))
}

/**
 * Withdraws what locked runs have left out in the world: tasks, places in line, children and the
 * wish for their effects. A cancellation spares what was begun inside `ctx.cleanup`.
 */
export async function disarm(
  sql: Sql,
  ids: string[],
  because: 'cancelled' | 'ended',
): Promise<void> {
  const spareShielded = because === 'cancelled'
  await withdrawTasksOf(sql, ids, spareShielded)
  await dropTickets(sql, ids)
  await dropEffectsOf(sql, ids, spareShielded)
  const children = await sql.rows<{ id: string }>(
    `SELECT id FROM certeza.queue WHERE NOT cancelled AND id = ANY (ARRAY(
       SELECT id FROM certeza.runs WHERE parent_id = ANY ($1::uuid[]) AND attached AND NOT (shielded AND $2)))
     ORDER BY id FOR UPDATE`,
    [ids, spareShielded],
  )
  const note = spareShielded ? 'Its parent was cancelled' : 'Its parent ended without it'
  if (children.length > 0)
    await cancelLocked(
      sql,
      children.map(({ id }) => id),
      { note },
    )
}
