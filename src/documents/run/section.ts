import { Cancelled, type Context, type Workflow, workflow } from '../../index.ts'
import type { Desk } from '../desk.ts'
import { type PageRef, withEdits } from '../model/section.ts'
import type { Warning } from '../schemas/documents.ts'
import { keep } from '../store/blobs.ts'
import { readEdits } from '../store/sections.ts'
import { CANCELLED, failureOf, type Place, skipped } from './failure.ts'
import {
  type Found,
  findingsOf,
  gather,
  questionFor,
  type StepResult,
  startingPoint,
} from './findings.ts'
import { PATIENT, SECTION, type SectionJob, STUBBORN } from './jobs.ts'
import { obtain } from './obtain.ts'
import { isWhole, pageStates, refOf } from './pages.ts'
import { makePlan, type Opened, open, type Work } from './plan.ts'
import { readPages } from './read-pages.ts'
import { type Begun, beginSection, type Outcome, recordSection } from './section-rows.ts'

/** Takes one section through the steps of its pipeline, and records it in its document. */
export function sectionWorkflow(desk: Desk): Workflow<SectionJob, void> {
  return workflow({ name: SECTION }, async (ctx, job: SectionJob) => {
    const { tenant, runId } = ctx
    const record = (name: string, outcome: Outcome): Promise<void> =>
      ctx.step(name, () => recordSection(desk.host, tenant, job, runId, outcome), STUBBORN)
    const place: Place = {}
    try {
      const begun = await ctx.step(
        'begin',
        () => beginSection(desk.host, tenant, job, runId),
        STUBBORN,
      )
      const plan = await ctx.step('plan', () => makePlan(desk, tenant, job), PATIENT)
      await record('record', await read(ctx, { ...plan, desk, tenant, job }, begun, place))
    } catch (error) {
      // A cleanup would keep an operator from rerunning it, so only a cancellation has one.
      if (error instanceof Cancelled) {
        await ctx.cleanup(() => record('record the cancellation', { error: CANCELLED }))
      } else await record('record the failure', { error: failureOf(error, place.step) })
      throw error
    }
  })
}

async function read(ctx: Context, work: Work, begun: Begun, place: Place): Promise<Outcome> {
  const warnings = new Map<string, Warning>()
  const failed = ({ use, name, optional }: Work['steps'][0], error: unknown): void => {
    place.step = use
    if (!optional || error instanceof Cancelled) throw error
    warnings.set(name, skipped(use, error))
    place.step = undefined
  }
  for (const { step, error } of await readPages(ctx, work, begun.pages)) failed(step, error)

  const { pages, unreadable } = await ctx.step(
    'find the text',
    () => findText(work, begun),
    PATIENT,
  )
  const results: StepResult[] = []
  const recall = async (opened: Opened): Promise<Found> => {
    const edits = await readEdits(opened.content.blobs, begun.edits)
    return gather(opened, startingPoint(opened.pipeline, work.steps, edits), results)
  }
  for (const step of work.steps) {
    if (step.gives === 'text' || step.gives === 'sections') continue
    try {
      const address = await obtain(ctx, work, step, async (opened) =>
        questionFor(step, opened.pipeline, pages, await recall(opened)),
      )
      if (address) results.push({ step, address })
    } catch (error) {
      failed(step, error)
    }
  }

  async function conclude(): Promise<Outcome> {
    const opened = await open(work)
    const { blobs } = opened.content
    const findings = findingsOf(opened.pipeline, pages, await recall(opened))
    const key = await keep(blobs, work.job.document, findings)
    const { questions } = withEdits(key, findings, await readEdits(blobs, begun.edits))
    return {
      findings: key,
      edits: begun.edits,
      type: findings.type,
      questions,
      warnings: [...begun.warnings, ...unreadable, ...warnings.values()],
    }
  }
  return ctx.step('conclude', conclude, PATIENT)
}

async function findText(
  work: Work,
  { pages }: Begun,
): Promise<{ pages: PageRef[]; unreadable: Warning[] }> {
  const states = await pageStates(work, await open(work), work.steps, pages)
  const unreadable = states
    .filter((page) => !isWhole(page))
    .map(({ number: page }): Warning => {
      return { code: 'unreadable_page', page, message: `Page ${page} could not be read in full.` }
    })
  return { pages: states.map(refOf), unreadable }
}
