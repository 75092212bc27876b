import { type Context, type Task, type Workflow, workflow } from '../../index.ts'
import type { Host } from '../../server/module.ts'
import type { Store } from '../../server/route.ts'
import { taskOf } from '../run/tasks.ts'
import { countInFlight } from '../store/documents.ts'
import { findReview, keepDecision } from './decisions.ts'
import { CHANGED, DECISION, REQUEST, REVIEW } from './names.ts'
import { cancelRequest, findRequest } from './requests.ts'
import { review } from './review.ts'
import { type DossierKey, type DossierRow, lockDossier, readDossier } from './rows.ts'
import { CHOICES } from './schemas.ts'

const LONGEST_WAIT_MS = 600_000
const STUBBORN = { retry: { attempts: 20 } }

export function dossierWorkflows(host: Host): Workflow[] {
  return [reviewWorkflow(host), decisionWorkflow(host), requestWorkflow(host)]
}

function reviewWorkflow(host: Host): Workflow<{ dossier: string }, { review: number | null }> {
  async function look(key: DossierKey): Promise<'reviewed' | 'in_flight' | 'ready'> {
    const { revision, reviewed, urgent } = await readDossier(host.database, key)
    if (reviewed >= revision) return 'reviewed'
    if (urgent > reviewed) return 'ready'
    return (await countInFlight(host.database, key.tenant, key.id)) > 0 ? 'in_flight' : 'ready'
  }

  return workflow({ name: REVIEW }, async (ctx, { dossier }: { dossier: string }) => {
    const key = { tenant: ctx.tenant, id: dossier }
    const deadline = ctx.now().getTime() + LONGEST_WAIT_MS
    for (;;) {
      const state = await ctx.step('look', () => look(key), STUBBORN)
      if (state === 'reviewed') return { review: null }
      const timeout = deadline - ctx.now().getTime()
      if (state === 'ready' || timeout <= 0) break
      if (!(await ctx.waitForSignal(CHANGED, { timeout })).received) break
    }
    return { review: await ctx.step('review', () => review(host, key, ctx.runId), STUBBORN) }
  })
}

/** Opens a task, and hands a decision to `keep`, even if the run is cancelled before it hears of it. */
async function askAndKeep(
  host: Host,
  ctx: Context,
  question: { title: string; choices: readonly string[]; payload: { dossier: string } },
  keep: (store: Store, dossier: DossierRow, task: Task) => Promise<void>,
): Promise<{ choice: string | null }> {
  async function record(store: Store): Promise<void> {
    const key = { tenant: ctx.tenant, id: question.payload.dossier }
    const dossier = await lockDossier(store.database, key)
    const task = await taskOf(store.client, ctx.runId)
    if (task?.status === 'decided') await keep(store, dossier, task)
  }
  try {
    return { choice: (await ctx.ask('ask', question)).choice }
  } finally {
    await ctx.cleanup(() =>
      ctx.step('record', () => host.transaction(ctx.tenant, record), STUBBORN),
    )
  }
}

function decisionWorkflow(host: Host): Workflow {
  type Input = { dossier: string; version: number; review: number }
  return workflow({ name: DECISION }, (ctx, { dossier, version, review }: Input) => {
    const title = `Review dossier ${dossier}, version ${version}`
    const payload = { kind: 'dossier', dossier, version }
    return askAndKeep(host, ctx, { title, choices: CHOICES, payload }, async (store, row, task) => {
      const judged = await findReview(store.database, row, review)
      if (judged) await keepDecision(store.database, row, judged, task)
    })
  })
}

function requestWorkflow(host: Host): Workflow {
  type Input = { dossier: string; request: string; type: string | null }
  return workflow({ name: REQUEST }, (ctx, { dossier, request, type }: Input) => {
    const title = `Provide a document${type ? ` (${type})` : ''} for dossier ${dossier}`
    const payload = { kind: 'request', dossier, request }
    const question = { title, choices: ['cancel'], payload }
    return askAndKeep(host, ctx, question, async (store, row, task) => {
      const asked = await findRequest(store.database, row, request)
      const author = { by: task.by as string, note: task.note ?? undefined }
      if (asked?.status === 'open') await cancelRequest(store, row, asked, author)
    })
  })
}
