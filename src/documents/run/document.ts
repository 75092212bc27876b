import { Cancelled, type Context, type Workflow, workflow } from '../../index.ts'
import type { Stored } from '../catalogue/outputs.ts'
import { outputOf } from '../catalogue/results.ts'
import type { Desk } from '../desk.ts'
import { DocumentFault } from '../model/faults.ts'
import type { Failure, Warning } from '../schemas/documents.ts'
import { getJson } from '../store/blobs.ts'
import { mapAtMost } from '../store/pace.ts'
import { countPages, failRun, makeSections, progressOf } from './document-rows.ts'
import { CANCELLED, failureOf, type Place, skipped } from './failure.ts'
import { outlinesOf } from './findings.ts'
import { DOCUMENT, type DocumentJob, PATIENT, type SectionJob, STUBBORN } from './jobs.ts'
import { obtain } from './obtain.ts'
import { pageStates, refOf } from './pages.ts'
import { makePlan, open, type Work } from './plan.ts'
import { readPages, type Setback } from './read-pages.ts'
import { aloneOnFile } from './twins.ts'

const SECTIONS_AT_ONCE = 20

/** Reads a document's pages, splits it, and has a child run for each section. */
export function documentWorkflow(
  desk: Desk,
  section: Workflow<SectionJob, void>,
): Workflow<DocumentJob, void> {
  return workflow({ name: DOCUMENT }, async (ctx, job: DocumentJob) => {
    const { tenant, runId } = ctx
    const fail = (name: string, failure: Failure): Promise<void> =>
      ctx.step(name, () => failRun(desk.host, tenant, job.document, runId, failure), STUBBORN)
    const place: Place = {}
    try {
      const plan = await ctx.step('plan', () => makePlan(desk, tenant, job), PATIENT)
      const { version, numbers } = await divide(ctx, { ...plan, desk, tenant, job }, place)
      const errors: unknown[] = []
      const readSection = (number: number): Promise<unknown> =>
        ctx
          .child(`section ${number}`, section, { ...job, version, section: number })
          .catch((error: unknown) => errors.push(error))
      await mapAtMost(numbers, readSection, SECTIONS_AT_ONCE)
      if (errors.length > 0) throw errors[0]
    } catch (error) {
      // A cleanup would keep an operator from rerunning it, so only a cancellation has one.
      const cancelled = (): Promise<void> =>
        ctx.cleanup(() => fail('record the cancellation', CANCELLED))
      await fail('record the failure', failureOf(error, place.step)).catch((again: unknown) => {
        if (again instanceof Cancelled) return cancelled()
        throw again
      })
      throw error
    }
  })
}

/** Splitting needs the text, so the entries that give it run first, wherever they are listed. */
async function divide(
  ctx: Context,
  work: Work,
  place: Place,
): Promise<{ version: number; numbers: number[] }> {
  const count = await ctx.step(
    'open',
    ({ abortSignal }) => countPages(work, ctx.runId, abortSignal),
    {
      ...{ retry: { attempts: 6 }, capacity: work.desk.parsing },
    },
  )
  const pages = Array.from({ length: count }, (_, index) => index + 1)
  const progress = progressOf(work, ctx.runId)
  const setbacks = await aloneOnFile(ctx, work, () => readPages(ctx, work, pages, progress))
  const grave = setbacks.filter(({ step }) => !step.optional)
  const unread =
    grave.length > 0
      ? await ctx.step('find the unread', () => findUnread(work, pages, grave), PATIENT)
      : []
  // With no text there is nothing to split by, and sections made now would be wrong for good.
  if (unread.length === count) {
    place.step = grave[0]?.step.use
    throw grave[0]?.error
  }

  const step = work.steps.find(({ gives }) => gives === 'sections')
  let sections = [pages]
  const warnings: Warning[] = []
  if (step) {
    try {
      const address = await obtain(ctx, work, step, async (opened) => ({
        pages: (await pageStates(work, opened, work.steps, pages)).map(refOf),
        types: outlinesOf(opened.pipeline),
      }))
      sections = await ctx.step(
        'check the sections',
        () => readSplit(work, step.use, address as string, pages),
        PATIENT,
      )
    } catch (error) {
      place.step = step.use
      if (!step.optional || error instanceof Cancelled) throw error
      place.step = undefined
      warnings.push(skipped(step.use, error))
    }
  }
  const parts = sections.map((own) => {
    const setback = grave[unread.find(({ page }) => own.includes(page))?.setback ?? -1]
    return {
      pages: own,
      warnings,
      error: setback ? failureOf(setback.error, setback.step.use) : null,
    }
  })
  const version = await ctx.step(
    'make the sections',
    () => makeSections(work, ctx.runId, count, parts),
    STUBBORN,
  )
  return { version, numbers: sections.map((_, index) => index + 1) }
}

async function findUnread(
  work: Work,
  pages: number[],
  grave: Setback[],
): Promise<{ page: number; setback: number }[]> {
  const states = await pageStates(work, await open(work), work.steps, pages)
  return states
    .map(({ number, skipped }) => ({
      page: number,
      setback: grave.findIndex(({ step }) => skipped.includes(step)),
    }))
    .filter(({ setback }) => setback >= 0)
}

async function readSplit(
  work: Work,
  entry: string,
  address: string,
  pages: number[],
): Promise<number[][]> {
  const { blobs } = work.desk.content(work.tenant, work.content)
  const sections = outputOf(
    await getJson<Stored<number[][]>>(blobs, address),
    `The entry "${entry}"`,
  )
  if (sections.flat().some((page) => page > pages.length)) {
    throw new DocumentFault('bad_configuration', `The entry "${entry}" gave a page past the last.`)
  }
  // A document that is all blank still has something to show.
  return sections.length > 0 ? sections : [pages]
}
