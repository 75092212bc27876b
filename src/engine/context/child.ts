import { encode } from '../../core/codec.ts'
import { derivedId } from '../../core/ids.ts'
import { storeError } from '../../core/stored-error.ts'
import type { Entry, Outcome } from '../journal/entries.ts'
import { outcomeOf } from '../journal/messages.ts'
import type { Absorbed, NewRun } from '../runs/start.ts'
import { newRun, type Placement, started } from '../runs/start-options.ts'
import type { Workflow } from '../runs/workflow.ts'
import type { Operation } from './operation.ts'
import { topic } from './waits.ts'

export interface Offspring {
  workflow: Workflow
  input: unknown
  placement: Placement
}

export async function performChild(operation: Operation, child: Offspring): Promise<void> {
  const { step, shielded, stage } = operation
  const began =
    operation.lastNote ??
    (await begin(operation, child, { attached: true, shielded, rootId: stage.job.run.rootId }))
  if (!began) return
  const runId = began.detail?.id as string
  await operation.finish(
    outcomeOf(await operation.message({ kind: 'child', step, runId }, topic('child', step))),
  )
}

export async function performStart(operation: Operation, detached: Offspring): Promise<void> {
  const { run } = operation.stage.job
  const earlier = await startedEarlier(operation, detached)
  if (earlier) return operation.finish(startOutcome(earlier, false))
  // With no rule of its own, its place in the family is its key, so a rerun finds it again.
  const rule = detached.placement.rule ? {} : ({ rule: 'step', key: scopeOf(operation) } as const)
  // Whether a key's holder has the same input is not in the note, so that is asked again.
  const { lastNote } = operation
  const unchecked =
    detached.placement.rule === 'key' && lastNote?.detail?.id !== lastNote?.detail?.proposed
  const began =
    lastNote && !unchecked
      ? lastNote
      : await begin(operation, detached, { ...rule, originId: run.rootId })
  if (!began) return
  const { id, proposed } = began.detail ?? {}
  await operation.finish(startOutcome(id as string, id === proposed))
}

function startOutcome(id: string, created: boolean): Outcome {
  return { event: 'completed', value: encode('The start', { id, created }), detail: { id } }
}

/** A `dedupe` or `coalesce` key is let go in time, so a rerun asks its lineage what this call started. */
async function startedEarlier(
  operation: Operation,
  { placement }: Offspring,
): Promise<string | undefined> {
  const { job, host } = operation.stage
  const lapses = placement.rule === 'dedupe' || placement.rule === 'coalesce'
  if (!lapses || operation.lastNote || job.run.rootId === job.id) return undefined
  const [earlier] = await host.database.persist(() =>
    host.database.rows<{ id: string }>(
      `SELECT j.detail->>'id' AS id FROM certeza.runs r JOIN certeza.journal j ON j.run_id = r.id
       WHERE (r.id = $1 OR r.scope = $1) AND r.id <> $2 AND j.kind = 'start' AND j.detail ? 'id'
         AND replace(j.step, r.id::text, $1::text) = $3 LIMIT 1`,
      [job.run.scope, job.id, operation.acrossReruns(operation.step)],
    ),
  )
  return earlier?.id
}

/** The same for this call in every rerun, so the effects of what it starts are the same intents. */
function scopeOf(operation: Operation): string {
  const { kind, step, stage } = operation
  return derivedId(stage.job.run.scope, `${kind}:${operation.acrossReruns(step)}`)
}

/** Starts the run. If it is refused, that is recorded as the outcome and nothing comes back. */
async function begin(
  operation: Operation,
  { workflow, input, placement }: Offspring,
  ties: Partial<NewRun>,
): Promise<Entry | undefined> {
  const { job, host } = operation.stage
  const refuse = async (error: unknown): Promise<undefined> => {
    const outcome: Outcome = { event: 'failed', detail: { error: storeError(error) } }
    await operation.finish(outcome)
  }
  const family = {
    parentId: job.id,
    parentStep: operation.step,
    scope: scopeOf(operation),
    ...ties,
  }
  const run = await newRun(workflow, input, { tenant: job.tenant, ...placement, ...family }).catch(
    refuse,
  )
  if (!run) return undefined
  const note = { event: 'began', detail: { id: run.id, proposed: run.id } } as const
  const { entry, receipt } = await operation.write(
    host.writers.children,
    note,
    { ref: run.id, run },
    run.input.length,
  )
  try {
    const { id } = started(run, receipt.results?.[run.id] as Absorbed[string] | undefined)
    return { ...entry, detail: { ...note.detail, id } }
  } catch (error) {
    return refuse(error)
  }
}
