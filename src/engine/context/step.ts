import { encode } from '../../core/codec.ts'
import { toTimerMs } from '../../core/duration.ts'
import { PermanentError } from '../../core/errors.ts'
import { newId } from '../../core/ids.ts'
import { checkFlag, checkOptions } from '../../core/options.ts'
import { holdMs, NoCapacity, NotStarted, Rejected } from '../../core/refusals.ts'
import { backoffMs, type RetryPolicy, retryPolicy } from '../../core/retry.ts'
import { storeError } from '../../core/stored-error.ts'
import { isStorageAway } from '../../store/faults.ts'
import { type Capacity, checkCapacity } from '../capacity/definition.ts'
import type { Ticket } from '../capacity/turn.ts'
import { endOfWait, type Outcome } from '../journal/entries.ts'
import { runAttempt, type Work } from './attempt.ts'
import type { Operation } from './operation.ts'
import { HALTED } from './outbox.ts'
import type { StepOptions } from './types.ts'
import { topic } from './waits.ts'

export interface StepSettings {
  retry: RetryPolicy
  timeoutMs: number
  heartbeatTimeoutMs: number | undefined
  capacity: Capacity | undefined
  optional: boolean
}

const DEFAULT_TIMEOUT_MS = 30 * 60_000
const LONGEST_OUTAGE_WAIT_MS = 60_000

export function stepSettings(
  name: string,
  options: StepOptions & { optional?: boolean },
): StepSettings {
  checkOptions(`Step "${name}"`, options, [
    'retry',
    'timeout',
    'heartbeatTimeout',
    'capacity',
    'optional',
  ])
  const { timeout = DEFAULT_TIMEOUT_MS, heartbeatTimeout, capacity } = options
  checkCapacity(`capacity of step "${name}"`, capacity)
  return {
    retry: retryPolicy(options.retry),
    timeoutMs: toTimerMs(`timeout of step "${name}"`, timeout),
    heartbeatTimeoutMs:
      heartbeatTimeout === undefined
        ? undefined
        : toTimerMs(`heartbeatTimeout of step "${name}"`, heartbeatTimeout),
    capacity,
    optional: checkFlag(`optional of step "${name}"`, options.optional),
  }
}

export async function performStep(
  operation: Operation,
  work: Work,
  settings: StepSettings,
): Promise<void> {
  const { step, stage } = operation
  const { capacity, retry } = settings
  let last = operation.lastNote
  for (;;) {
    const spent = last?.event === 'retrying' && !last.detail?.outage
    const attempt = (last?.detail?.attempt ?? 1) + (spent ? 1 : 0)
    if (last) await operation.wait({ kind: 'retry', step, attempt, until: endOfWait(last) ?? 0 })
    const ticket = capacity && (await enterLine(operation, capacity))
    const startedAt = performance.now()
    const result = await runAttempt(operation, work, attempt, settings)
    const detail = { attempt, durationMs: Math.round(performance.now() - startedAt) }
    const noRoomMs =
      'error' in result && result.error instanceof NoCapacity
        ? holdMs(result.error.retryAfterMs)
        : undefined

    if (capacity && ticket) {
      const leaving = stage.host.lines.leave(capacity, ticket, stage.halted ? undefined : noRoomMs)
      // The outcome is not kept waiting for the line, unless the step is going to ask it again.
      if ('error' in result) await leaving
      else stage.host.track(leaving)
      if (noRoomMs !== undefined) continue
    }
    if ('value' in result) return operation.finish(outcomeOf(step, result.value, detail))

    const { error } = result
    const failure = { ...detail, error: storeError(error) }
    if (noRoomMs !== undefined) {
      last = await operation.note({ event: 'deferred', detail: { attempt, delayMs: noRoomMs } })
    } else if (isStorageAway(error)) {
      stage.host.onError(error)
      const waitedMs = (last?.detail?.outage && last.detail.delayMs) || 0
      const delayMs = Math.min(Math.max(1000, 2 * waitedMs), LONGEST_OUTAGE_WAIT_MS)
      last = await operation.note({
        event: 'retrying',
        detail: { ...failure, delayMs, outage: true },
      })
    } else if (
      attempt >= retry.attempts ||
      error instanceof PermanentError ||
      error instanceof Rejected
    ) {
      return operation.finish({ event: 'failed', detail: failure })
    } else {
      const askedMs = (error instanceof NotStarted && error.retryAfterMs) || 0
      const delayMs = Math.max(backoffMs(retry, attempt, Math.random()), askedMs)
      last = await operation.note({ event: 'retrying', detail: { ...failure, delayMs } })
    }
  }
}

// A result that cannot be stored would be the same on another attempt, so it fails at once.
function outcomeOf(step: string, value: unknown, detail: Outcome['detail']): Outcome {
  try {
    return { event: 'completed', value: encode(`The result of step "${step}"`, value), detail }
  } catch (error) {
    return { event: 'failed', detail: { ...detail, error: storeError(error) } }
  }
}

async function enterLine(operation: Operation, capacity: Capacity): Promise<Ticket> {
  const { step, stage } = operation
  const { lines } = stage.host
  const ticket = { job: stage.job.id, step, tenant: stage.job.tenant, token: newId() }
  for (;;) {
    if (stage.halted) throw HALTED
    if (await lines.enter(capacity, ticket)) {
      if (!stage.stopping) return ticket
      await lines.leave(capacity, ticket, 0)
    }
    await operation.message(
      { kind: 'capacity', step, capacity: capacity.name },
      topic('capacity', step),
    )
  }
}
