import fc from 'fast-check'
import { beforeAll, describe, expect, it } from 'vitest'
import { cases } from './decide-cases.ts'
import { Violation } from './decide-promises.ts'
import { live } from './decide-world.ts'

// A mutant is the real decision with one rule switched off, by hiding what that rule reads.

const events = (type, change) => (seen) => ({
  ledger: seen.ledger.map((event) =>
    event.type === type ? { ...event, ...change(event, seen) } : event,
  ),
})

/** Changes a term of the contract wherever it was declared. */
const term = (name, value) => (seen) => {
  const change = (holder) => (holder[name] === undefined ? holder : { ...holder, [name]: value })
  return { policy: change(seen.policy), ledger: seen.ledger.map(change) }
}

const refusedAfter = ({ ledger }, attempt) =>
  ledger.some(
    (event) => event.attempt > attempt && ['not_started', 'rejected'].includes(event.outcome),
  )

const MUTANTS = {
  'ignores key expiry': ['duplicate', term('keyLifetimeMs', Infinity)],
  'replays if only the start of the attempt fits in the key lifetime': [
    'duplicate',
    ({ policy }) => ({ policy: { ...policy, timeoutMs: 0 } }),
  ],
  'trusts the current key lifetime for an older attempt': [
    'duplicate',
    events('attempt', (_, { policy }) => ({ keyLifetimeMs: policy.keyLifetimeMs })),
  ],
  "trusts the first attempt's key lifetime after it was shortened": [
    'duplicate',
    ({ policy, ledger }) => ({ policy: { ...policy, keyLifetimeMs: ledger[0]?.keyLifetimeMs } }),
  ],
  'ignores visibleAfter': ['falsely not started', term('visibleAfterMs', 0)],
  'counts visibleAfter from the start of the attempt': [
    'falsely not started',
    events('attempt', () => ({ timeoutMs: 0 })),
  ],
  'trusts the current visibleAfter for an older attempt': [
    'falsely not started',
    events('attempt', (_, { policy }) => ({ visibleAfterMs: policy.visibleAfterMs })),
  ],
  'dates a lookup by its answer': [
    'falsely not started',
    events('check', ({ at }) => ({ askedAt: at })),
  ],
  'takes a failed lookup for an empty one': [
    'falsely not started',
    events('check', ({ matches = [] }) => ({ matches })),
  ],
  "lets a later attempt's refusal clear an earlier one": [
    'falsely not started',
    events('answer', ({ outcome, attempt }, seen) =>
      outcome === 'unknown' && refusedAfter(seen, attempt) ? { outcome: 'not_started' } : {},
    ),
  ],
  'takes silence for failure': [
    'falsely not started',
    events('answer', ({ outcome }) => (outcome === 'unknown' ? { outcome: 'not_started' } : {})),
  ],
  'takes silence for success': [
    'falsely confirmed',
    events('answer', ({ outcome }) =>
      outcome === 'unknown' ? { outcome: 'confirmed', reference: 'op1' } : {},
    ),
  ],
  'sends when nobody awaits': [
    'sent unawaited',
    ({ demand }) => ({ demand: demand === 'none' ? 'awaited' : demand }),
  ],
  'sends while paused': [
    'sent unawaited',
    ({ demand }) => ({ demand: demand === 'paused' ? 'awaited' : demand }),
  ],
  'repeats in doubt without being told to': [
    'repeated beyond its allowance',
    ({ policy }) => ({ policy: { ...policy, repeatInDoubt: 1 } }),
  ],
  'closes a doubt when its run is cancelled': [
    'doubt dropped',
    ({ ledger, demand }) =>
      demand === 'none' ? { ledger: [...ledger, { type: 'replaced' }] } : {},
  ],
  'does not count its inconclusive lookups': [
    'never ends',
    ({ ledger }) => ({ ledger: ledger.filter(({ matches }) => matches?.length !== 0) }),
  ],
  'keeps no lookup for when it would be conclusive': [
    'asked a person before the conclusive check',
    ({ policy }) => ({ policy: { ...policy, visibleAfterMs: undefined } }),
  ],
  'misses a resume': [
    'stranded',
    ({ ledger, demand }) => ({ demand: ledger.length > 0 ? 'paused' : demand }),
  ],
}

function violation(story, distort) {
  try {
    live(story, distort)
  } catch (error) {
    if (error instanceof Violation) return error.message
    throw error
  }
}

describe('the model catches a decision that', () => {
  let stories
  beforeAll(() => {
    stories = fc.sample(cases, { seed: 1008, numRuns: 5000 })
  })

  it.each(Object.keys(MUTANTS))('%s', (name) => {
    const [harm, distort] = MUTANTS[name]
    const story = stories.find((one) => violation(one, distort) === harm)
    expect(story, `a case that ends in "${harm}"`).toBeDefined()
    expect(violation(story)).toBeUndefined()
  })
})
