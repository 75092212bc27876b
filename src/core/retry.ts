import { type Duration, toMs } from './duration.ts'
import { checkInteger, checkOptions, invalidOption } from './options.ts'

export interface RetryOptions {
  /** Attempts in all, the first included. Default 3. */
  attempts?: number
  /** The wait after the first attempt. Default 1s. */
  delay?: Duration
  /** What each further wait is multiplied by. Default 2. */
  factor?: number
  /** The longest wait. Default 5m, or `delay` if that is longer. */
  maxDelay?: Duration
}

export interface RetryPolicy {
  attempts: number
  delayMs: number
  factor: number
  maxDelayMs: number
}

const DEFAULT: RetryPolicy = { attempts: 3, delayMs: 1000, factor: 2, maxDelayMs: 300_000 }
const JITTER = 0.2

export function retryPolicy(options: RetryOptions | undefined): RetryPolicy {
  if (options === undefined) return DEFAULT
  checkOptions('retry', options, ['attempts', 'delay', 'factor', 'maxDelay'])
  const { attempts = DEFAULT.attempts, delay = DEFAULT.delayMs, factor = DEFAULT.factor } = options
  if (!(Number.isFinite(factor) && factor >= 1)) {
    throw invalidOption('retry.factor', factor, 'a number of 1 or more')
  }
  const delayMs = toMs('retry.delay', delay)
  return {
    attempts: checkInteger('retry.attempts', attempts, 1),
    delayMs,
    factor,
    maxDelayMs: toMs('retry.maxDelay', options.maxDelay ?? Math.max(DEFAULT.maxDelayMs, delayMs)),
  }
}

/**
 * The wait after `failures` attempts. `chance`, from 0 to 1, lengthens it by up to a fifth, or
 * shortens it once it is at the cap, so that runs which failed together do not return together.
 */
export function backoffMs(policy: RetryPolicy, failures: number, chance: number): number {
  if (policy.delayMs === 0) return 0
  const plain = policy.delayMs * policy.factor ** (failures - 1)
  const lowest = Math.max(policy.maxDelayMs / (1 + JITTER), policy.delayMs)
  return Math.floor(Math.min(Math.min(plain, lowest) * (1 + JITTER * chance), policy.maxDelayMs))
}
