import { Cancelled, type Context, PermanentError, type StepContext } from '../../index.ts'
import { READ_TEXT } from '../catalogue/built-in.ts'
import { addressOf } from '../catalogue/results.ts'

import { mapAtMost } from '../store/pace.ts'
import { PATIENT } from './jobs.ts'
import { buy, optionsOf, order, produce } from './obtain.ts'
import { isWhole, pageRequest, pageStates } from './pages.ts'
import { open, type PlannedStep, type Work } from './plan.ts'

/** A step gives its slot up after this many pages, so that a long scan lets others through. */
const PAGES_A_STEP = 16
/** So that the next pages are in the pool before the last page of a step ends. */
const STEPS_AT_ONCE = 2
const CALLS_AT_ONCE = 8

/** A step that failed for some pages. */
export interface Setback {
  step: PlannedStep
  error: unknown
}

/** Hears how many pages need no more reading: in all, or that many more. */
export type Progress = (done: { total: number } | { more: number }) => Promise<void>

/** Runs each entry that gives text on the pages that still need it. One page's failure stops no other. */
export async function readPages(
  ctx: Context,
  work: Work,
  pages: readonly number[],
  progress?: Progress,
): Promise<Setback[]> {
  const setbacks: Setback[] = []
  const steps = work.steps.filter(({ gives }) => gives === 'text')
  for (const [index, step] of steps.entries()) {
    const attempt = (reading: Promise<unknown>): Promise<unknown> =>
      reading.catch((error: unknown) => {
        if (error instanceof Cancelled) throw error
        setbacks.push({ step, error })
      })
    const { wanted, addresses } = await ctx.step(
      `look for ${step.name}`,
      () => findWanted(work, steps.slice(0, index + 1), pages, progress),
      PATIENT,
    )
    if (addresses) {
      const buyPage = async (page: number, at: number): Promise<void> => {
        await buy(ctx, work, step, `${step.name} page ${page}`, addresses[at] as string)
        if (progress) await ctx.step(`count ${step.name} page ${page}`, () => progress({ more: 1 }))
      }
      await mapAtMost(wanted, (page, at) => attempt(buyPage(page, at)), CALLS_AT_ONCE)
      continue
    }
    const readSome = (some: number[]): Promise<void> =>
      ctx.step(
        some.length > 1
          ? `${step.name} pages ${some[0]}-${some.at(-1)}`
          : `${step.name} page ${some[0]}`,
        (context) => readHere(work, step, some, context, progress),
        { ...optionsOf(work, step), heartbeatTimeout: '15m' },
      )
    await mapAtMost(inGroups(wanted), (some) => attempt(readSome(some)), STEPS_AT_ONCE)
  }
  return setbacks
}

/** The pages that the last of `steps` is to read and, if it is paid, the addresses of their orders. */
async function findWanted(
  work: Work,
  steps: PlannedStep[],
  pages: readonly number[],
  progress: Progress | undefined,
): Promise<{ wanted: number[]; addresses?: string[] }> {
  const opened = await open(work)
  const step = steps.at(-1) as PlannedStep
  const states = await pageStates(work, opened, steps, pages)
  const wanted = states.filter(({ skipped }) => skipped.includes(step)).map(({ number }) => number)
  const total = states.filter(isWhole).length
  if (total > 0) await progress?.({ total })
  const entry = work.desk.catalogue.get(step.use)
  if (!entry.paid) return { wanted }
  const addresses = await mapAtMost(wanted, async (page) => {
    const request = pageRequest(opened, step, page)
    const address = addressOf(opened.content, entry, request)
    await order(opened.content, step, address, request)
    return address
  })
  return { wanted, addresses }
}

/** Each page's result is stored as it ends, so another attempt repeats none of them. */
async function readHere(
  work: Work,
  step: PlannedStep,
  pages: number[],
  context: StepContext,
  progress: Progress | undefined,
): Promise<void> {
  const opened = await open(work)
  // A scan has only begun once it is past the text layer that it lacks.
  const counted = step.use === READ_TEXT ? undefined : progress
  await counted?.({ more: 0 })
  const errors: unknown[] = []
  const readOne = async (page: number): Promise<void> => {
    context.abortSignal.throwIfAborted()
    try {
      const request = pageRequest(opened, step, page)
      const { isNew } = await produce(work, opened.content, step, request, context)
      if (isNew) await counted?.({ more: 1 })
    } catch (error) {
      errors.push(error)
    }
    context.heartbeat(`page ${page}`)
  }
  await mapAtMost(pages, readOne, work.desk.reader.processes)
  if (errors.length > 0)
    throw errors.find((error) => !(error instanceof PermanentError)) ?? errors[0]
}

function inGroups(pages: number[]): number[][] {
  return Array.from({ length: Math.ceil(pages.length / PAGES_A_STEP) }, (_, group) =>
    pages.slice(group * PAGES_A_STEP, (group + 1) * PAGES_A_STEP),
  )
}
