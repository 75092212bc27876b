import { describeMs } from '../../core/duration.ts'
import { CertezaError, toError } from '../../core/errors.ts'
import { storableText } from '../../core/options.ts'
import type { Flight, Operation } from './operation.ts'
import type { StepContext } from './types.ts'

export type Work = (context: StepContext) => unknown
type Result = { value: unknown } | { error: Error }

interface Limits {
  timeoutMs: number
  heartbeatTimeoutMs: number | undefined
}

/** Ends when the work does or its time is up, whichever is first: hung code cannot be stopped. */
export async function runAttempt(
  { step, stage }: Operation,
  work: Work,
  attempt: number,
  { timeoutMs, heartbeatTimeoutMs }: Limits,
): Promise<Result> {
  const { clock, leaseMs, afterWork } = stage.host
  const timers: NodeJS.Timeout[] = []
  // Made on demand: most steps never look at it, and it costs more than the rest of an attempt.
  let controller: AbortController | undefined
  const abortController = (): AbortController => (controller ??= new AbortController())
  let end: (result: Result) => void = () => {}
  const ended = new Promise<Result>((resolve) => {
    end = resolve
  })
  const giveUpIn = (delayMs: number, why: string): NodeJS.Timeout => {
    const timer = setTimeout(() => {
      const error = new CertezaError('timeout', `It ${why} ${describeMs(delayMs)}`)
      end({ error })
      abortController().abort(error)
    }, delayMs)
    timers.push(timer.unref())
    return timer
  }
  const flight: Flight = {
    ...{ step, attempt, startedAt: clock.now() },
    abort(reason) {
      abortController().abort(reason)
      // Until it stops it keeps its capacity slot, but not for ever.
      giveUpIn(leaseMs, 'ignored its abortSignal for')
    },
  }
  giveUpIn(timeoutMs, 'timed out after')
  const pulse =
    heartbeatTimeoutMs === undefined
      ? undefined
      : giveUpIn(heartbeatTimeoutMs, 'timed out with no heartbeat for')
  const context: StepContext = {
    attempt,
    get abortSignal() {
      return abortController().signal
    },
    heartbeat(progress) {
      if (!stage.flights.has(flight)) return
      pulse?.refresh()
      flight.heartbeatAt = clock.now()
      if (progress !== undefined) flight.progress = storableText(String(progress), 200)
    },
  }

  stage.flights.add(flight)
  const working = async (): Promise<unknown> => work(context)
  working().then(
    (value) => end({ value }),
    (error: unknown) => end({ error: toError(error) }),
  )
  const result = await ended
  stage.flights.delete(flight)
  for (const timer of timers) clearTimeout(timer)
  const lost = afterWork && (await afterWork(step))
  return lost ? { error: lost } : result
}
