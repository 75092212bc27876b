import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { cases, HEALTHY_REQUEST } from './decide-cases.ts'
import { live } from './decide-world.ts'

// For a longer search: DECIDE_SEED=7 DECIDE_CASES=1000000 npx vitest run decide --testTimeout=0
const SEARCH = {
  seed: Number(process.env.DECIDE_SEED ?? 1008),
  numRuns: Number(process.env.DECIDE_CASES ?? 10_000),
}

const some = (world, type, test = () => true) =>
  world.ledger.some((event) => event.type === type && test(event))
const decided = (world, test) => world.decisions.some(test)
const ends = ({ last }, next, certainty) =>
  last.decision.next === next && last.facts.certainty === certainty
const befell = ({ requests }, expected) =>
  requests.some(({ fate }) => Object.entries(expected).every(([key, is]) => fate[key] === is))
const answers = ({ ledger }, attempt) =>
  ledger.filter((event) => event.type === 'answer' && event.attempt === attempt)
const inDoubt = ({ facts }) => facts.doubtful.some(({ answer }) => answer)

const STATES = {
  'ends confirmed': (world) => ends(world, 'close', 'confirmed'),
  'ends not started': (world) => ends(world, 'close', 'not_started'),
  'ends abandoned': (world) => ends(world, 'close', 'unknown'),
  'ends with a person, and had happened': (world) =>
    ends(world, 'person', 'unknown') && world.receiver.operations.length > 0,
  'ends with a person, and had not': (world) =>
    ends(world, 'person', 'unknown') && world.receiver.operations.length === 0,
  'a replay meets the first operation': ({ requests: [first, second], receiver }) =>
    second?.purpose === 'replay' &&
    second.onItsWay === false &&
    second.fate.receiver === 'performs' &&
    receiver.operations[0]?.fate === first.fate,
  'a replay performs it for the first time': ({ requests, receiver }) =>
    requests.some(
      ({ purpose, fate }) => purpose === 'replay' && receiver.operations[0]?.fate === fate,
    ),
  'a replay is refused while an earlier attempt is in doubt': (world) =>
    decided(world, (at) => inDoubt(at) && at.facts.attempts.at(-1).answer?.outcome === 'rejected'),
  'the key expires with attempts left': (world) =>
    decided(
      world,
      ({ facts, policy, now, decision }) =>
        ['lookup', 'person'].includes(decision.next) &&
        facts.attempts.at(-1).purpose === 'replay' &&
        facts.spent.length < policy.retry.attempts &&
        now > policy.keyLifetimeMs,
    ),
  'a lookup misses what has happened': (world) =>
    some(
      world,
      'check',
      ({ matches, askedAt }) => matches?.length === 0 && world.receiver.done(askedAt).length > 0,
    ),
  'a lookup confirms': (world) => some(world, 'check', ({ matches }) => matches?.length > 0),
  'a lookup fails': (world) => some(world, 'check', ({ matches }) => !matches),
  'a lookup clears a doubt, and it is sent again': (world) =>
    !some(world, 'action') && world.last.facts.attempts[0]?.cleared && world.requests.length > 1,
  'a worker dies before sending': (world) => befell(world, { worker: 'diesBeforeSending' }),
  'a worker dies after sending': (world) =>
    befell(world, { worker: 'diesAfterSending', receiver: 'performs' }),
  'a late answer settles a doubt': (world) => answers(world, 1).length === 2,
  'a late answer comes after the next attempt': (world) =>
    answers(world, 1)[1]?.at > world.last.facts.attempts[1]?.at,
  'a callback comes before the answer': (world) =>
    decided(world, ({ facts }) => facts.reference && facts.attempts.some(({ answer }) => !answer)),
  'the contract changes between attempts': ({ requests: [first, second] }) =>
    second && first.policy.keyLifetimeMs !== second.policy.keyLifetimeMs,
  'the lag changes during a doubt': (world) =>
    decided(
      world,
      ({ facts, policy, decision }) =>
        decision.next === 'lookup' && facts.doubtful[0].visibleAfterMs !== policy.visibleAfterMs,
    ),
  'a pause holds back a send': (world) => decided(world, (at) => at.decision.next === 'resume'),
  'a cancelled doubt is still looked up': (world) =>
    decided(world, ({ demand, decision }) => demand === 'none' && decision.next === 'lookup'),
  'recover replays': (world) => some(world, 'action', ({ check }) => check === 'replay'),
  'recover looks up': (world) => some(world, 'action', ({ check }) => check === 'lookup'),
  'a person declares it not started': (world) =>
    some(world, 'action', ({ action }) => action === 'declareNotStarted'),
  'an opted-in repeat duplicates': ({ receiver }) => receiver.operations.length > 1,
}

describe('the effect decision, against a receiver as bad as its contract allows', () => {
  it('makes no duplicate, claims no false certainty, and ends closed or with a person', () => {
    const property = fc.property(cases, (story) => void live(story))
    expect(() => fc.assert(property, { ...SEARCH, includeErrorInReport: true })).not.toThrow()
  })

  it('does not replay while an earlier attempt could still arrive after the key has expired', () => {
    const retry = { attempts: 3, delayMs: 50, factor: 1, maxDelayMs: 50 }
    const { requests, last } = live({
      policy: { timeoutMs: 2000, keyLifetimeMs: 500, lookup: false, repeatInDoubt: 0, retry },
      requests: [{ ...HEALTHY_REQUEST, worker: 'diesAfterSending', workerLasts: 0, travel: 1 }],
      incidents: [
        { kind: 'deploy', afterMs: 1, change: { timeoutMs: 100 } },
        { kind: 'recover', afterMs: 100 },
      ],
      chance: 0,
      tardyMs: 0,
    })
    expect(requests).toHaveLength(1)
    expect(last.decision).toEqual({ next: 'person' })
  })

  it('is tried in every state that matters', () => {
    const reached = Object.fromEntries(Object.keys(STATES).map((state) => [state, 0]))
    for (const story of fc.sample(cases, { ...SEARCH, numRuns: 5000 })) {
      const world = live(story)
      for (const [state, isIn] of Object.entries(STATES)) if (isIn(world)) reached[state]++
    }
    expect(Object.entries(reached).filter(([, count]) => count < 20)).toEqual([])
  })
})
