import { CertezaError } from '../../core/errors.ts'
import type { Database, Sql } from '../../store/database.ts'
import { reconsiderEffectsOf } from '../effects/links.ts'
import { post } from '../journal/messages.ts'
import type { Ownership } from '../queue/own.ts'
import { parkJobs } from '../queue/park.ts'
import type { Author } from '../runs/author.ts'
import { type Confinement, lockLiveRun } from '../runs/locate.ts'
import { type NoticedRun, runNotice } from '../runs/notices.ts'

export type PauseCause = 'Requested' | 'ReplayMismatch' | 'IntentMismatch' | 'CrashLoop' | 'Stalled'

export interface Pause extends Author {
  cause: PauseCause
  message: string
}

/** Steps in flight finish; nothing new starts. Pausing a paused run changes nothing. */
export async function pauseRun(
  sql: Sql,
  tenant: Confinement,
  id: string,
  author: Author,
): Promise<void> {
  const run = await lockLiveRun(sql, tenant, id, 'paused')
  if (run.paused) return
  await markPaused(sql, run.id, {
    cause: 'Requested',
    message: 'It was paused on request.',
    ...author,
  })
}

/** The run's owner found that it cannot go on, and gives it up. */
export function pauseOwned(
  database: Database,
  run: Ownership & NoticedRun,
  pause: Pause,
): Promise<void> {
  const { id, fence } = run
  return database.persist(() =>
    database.transaction(async (sql) => {
      const { lost } = await sql.call(parkJobs, { [id]: { fence, items: [{}] } })
      if (lost[id]) return
      await markPaused(sql, id, pause)
      sql.tell(runNotice(run, 'paused', pause.cause))
    }),
  )
}

async function markPaused(sql: Sql, id: string, pause: Pause): Promise<void> {
  const { by, note, cause } = pause
  const [before] = await sql.rows<{ state: string; dueAt: number | null }>(
    `UPDATE certeza.queue SET paused = $2::jsonb WHERE id = $1 RETURNING state, certeza.ms(due_at) AS "dueAt"`,
    [id, JSON.stringify(pause)],
  )
  await post(sql, [{ runId: id, kind: 'run', name: 'paused', detail: { by, note, cause } }])
  if (before?.state !== 'waiting') return
  // Any message wakes a run. After this one it should still show what it waits for.
  await sql.rows(
    `UPDATE certeza.queue SET state = 'waiting', due_at = certeza.at($2) WHERE id = $1`,
    [id, before.dueAt],
  )
}

export async function resumeRun(
  sql: Sql,
  tenant: Confinement,
  id: string,
  author: Author,
): Promise<void> {
  const run = await lockLiveRun(sql, tenant, id, 'resumed')
  if (!run.paused)
    throw new CertezaError('conflict', `Run ${id} is not paused, so it cannot be resumed.`)
  await sql.rows(
    `UPDATE certeza.queue SET paused = NULL, crashes = 0,
       due_at = CASE WHEN state IN ('ready', 'suspect') THEN certeza.now() ELSE due_at END,
       state = CASE WHEN state = 'suspect' THEN 'ready' ELSE state END
     WHERE id = $1`,
    [run.id],
  )
  await post(sql, [{ runId: run.id, kind: 'run', name: 'resumed', detail: author }])
  await reconsiderEffectsOf(sql, [run.id])
}
