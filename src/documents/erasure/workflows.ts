import { type Workflow, workflow } from '../../index.ts'
import type { Host } from '../../server/module.ts'
import type { Store } from '../../server/route.ts'
import { ERASURE, STUBBORN, TRIAL_EXPIRY } from '../run/jobs.ts'
import { deleteUnder } from '../store/blobs.ts'
import { type ErasureJob, eraseDocument } from './erase.ts'

const MINUTE_MS = 60_000

export function erasureWorkflows(host: Host): Workflow[] {
  return [erasureWorkflow(host), trialExpiryWorkflow(host)]
}

function erasureWorkflow(host: Host): Workflow<ErasureJob, void> {
  return workflow({ name: ERASURE }, async (ctx, { prefixes, lingerMs }: ErasureJob) => {
    async function deleteAll(): Promise<void> {
      const { blobs } = host.engine.tenant(ctx.tenant)
      for (const prefix of prefixes) await deleteUnder(blobs, prefix)
    }
    try {
      await ctx.step('delete', deleteAll, STUBBORN)
      // Most steps stop as soon as their run is cancelled. The others have until their timeout.
      await ctx.sleep('let steps stop', MINUTE_MS)
      await ctx.step('delete again', deleteAll, STUBBORN)
      await ctx.sleep('let steps time out', lingerMs)
    } finally {
      await ctx.cleanup(() => ctx.step('delete the last', deleteAll, STUBBORN))
    }
  })
}

function trialExpiryWorkflow(host: Host): Workflow<{ document: string }, void> {
  return workflow({ name: TRIAL_EXPIRY }, async (ctx, { document }: { document: string }) => {
    async function erase(store: Store): Promise<void> {
      const { database } = store
      const [found] = await database.rows('SELECT true FROM certeza.documents WHERE id = $1', [
        document,
      ])
      if (!found) return
      await eraseDocument(host, store, ctx.tenant, document, TRIAL_EXPIRY)
      await database.rows(
        `WITH versions AS (DELETE FROM certeza.document_versions WHERE document = $1)
         DELETE FROM certeza.documents WHERE id = $1`,
        [document],
      )
    }
    try {
      await ctx.sleep('keep it', '1d')
    } finally {
      await ctx.cleanup(() =>
        ctx.step('erase', () => host.transaction(ctx.tenant, erase), STUBBORN),
      )
    }
  })
}
