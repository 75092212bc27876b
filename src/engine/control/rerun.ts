import { newId } from '../../core/ids.ts'
import type { Sql } from '../../store/database.ts'
import type { NewEntry } from '../journal/entries.ts'
import { readRun } from '../journal/load.ts'
import { post } from '../journal/messages.ts'
import { runLane } from '../queue/lanes.ts'
import type { Author } from '../runs/author.ts'
import type { Confinement } from '../runs/locate.ts'
import { type NewRun, startRuns } from '../runs/start.ts'
import { carrySignals } from '../signals/carry.ts'
import { carryChildren } from './rerun-children.ts'
import { seedJournal } from './rerun-journal.ts'
import { handOverKey, lockOriginal, type Original, refuseIfCleanedUp } from './rerun-original.ts'
import { planRerun } from './rerun-plan.ts'

export interface Rerun extends Author {
  /** The first step that runs again. Default: where the run stopped, or the start if it completed. */
  from?: string
  /** The workflow version of the new run. Default: the same. */
  version?: number
}

/**
 * Makes the new run and gives its id. `parentId` attaches it to the rerun of its parent. Every
 * refusal comes before the first write, since the transaction may be a caller's that goes on.
 */
export async function rerunRun(
  sql: Sql,
  tenant: Confinement,
  id: string,
  { from, version, by, note }: Rerun,
  parentId?: string,
): Promise<string> {
  const old = await lockOriginal(sql, tenant, id)
  if (from === undefined && !parentId && old.status !== 'completed')
    await refuseIfCleanedUp(sql, old.id)
  const plan = planRerun(old, await readRun(sql, old.id), from)
  const run = await startSuccessor(sql, old, version ?? old.version, parentId)
  await post(sql, [{ runId: run.id, kind: 'run', name: 'rerun', detail: { id: old.id, by, note } }])

  const renumbered = await carrySignals(sql, plan.signals, old.id, run.id)
  const reused = plan.kept.map(({ detail, ...entry }): NewEntry => {
    const message = renumbered.get(detail?.message ?? 0)
    return { ...entry, detail: { ...detail, message, reused: true } }
  })
  // Other code may want another version of a child, or give it another input.
  const rerunChild =
    run.version === old.version
      ? (child: string) => rerunRun(sql, undefined, child, { by, note }, run.id)
      : undefined
  await seedJournal(sql, run, [...reused, ...(await carryChildren(sql, plan, run.id, rerunChild))])
  return run.id
}

/** Reruns a run that failed at `step`, with each ancestor that failed because of it. */
export async function rerunFailed(
  sql: Sql,
  id: string,
  step: string,
  { by, note }: Author,
): Promise<string> {
  const [parent] = await sql.rows<{ id: string; step: string }>(
    `SELECT r.parent_id AS id, r.parent_step AS step
     FROM certeza.runs r JOIN certeza.run_ends e ON e.run_id = r.parent_id
     WHERE r.id = $1 AND r.attached AND e.status = 'failed'
       AND NOT EXISTS (SELECT FROM certeza.runs WHERE rerun_of = r.parent_id)`,
    [id],
  )
  await refuseIfCleanedUp(sql, id)
  const rerun = await rerunRun(sql, undefined, id, { from: step, by, note })
  if (parent) await rerunFailed(sql, parent.id, parent.step, { by, note })
  return rerun
}

async function startSuccessor(
  sql: Sql,
  old: Original,
  version: number,
  parentId: string | undefined,
): Promise<NewRun> {
  const { status, error, rule, ...inherited } = old
  const run: NewRun = {
    ...inherited,
    ...(parentId && { parentId, attached: true }),
    id: newId(),
    rerunOf: old.id,
    version,
    lane: runLane(old.workflow, version),
  }
  await handOverKey(sql, old, run.id)
  // It gets its rule afterwards: a start with one would be absorbed by the holder of the key.
  await sql.call(startRuns, [run])
  if (rule) await sql.rows('UPDATE certeza.runs SET rule = $2 WHERE id = $1', [run.id, rule])
  return run
}
