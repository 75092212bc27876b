import { toTimerMs } from '../../core/duration.ts'
import { backoffMs, retryPolicy } from '../../core/retry.ts'
import {
  type Context,
  NotStarted,
  PermanentError,
  Rejected,
  type StepContext,
  StepError,
  type StepOptions,
} from '../../index.ts'
import { type PaidEffect, placeOrder } from '../catalogue/paid.ts'
import { addressOf, outputOf, prepareCall, type Request } from '../catalogue/results.ts'
import { putJson } from '../store/blobs.ts'
import type { Content } from '../store/contents.ts'
import { PATIENT } from './jobs.ts'
import { type Opened, open, type PlannedStep, type Work } from './plan.ts'

/** Half a minute in all. */
const RETRY = { attempts: 6 }

const IN_DOUBT =
  'A paid call got no answer, and may have been charged. To have its result, settle its effect and read the document again.'

export function optionsOf({ desk }: Work, { use, retry, timeout }: PlannedStep): StepOptions {
  return {
    retry: { ...RETRY, ...retry },
    timeout,
    capacity: desk.catalogue.get(use).options.capacity,
  }
}

/** Runs an entry here, unless its result exists. */
export async function produce(
  { desk, tenant }: Work,
  content: Content,
  step: PlannedStep,
  request: Request,
  { abortSignal }: StepContext,
): Promise<{ address: string; isNew: boolean }> {
  const entry = desk.catalogue.get(step.use)
  const address = addressOf(content, entry, request)
  if (await content.blobs.has(address)) return { address, isNew: false }
  const call = await prepareCall(entry, content, request)
  const key = `${content.id}-${address.slice(-32)}`
  const result = await call({ tenant, key, fetch, abortSignal })
  outputOf(result, `The entry "${entry.name}"`)
  await putJson(content.blobs, address, result)
  return { address, isNew: true }
}

export function order(
  content: Content,
  { timeout }: PlannedStep,
  address: string,
  request: Request,
): Promise<void> {
  const timeoutMs = timeout === undefined ? undefined : toTimerMs('timeout', timeout)
  return placeOrder(content, address, { ...request, timeoutMs })
}

/** Buys a result that has been ordered. Its address is the intent, so all who want it share one call. */
export async function buy(
  ctx: Context,
  { desk, content }: Work,
  step: PlannedStep,
  name: string,
  address: string,
): Promise<void> {
  const effect = desk.effects.get(step.use) as PaidEffect
  const policy = retryPolicy({ ...RETRY, ...step.retry })
  for (let attempt = 1; ; attempt++) {
    const call = attempt === 1 ? name : `${name}, attempt ${attempt}`
    try {
      const given = { content, address }
      if (!step.optional) return void (await ctx.effect(call, effect, given, { intent: address }))
      // An optional step does not hold its document up until a person settles a doubt.
      const { certainty, error } = await ctx.effect(call, effect, given, {
        intent: address,
        optional: true,
      })
      if (certainty === 'confirmed') return
      throw certainty === 'unknown' ? new Error(IN_DOUBT) : error
    } catch (error) {
      if (!isWorthRetrying(error) || attempt >= policy.attempts) throw error
      const askedMs = error.cause instanceof NotStarted ? error.cause.retryAfterMs : 0
      const waitMs = Math.max(backoffMs(policy, attempt, ctx.random()), askedMs ?? 0)
      await ctx.sleep(`${call}, backoff`, waitMs)
    }
  }
}

/** An effect's `StepError` proves that nothing was bought, as when a connection was refused. */
function isWorthRetrying(error: unknown): error is StepError {
  if (!(error instanceof StepError)) return false
  return !(error.cause instanceof Rejected || error.cause.cause instanceof PermanentError)
}

/**
 * Has one step's result exist, and gives its address: null where `ask` has nothing to ask. A result
 * that exists already takes no place in any line.
 */
export async function obtain(
  ctx: Context,
  work: Work,
  step: PlannedStep,
  ask: (opened: Opened) => Promise<Request['input'] | undefined>,
): Promise<string | null> {
  const entry = work.desk.catalogue.get(step.use)
  async function withRequest<Result>(
    use: (content: Content, request: Request) => Promise<Result>,
  ): Promise<Result | null> {
    const opened = await open(work)
    const input = await ask(opened)
    return input ? use(opened.content, { settings: opened.settings[step.index], input }) : null
  }
  if (entry.paid || entry.options.capacity) {
    const found = await ctx.step(
      `look for ${step.name}`,
      () =>
        withRequest(async (content, request) => {
          const address = addressOf(content, entry, request)
          const exists = await content.blobs.has(address)
          if (!exists && entry.paid) await order(content, step, address, request)
          return { address, exists }
        }),
      PATIENT,
    )
    if (!found || found.exists) return found?.address ?? null
    if (entry.paid) return buy(ctx, work, step, step.name, found.address).then(() => found.address)
  }
  return ctx.step(
    step.name,
    (context) =>
      withRequest(
        async (content, request) => (await produce(work, content, step, request, context)).address,
      ),
    optionsOf(work, step),
  )
}
