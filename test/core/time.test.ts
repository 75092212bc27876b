import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { toMs, toTimerMs } from '../../src/core/duration.ts'
import { backoffMs, retryPolicy } from '../../src/core/retry.ts'

describe('a duration', () => {
  it.each([
    [0, 0],
    [250, 250],
    ['250ms', 250],
    ['1.5s', 1500],
    ['5m', 300_000],
    ['2h', 7_200_000],
    ['90d', 7_776_000_000],
  ])('%s is %d ms', (duration, ms) => expect(toMs('delay', duration)).toBe(ms))

  it.each(['30', '5M', '-1s', '1 week', 'soon', '', -1, Number.NaN, Infinity, null, '99999d'])(
    '%s is refused, with the spellings that work',
    (duration) => expect(() => toMs('delay', duration)).toThrow(/^delay is .*'30s'/),
  )

  it('is refused where a timer would overflow and fire at once', () => {
    expect(() => toTimerMs('timeout', '30d')).toThrow(/1ms to 24d/)
  })
})

describe('backoff', () => {
  it('grows by its factor, with up to a fifth of jitter', () => {
    const policy = retryPolicy({ delay: '1s', factor: 3 })
    expect([1, 2, 3].map((failures) => backoffMs(policy, failures, 0))).toEqual([1000, 3000, 9000])
    expect(backoffMs(policy, 2, 1)).toBe(3600)
  })

  it('does not overflow at attempt 40, or at any other', () => {
    const policy = retryPolicy({ delay: '1s', factor: 10, maxDelay: '5m' })
    expect(backoffMs(policy, 40, 1)).toBe(300_000)
    fc.assert(
      fc.property(
        fc.integer({ min: 1 }),
        fc.double({ min: 0, max: 1, noNaN: true }),
        (failures, chance) => {
          const waitMs = backoffMs(policy, failures, chance)
          expect(Number.isInteger(waitMs) && waitMs >= 1000 && waitMs <= 300_000).toBe(true)
        },
      ),
      { seed: 1 },
    )
  })

  it('still spreads out once it is at its cap', () => {
    const policy = retryPolicy({ delay: '1s', maxDelay: '1m' })
    expect(backoffMs(policy, 40, 0)).toBe(50_000)
  })
})
