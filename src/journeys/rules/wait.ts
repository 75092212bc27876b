import type { Facts } from '../model/facts.ts'
import type { WaitStep } from '../model/steps.ts'
import { durationMs } from '../model/values.ts'
import { atLocalTime } from './local-time.ts'

export interface WaitTarget {
  /** When the wait ends, and so when the next step is due. Never before `from`. */
  at: Date
  /** Why there is nothing to wait for. Both cases follow the step's `ifPast`. */
  reason?: 'past' | 'missing_date'
  skipNext: boolean
}

/**
 * `from` is when the step was due, not when a worker reached it: after a long pause the waits are
 * then already over, and their messages late. When a date changes, ask again from that moment.
 */
export function waitTarget(step: WaitStep, facts: Facts, from: Date): WaitTarget {
  const { until } = step
  if (!until)
    return { at: new Date(from.getTime() + durationMs(step.for ?? '0s')), skipNext: false }
  const skipNext = step.ifPast === 'skip'
  const date = facts.reservation?.[until.date === 'reservation.arrival' ? 'arrival' : 'departure']
  if (!date) return { at: from, reason: 'missing_date', skipNext }
  const at = atLocalTime(date, until.days ?? 0, until.time, facts.property.timeZone)
  return at < from ? { at: from, reason: 'past', skipNext } : { at, skipNext: false }
}
