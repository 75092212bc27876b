import type { Encoded } from '../../core/codec.ts'
import { CertezaError } from '../../core/errors.ts'
import { newId } from '../../core/ids.ts'
import type { StoredError } from '../../core/stored-error.ts'
import type { Sql } from '../../store/database.ts'
import { appendEntries, type Entry, type NewEntry } from '../journal/entries.ts'
import { readRun } from '../journal/load.ts'
import { type Message, type NewMessage, post } from '../journal/messages.ts'
import { runLane } from '../queue/lanes.ts'
import type { Author } from '../runs/author.ts'
import { WITH_DESCENDANTS } from '../runs/family.ts'
import { type Confinement, checkId, notFound } from '../runs/locate.ts'
import { type NewRun, startRuns } from '../runs/start.ts'
import { planRerun, type RerunPlan } from './rerun-plan.ts'

export interface Rerun extends Author {
  /** The first step that runs again. Default: where the run stopped, or the start if it completed. */
  from?: string
  /** The workflow version of the new run. Default: the same. */
  version?: number
}

type Original = Required<
  Pick<NewRun, 'id' | 'tenant' | 'workflow' | 'version' | 'input' | 'priority' | 'scope' | 'rootId'>
> &
  Pick<NewRun, 'rule' | 'key' | 'parentId' | 'parentStep' | 'originId'> & {
    status: string | null
    error: StoredError | null
    rerunBy: string | null
    rootRetained: boolean
  }

/** Makes the new run and gives its id. `parentId` attaches it to the rerun of its parent. */
export async function rerunRun(
  sql: Sql,
  tenant: Confinement,
  id: string,
  rerun: Rerun,
  parentId?: string,
): Promise<string> {
  const old = await lockOriginal(sql, tenant, checkId('run', id))
  const { entries, messages } = await readRun(sql, old.id)
  const plan = planRerun(old, entries, rerun.from)
  const version = rerun.version ?? old.version
  const run: NewRun = {
    ...old,
    ...{
      id: newId(),
      version,
      lane: runLane(old.workflow, version),
      rerunOf: old.id,
      rule: undefined,
    },
    ...(parentId && { parentId, attached: true }),
  }
  await sql.call(startRuns, [run])
  await takeOverKey(sql, old, run.id)

  const reused = [...plan.kept.map(asReused), ...(await carryChildren(sql, plan, run.id, rerun))]
  const items = reused.map((entry, index) => ({ ...entry, seq: index + 1 }))
  for (let done = 0; done < items.length; done += 100) {
    await sql.call(appendEntries, {
      [run.id]: { fence: 0, tenant: old.tenant, items: items.slice(done, done + 100) },
    })
  }
  await inheritEffects(sql, old.id, run.id, reused)
  const { by, note } = rerun
  await post(sql, [
    { runId: run.id, kind: 'run', name: 'rerun', detail: { id: old.id, by, note } },
    ...unreadSignals(entries, messages, run.id),
  ])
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
    `SELECT r.parent_id AS id, r.parent_step AS step FROM certeza.runs r JOIN certeza.run_ends e ON e.run_id = r.parent_id
     WHERE r.id = $1 AND r.attached AND e.status = 'failed' AND NOT EXISTS (SELECT FROM certeza.runs WHERE rerun_of = r.parent_id)`,
    [id],
  )
  const rerun = await rerunRun(sql, undefined, id, { from: step, by, note })
  if (parent) await rerunFailed(sql, parent.id, parent.step, { by, note })
  return rerun
}

async function lockOriginal(
  sql: Sql,
  tenant: Confinement,
  id: string,
): Promise<Original & { status: string }> {
  // The family's first run is the lock, which retention takes too.
  await sql.rows(
    'SELECT FROM certeza.runs WHERE id = (SELECT coalesce(root_id, id) FROM certeza.runs WHERE id = $1) FOR UPDATE',
    [id],
  )
  const [run] = await sql.rows<Original>(
    `SELECT r.id, r.tenant, workflow, version, input, priority, rule, key, parent_id AS "parentId", parent_step AS "parentStep",
            coalesce(scope, r.id) AS scope, coalesce(root_id, r.id) AS "rootId", origin_id AS "originId", e.status, e.error,
            (SELECT id FROM certeza.runs WHERE rerun_of = r.id) AS "rerunBy",
            root_id IS NULL OR EXISTS (SELECT FROM certeza.runs WHERE id = r.root_id) AS "rootRetained"
     FROM certeza.runs r LEFT JOIN certeza.run_ends e ON e.run_id = r.id WHERE r.id = $1 AND r.tenant = coalesce($2, r.tenant)`,
    [id, tenant ?? null],
  )
  if (!run) throw notFound('run', id)
  if (run.status === null) throw refused(id, 'it has not ended. Wait for it, or cancel it first')
  if (run.rerunBy)
    throw refused(id, `run ${run.rerunBy} already reruns it. Rerun the newest of them`)
  if (!run.rootRetained)
    throw refused(id, 'retention has begun to delete its family, so effects could be repeated')
  return { ...run, status: run.status }
}

function refused(id: string, why: string): CertezaError {
  return new CertezaError('conflict', `Run ${id} cannot be rerun: ${why}.`)
}

/** The key follows the newest run, so that signals and repeated starts reach it. */
async function takeOverKey(
  sql: Sql,
  { id, tenant, workflow, rule, key }: Original,
  rerunId: string,
): Promise<void> {
  if (!rule) return
  const values = [tenant, workflow, rule, key, rerunId]
  await sql.rows('UPDATE certeza.runs SET rule = $2 WHERE id = $1', [rerunId, rule])
  if (rule !== 'coalesce') {
    await sql.rows(
      'UPDATE certeza.run_keys SET run_id = $5 WHERE (tenant, workflow, rule, key, run_id) = ($1, $2, $3, $4, $6)',
      [...values, id],
    )
    return
  }
  const taken = await sql.rows(
    'INSERT INTO certeza.run_keys VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING RETURNING 1',
    values,
  )
  if (taken.length === 0)
    throw refused(id, `another run holds its coalesce key "${key}". Wait for that one to end`)
}

function asReused({ detail, ...entry }: Entry): NewEntry {
  return { ...entry, detail: { ...detail, message: undefined, reused: true } }
}

interface Newest {
  original: string
  id: string
  status: string | null
  output: Encoded | null
  begun: boolean
}

/**
 * A child that has completed, perhaps in a rerun of its own, is reused. One that stopped short is
 * rerun from there, and such a rerun that is under way is adopted. The rest are started afresh.
 */
async function carryChildren(
  sql: Sql,
  { children, from }: RerunPlan,
  parentId: string,
  { by, note }: Author,
): Promise<NewEntry[]> {
  const rows = await sql.rows<Newest>(
    `WITH RECURSIVE lineage AS (
       SELECT id AS original, id FROM unnest($1::uuid[]) id
       UNION ALL SELECT l.original, r.id FROM lineage l JOIN certeza.runs r ON r.rerun_of = l.id)
     SELECT l.original, l.id, e.status, e.output, EXISTS (SELECT FROM certeza.journal WHERE run_id = l.id) AS begun
     FROM lineage l LEFT JOIN certeza.run_ends e ON e.run_id = l.id
     WHERE NOT EXISTS (SELECT FROM certeza.runs WHERE rerun_of = l.id)`,
    [children.map(({ detail }) => detail?.id)],
  )
  const newest = new Map(rows.map((row) => [row.original, row]))
  const entries: NewEntry[] = []
  for (const { step, detail } of children) {
    const child = newest.get(detail?.id ?? '')
    const began = (id: string): number =>
      entries.push({ kind: 'child', step, event: 'began', detail: { id } })
    if (child?.status === 'completed') {
      if (step === from && child.id === child.original) continue
      entries.push({
        kind: 'child',
        step,
        event: 'completed',
        value: child.output,
        detail: { id: child.id, reused: true },
      })
    } else if (child?.status && child.begun) {
      began(await rerunRun(sql, undefined, child.id, { by, note }, parentId))
    } else if (child?.status === null && (await adopt(sql, child.id, parentId))) {
      began(child.id)
    }
  }
  return entries
}

async function adopt(sql: Sql, id: string, parentId: string): Promise<boolean> {
  // Locked, so that it cannot end between here and the commit without telling its new parent.
  const live = await sql.rows(
    'SELECT FROM certeza.queue WHERE id = $1 AND NOT cancelled FOR UPDATE',
    [id],
  )
  if (live.length === 0) return false
  await sql.rows('UPDATE certeza.runs SET parent_id = $2, attached = true WHERE id = $1', [
    id,
    parentId,
  ])
  return true
}

/** The effects behind reused steps count as the new run's, so that its certainty is whole. */
async function inheritEffects(
  sql: Sql,
  oldId: string,
  id: string,
  reused: NewEntry[],
): Promise<void> {
  const of = (kind: string): NewEntry[] =>
    reused.filter((entry) => entry.kind === kind && entry.event !== 'began')
  await sql.rows(
    `${WITH_DESCENDANTS('SELECT unnest($4::uuid[])')}
     INSERT INTO certeza.effect_links
     SELECT $2::uuid, effect_id, step, tenant, CASE WHEN status = 'awaiting' THEN 'answered' ELSE status END, optional, shielded
     FROM certeza.effect_links WHERE run_id = $1 AND step = ANY ($3::text[])
     UNION ALL
     SELECT $2, effect_id, '', tenant, 'answered', optional, shielded
     FROM family JOIN certeza.effect_links ON run_id = family.id
     ON CONFLICT DO NOTHING`,
    [
      oldId,
      id,
      of('effect').map(({ step }) => step),
      of('child').flatMap(({ detail }) => detail?.id ?? []),
    ],
  )
}

/** A signal that was acknowledged and never taken must not be lost with the old run. */
function unreadSignals(entries: Entry[], messages: Message[], runId: string): NewMessage[] {
  const consumed = new Set(entries.map(({ detail }) => detail?.message))
  return messages
    .filter(({ kind, seq }) => kind === 'signal' && !consumed.has(seq))
    .map(({ name, value }) => ({ runId, kind: 'signal', name, value }))
}
