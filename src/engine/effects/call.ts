import { decode, type Encoded, encode } from '../../core/codec.ts'
import { describeMs } from '../../core/duration.ts'
import { CertezaError, PermanentError, show, toError } from '../../core/errors.ts'
import { holdMs, NoCapacity, NotStarted, Rejected } from '../../core/refusals.ts'
import { type StoredError, storeError } from '../../core/stored-error.ts'
import type { Lease } from '../queue/lease.ts'
import type { Effect, EffectContext } from './definition.ts'
import { type HttpClient, NeverLeft, type Wire } from './fetch.ts'
import type { Answered, Checked } from './ledger.ts'
import { referenceOf } from './reference.ts'

/** One call of an effect's `send` or `lookup`. */
export interface Call {
  effect: Effect
  key: string
  tenant: string
  input: Encoded
  http: HttpClient
  lease: Lease
  /** On the monotonic clock. For a send, it is read before the attempt is first written. */
  budgetFrom: number
}

export interface Evidence<Event> {
  event: Event
  result?: Encoded
}

export interface Sent extends Evidence<Answered> {
  /** If time ran out first: what `send` comes to in the end. */
  late?: Promise<Evidence<Answered>>
}

const MOST_MATCHES_KEPT = 100
// After the abort, our fetch needs a moment to report that a request never left.
const ABORT_GRACE_MS = 25

export async function send(call: Call, attempt: number): Promise<Sent> {
  const { effect, input } = call
  const answer = (fields: Omit<Answered, 'type' | 'attempt'>): Answered => ({
    type: 'answer',
    attempt,
    ...fields,
  })
  const { outcome, overdue, wire } = limited(call, (context, wire) =>
    invoke(() => effect.options.send(decode(input), context)).then(
      (value): Evidence<Answered> => {
        const { result, error } = keep(effect, value)
        return {
          event: answer({ outcome: 'confirmed', reference: referenceOf(effect, value), error }),
          result,
        }
      },
      (error: unknown) => ({ event: answer({ ...judge(error, wire), error: storeError(error) }) }),
    ),
  )
  const unanswered = (error: Error): Sent => ({
    event: answer({ ...doubt(wire), error: storeError(error) }),
    late: outcome,
  })
  return Promise.race([outcome, overdue.then(unanswered)])
}

/** The answer to an attempt that was committed and then not made. A blameless one is not spent. */
export function neverSent(attempt: number, blameless: boolean): Sent {
  const error = {
    name: 'NotStarted',
    message: blameless
      ? 'Nothing was sent: the worker was interrupted first'
      : "Nothing was sent: the effect's timeout ran out while its attempt was being recorded",
  }
  return {
    event: { type: 'answer', attempt, outcome: blameless ? 'deferred' : 'not_started', error },
  }
}

export async function lookup(call: Call, askedAt: number): Promise<Evidence<Checked>> {
  const { effect, input } = call
  const check = { type: 'check', askedAt, visibleAfterMs: effect.policy.visibleAfterMs } as const
  const failed = (error: unknown): Evidence<Checked> => ({
    event: { ...check, error: storeError(error) },
  })
  const found = (matches: unknown): Evidence<Checked> => {
    // Anything else, such as undefined from a forgotten return, must not read as "nothing there".
    // Nor must `[rows.find(…)]` read as a match when it found none.
    if (!Array.isArray(matches) || matches.includes(undefined) || matches.includes(null)) {
      throw new TypeError(
        `lookup returned ${show(matches)}; it must return an array of matches, empty if there is none`,
      )
    }
    const { result, error } = matches.length > 0 ? keep(effect, matches[0]) : {}
    const references = matches
      .slice(0, MOST_MATCHES_KEPT)
      .map((one) => referenceOf(effect, one) ?? null)
    return { event: { ...check, matches: references, error }, result }
  }
  const { outcome, overdue } = limited(call, (context) =>
    invoke(() => effect.options.lookup?.(decode(input), context))
      .then(found)
      .catch(failed),
  )
  return Promise.race([outcome, overdue.then(failed)])
}

const invoke = async (work: () => unknown): Promise<unknown> => work()

/** Runs `work` under the call's time budget and lease. `overdue` resolves if either ends first. */
function limited<Result>(
  { effect, key, tenant, http, lease, budgetFrom }: Call,
  work: (context: EffectContext, wire: Wire) => Promise<Result>,
): { outcome: Promise<Result>; overdue: Promise<Error>; wire: Wire } {
  const { timeoutMs } = effect.policy
  const endsAt = budgetFrom + timeoutMs
  const controller = new AbortController()
  const abortSignal = controller.signal
  const mayLeave = (): boolean => performance.now() < endsAt && lease.live
  const wire = http.wire({ abortSignal, mayLeave, lateWaitMs: timeoutMs })
  let cutShort: (error: Error) => void = () => {}
  const overdue = new Promise<Error>((resolve) => {
    cutShort = (error) => {
      controller.abort(error)
      setTimeout(resolve, ABORT_GRACE_MS, error)
    }
  })
  const timer = setTimeout(
    () => {
      cutShort(new CertezaError('timeout', `No answer came within ${describeMs(timeoutMs)}`))
    },
    Math.max(0, endsAt - performance.now()),
  )
  const stopWatching = lease.onLost(cutShort)
  const outcome = work({ key, tenant, fetch: wire.fetch, abortSignal }, wire).finally(() => {
    clearTimeout(timer)
    stopWatching()
    // Nothing may leave once the attempt has been judged.
    controller.abort(ATTEMPT_OVER)
  })
  return { outcome, overdue, wire }
}

const ATTEMPT_OVER = new Error('The attempt is over')

type Judgement = Pick<Answered, 'outcome' | 'retryAfterMs' | 'leftLate'>

function doubt({ leftLate }: Wire): Judgement {
  return leftLate ? { outcome: 'unknown', leftLate } : { outcome: 'unknown' }
}

/** Every error is a doubt, unless it is evidence that this attempt had no effect. */
function judge(error: unknown, wire: Wire): Judgement {
  if (wire.writesUnanswered > 0) return doubt(wire)
  if (error instanceof NoCapacity)
    return { outcome: 'deferred', retryAfterMs: holdMs(error.retryAfterMs) }
  if (error instanceof NotStarted)
    return { outcome: 'not_started', retryAfterMs: error.retryAfterMs }
  if (error instanceof Rejected) return { outcome: 'rejected' }
  if (!(error instanceof NeverLeft) || wire.writesLeft > 0) return doubt(wire)
  return { outcome: error.cause instanceof PermanentError ? 'rejected' : 'not_started' }
}

function keep({ name }: Effect, value: unknown): { result?: Encoded; error?: StoredError } {
  try {
    return { result: encode(`Effect "${name}" was carried out, but its result`, value) }
  } catch (error) {
    return { error: storeError(toError(error)) }
  }
}
