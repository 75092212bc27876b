import { describeMs } from '../../core/duration.ts'
import { CertezaError, toError } from '../../core/errors.ts'
import { storableText } from '../../core/options.ts'
import { NoCapacity } from '../../core/refusals.ts'
import { errorType, inSpan, type SpanEnding } from '../../core/spans.ts'
import type { StepInFlight } from '../queue/activity.ts'
import { workflowOf } from '../queue/lanes.ts'
import type { Flight, Operation, Stage } from './operation.ts'
import type { StepContext } from './types.ts'

export type Work = (context: StepContext) => unknown
type Result = { value: unknown } | { error: Error }

interface Limits {
  timeoutMs: number
  heartbeatTimeoutMs: number | undefined
}

/** Ends when the work does or its time is up, whichever is first: hung code cannot be stopped. */
export function runAttempt(
  { step, stage }: Operation,
  work: Work,
  attempt: number,
  limits: Limits,
): Promise<Result> {
  const { id, tenant, lane } = stage.job
  const workflow = workflowOf(lane)
  const facts = {
    'certeza.tenant': tenant,
    'certeza.workflow': workflow,
    'certeza.run.id': id,
    'certeza.step': step,
    'certeza.attempt': attempt,
  }
  const report = { step, attempt, startedAt: stage.host.clock.now() }
  const begin = (): Promise<Result> =>
    new Promise((end) => void new Attempt(stage, report, end).run(work, limits))
  const ended = inSpan(`step ${workflow}`, facts, begin, endingOf)
  const { afterWork } = stage.host
  if (!afterWork) return ended
  return ended.then(async (result) => {
    const error = await afterWork(step)
    return error ? { error } : result
  })
}

function endingOf(result: Result): SpanEnding {
  if ('value' in result) return { outcome: 'completed' }
  if (result.error instanceof NoCapacity) return { outcome: 'deferred' }
  return { outcome: 'failed', failure: errorType(result.error) }
}

class Attempt implements Flight {
  readonly report: StepInFlight
  readonly #stage: Stage
  readonly #resolve: (result: Result) => void
  #controller: AbortController | undefined
  #deadline: NodeJS.Timeout | undefined
  #pulse: NodeJS.Timeout | undefined
  #grace: NodeJS.Timeout | undefined

  constructor(stage: Stage, report: StepInFlight, resolve: (result: Result) => void) {
    this.#stage = stage
    this.report = report
    this.#resolve = resolve
  }

  // Made on demand: most steps never look at it, and it costs more than the rest of an attempt.
  get controller(): AbortController {
    this.#controller ??= new AbortController()
    return this.#controller
  }

  async run(work: Work, { timeoutMs, heartbeatTimeoutMs }: Limits): Promise<void> {
    this.#deadline = this.#giveUpIn(timeoutMs, 'timed out after')
    if (heartbeatTimeoutMs !== undefined) {
      this.#pulse = this.#giveUpIn(heartbeatTimeoutMs, 'timed out with no heartbeat for')
    }
    this.#stage.flights.add(this)
    try {
      this.#end({ value: await work(new AttemptContext(this)) })
    } catch (error) {
      this.#end({ error: toError(error) })
    }
  }

  heartbeat(progress: string | undefined): void {
    if (!this.#stage.flights.has(this)) return
    this.#pulse?.refresh()
    this.report.heartbeatAt = this.#stage.host.clock.now()
    if (progress !== undefined) this.report.progress = storableText(String(progress), 200)
  }

  abort(reason: Error): void {
    // Until it stops it keeps its capacity slot, but not for ever.
    this.#grace ??= this.#giveUpIn(this.#stage.host.leaseMs, 'ignored its abortSignal for')
    this.controller.abort(reason)
  }

  #giveUpIn(delayMs: number, why: string): NodeJS.Timeout {
    return setTimeout(() => {
      const error = new CertezaError('timeout', `It ${why} ${describeMs(delayMs)}`)
      this.#end({ error })
      this.controller.abort(error)
    }, delayMs).unref()
  }

  #end(result: Result): void {
    this.#stage.flights.delete(this)
    clearTimeout(this.#deadline)
    clearTimeout(this.#pulse)
    clearTimeout(this.#grace)
    this.#resolve(result)
  }
}

// A class, because V8 puts an object literal's getter in old space, where it kept whole runs alive.
class AttemptContext implements StepContext {
  readonly attempt: number
  readonly heartbeat: StepContext['heartbeat']
  readonly #of: Attempt

  constructor(of: Attempt) {
    this.#of = of
    this.attempt = of.report.attempt
    this.heartbeat = (progress) => of.heartbeat(progress)
  }

  get abortSignal(): AbortSignal {
    return this.#of.controller.signal
  }
}
