import ms from 'ms'
import { CertezaError, show } from './errors.ts'

/** Milliseconds, or a number with its unit: `'250ms'`, `'30s'`, `'5m'`, `'2h'`, `'7d'`. */
export type Duration = number | `${number}${'ms' | 's' | 'm' | 'h' | 'd'}`

// The library also reads '5M' as minutes and '30' as milliseconds, which a writer rarely means.
const SPELLING = /^\d+(\.\d+)?(ms|s|m|h|d)$/
const LONGEST_MS = ms('36500d')

/** The longest delay that `setTimeout` takes without firing at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1

export function toMs(what: string, duration: Duration): number {
  const value =
    typeof duration === 'string' && SPELLING.test(duration)
      ? ms(duration as ms.StringValue)
      : duration
  if (typeof value !== 'number' || !(value >= 0 && value <= LONGEST_MS)) {
    throw new CertezaError(
      'invalid_option',
      `${what} is ${show(duration)}, which is not a duration of up to 100 years. ` +
        `Give milliseconds, or text such as '250ms', '30s', '5m', '2h' or '7d'.`,
    )
  }
  return Math.ceil(value)
}

/** A duration that a process times by itself, such as a timeout or a lease. */
export function toTimerMs(what: string, duration: Duration, leastMs = 1): number {
  const value = toMs(what, duration)
  if (value < leastMs || value > LONGEST_TIMER_MS) {
    throw new CertezaError(
      'invalid_option',
      `${what} is ${show(duration)}. Give a duration from ${leastMs}ms to 24d.`,
    )
  }
  return value
}

export function describeMs(value: number): string {
  return ms(value)
}
