import { type Workflow, workflow } from '../../index.ts'
import type { Host } from '../../server/module.ts'
import { ERASURE, STUBBORN, TRIAL_EXPIRY } from '../run/jobs.ts'
import { closeErasure, deleteBlobs, type ErasureJob, eraseTrial, STOPPING_MS } from './erase.ts'

export function erasureWorkflows(host: Host): Workflow[] {
  return [erasureWorkflow(host), trialExpiryWorkflow(host)]
}

function erasureWorkflow(host: Host): Workflow<ErasureJob, void> {
  return workflow({ name: ERASURE }, async (ctx, { document, prefixes, lingerMs }: ErasureJob) => {
    const deleteAll = (name: string): Promise<void> =>
      ctx.step(name, () => deleteBlobs(host, ctx.tenant, prefixes), STUBBORN)
    await deleteAll('delete')
    await ctx.sleep('let steps stop', STOPPING_MS)
    await deleteAll('delete again')
    await ctx.sleep('let steps time out', lingerMs)
    await deleteAll('delete the last')
    await ctx.step('close', () => closeErasure(host.database, document), STUBBORN)
  })
}

function trialExpiryWorkflow(host: Host): Workflow<{ document: string }, void> {
  return workflow({ name: TRIAL_EXPIRY }, async (ctx, { document }: { document: string }) => {
    await ctx.sleep('keep it', '1d')
    await ctx.step('erase', () => eraseTrial(host, ctx.tenant, document), STUBBORN)
  })
}
