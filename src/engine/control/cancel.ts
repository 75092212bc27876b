import type { Sql } from '../../store/database.ts'
import { dropTickets } from '../capacity/lines.ts'
import { dropEffectsOf } from '../effects/links.ts'
import { post } from '../journal/messages.ts'
import type { Ownership } from '../queue/own.ts'
import type { Author } from '../runs/author.ts'
import { cancelledEnding, finish } from '../runs/finish.ts'
import { type Confinement, lockLiveRun } from '../runs/locate.ts'
import { withdrawTasksOf } from '../tasks/close.ts'

/** Cancelling a run that is already cleaning up changes nothing, unless `cleanup` is false. */
export async function cancelRun(
  sql: Sql,
  tenant: Confinement,
  id: string,
  { cleanup = true, ...author }: Author & { cleanup?: boolean },
): Promise<void> {
  const run = await lockLiveRun(sql, tenant, id, 'cancelled')
  if (cleanup) return cancelLocked(sql, [run.id], author)
  await post(sql, [{ runId: run.id, kind: 'run', name: 'cancelled', detail: author }])
  await disarm(sql, [run.id], 'cut short')
  const ending = { fence: run.fence, items: [cancelledEnding(run.id)] }
  await finish(sql, { [run.id]: ending })
}

async function cancelLocked(sql: Sql, ids: string[], author: Author): Promise<void> {
  // Raising the fence stops the owner. Whoever claims the run next replays it and throws Cancelled.
  const runs = await sql.rows<Ownership & { rerun: boolean }>(
    `UPDATE certeza.queue SET cancelled = true, fence = fence + 1, state = 'ready', due_at = certeza.now(),
       paused = NULL, crashes = 0, activity = NULL
     WHERE id = ANY ($1::uuid[]) AND (NOT cancelled OR paused IS NOT NULL)
     RETURNING id, fence, (SELECT rerun_of IS NOT NULL FROM certeza.runs WHERE id = queue.id) AS rerun`,
    [ids],
  )
  if (runs.length === 0) return
  const cancelled = runs.map(({ id }) => id)
  await post(
    sql,
    cancelled.map((runId) => ({ runId, kind: 'run', name: 'cancelled', detail: author })),
  )
  await disarm(sql, cancelled, 'cancelled')

  // A run that no worker ever had has nothing to clean up, unless it took work over as a rerun.
  const unclaimed = runs.filter(({ fence, rerun }) => fence === 1 && !rerun)
  if (unclaimed.length === 0) return
  const endings = unclaimed.map(({ id, fence }) => [id, { fence, items: [cancelledEnding(id)] }])
  await finish(sql, Object.fromEntries(endings))
}

/**
 * Withdraws what locked runs have left out in the world: tasks, places in line, children and the
 * wish for their effects. A cancellation spares what was begun inside `ctx.cleanup`, unless it
 * cuts the run short.
 */
export async function disarm(
  sql: Sql,
  ids: string[],
  because: 'cancelled' | 'cut short' | 'ended',
): Promise<void> {
  const spareShielded = because === 'cancelled'
  await withdrawTasksOf(sql, ids, spareShielded)
  await dropTickets(sql, ids)
  await dropEffectsOf(sql, ids, { wentOn: because !== 'ended', spareShielded })
  const children = await sql.rows<{ id: string }>(
    `SELECT id FROM certeza.queue WHERE NOT cancelled AND id = ANY (ARRAY(
       SELECT id FROM certeza.runs WHERE parent_id = ANY ($1::uuid[]) AND attached AND NOT (shielded AND $2)))
     ORDER BY id FOR UPDATE`,
    [ids, spareShielded],
  )
  const note = spareShielded ? 'Its parent was cancelled' : 'Its parent ended without it'
  const childIds = children.map(({ id }) => id)
  if (childIds.length > 0) await cancelLocked(sql, childIds, { note })
}
