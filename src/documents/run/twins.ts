import type { Client, Context } from '../../index.ts'
import { IN_FLIGHT } from '../store/documents.ts'
import { STUBBORN } from './jobs.ts'
import type { Work } from './plan.ts'
import { unlessOver } from './tasks.ts'

const FREE = 'file is free'
const FIRST_WAIT_MS = 5000
const LONGEST_WAIT_MS = 300_000
const MOST_TOLD = 100

/** Runs `read` while no other run reads the same content, so that the second finds it all done. */
export async function aloneOnFile<Result>(
  ctx: Context,
  work: Work,
  read: () => Promise<Result>,
): Promise<Result> {
  let waitMs = FIRST_WAIT_MS
  while (!(await ctx.step('take the file', () => take(work, ctx.runId), STUBBORN))) {
    // A holder that is cancelled or paused tells nobody.
    await ctx.waitForSignal(FREE, { timeout: waitMs })
    waitMs = Math.min(waitMs * 2, LONGEST_WAIT_MS)
  }
  const result = await read()
  await ctx.step('release the file', () => release(work, ctx.runId), STUBBORN)
  return result
}

async function take({ desk: { host }, tenant, content }: Work, runId: string): Promise<boolean> {
  const swap = async (from: string | null): Promise<string> => {
    const [row] = await host.database.read<{ reader: string }>(
      `UPDATE certeza.document_contents SET reader = CASE WHEN reader IS NULL OR reader = $3 THEN $2 ELSE reader END
       WHERE id = $1 RETURNING reader`,
      [content, runId, from],
    )
    return row?.reader ?? runId
  }
  const holder = await swap(null)
  if (holder === runId) return true
  return !(await isReading(host.engine.tenant(tenant), holder)) && (await swap(holder)) === runId
}

/** One that waits for a person or a paid call is not worth waiting for: the call would be shared. */
async function isReading(client: Client, runId: string): Promise<boolean> {
  const run = await client.runs.get(runId).catch(unlessOver)
  if (run?.status === 'waiting') return run.waitingFor.every(({ kind }) => kind !== 'effect')
  return run?.status === 'queued' || run?.status === 'running'
}

async function release({ desk: { host }, tenant, content }: Work, runId: string): Promise<void> {
  await host.database.read(
    'UPDATE certeza.document_contents SET reader = NULL WHERE id = $1 AND reader = $2',
    [content, runId],
  )
  const waiting = await host.database.read<{ id: string }>(
    `SELECT run_id AS id FROM certeza.document_versions
     WHERE content = $1 AND status IN ${IN_FLIGHT} AND run_id <> $2 ORDER BY run_id LIMIT ${MOST_TOLD}`,
    [content, runId],
  )
  for (const { id } of waiting) await host.engine.tenant(tenant).signal(id, FREE).catch(unlessOver)
}
