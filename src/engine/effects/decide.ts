import { backoffMs } from '../../core/retry.ts'
import type { Policy } from './definition.ts'
import { conclusiveAt, type Facts, inFlight } from './facts.ts'
import type { Purpose } from './ledger.ts'

/** Whether a run awaits the effect; `paused` if all that do are paused. */
export type Demand = 'awaited' | 'paused' | 'none'

export interface Situation {
  facts: Facts
  policy: Policy
  demand: Demand
  now: number
  /** From 0 to 1 and fixed per effect, so that a decision is the same each time it is made. */
  chance: number
}

export type Decision =
  | { next: 'close' }
  /** An attempt is in flight until `dueAt`. */
  | { next: 'answer'; dueAt: number }
  | { next: Purpose | 'lookup'; dueAt: number }
  /** It would be sent, but its run is paused. */
  | { next: 'resume' }
  | { next: 'person' }

const FEWEST_CHECKS = 3

/** The one place that decides what may follow. It sends only what cannot duplicate, `repeat` apart. */
export function decide(situation: Situation): Decision {
  const { facts } = situation
  if (facts.certainty === 'confirmed') return { next: 'close' }
  if (facts.certainty === 'not_started') return afterNotStarted(situation)
  const check = facts.recovering && asAsked(situation)
  if (check) return { next: check, dueAt: situation.now }
  if (facts.abandoned || facts.replaced) return { next: 'close' }
  const flying = inFlight(facts)
  if (flying) return { next: 'answer', dueAt: flying.at + flying.timeoutMs }
  return inDoubt(situation)
}

/** What `recover` would do now, if the contract allows anything. */
export function recovery(situation: Situation): 'lookup' | 'replay' | undefined {
  const { facts, policy, now } = situation
  if (facts.certainty !== 'unknown' || inFlight(facts)) return undefined
  if (!mayReplay(situation, now)) return policy.lookup ? 'lookup' : undefined
  // Once replays have kept failing, the two take turns: either may be the one that settles it.
  const replaysFailed = facts.spent.length >= policy.retry.attempts && facts.checks.length === 0
  return policy.lookup && replaysFailed ? 'lookup' : 'replay'
}

function asAsked(situation: Situation): 'lookup' | 'replay' | undefined {
  const { facts, policy, now } = situation
  if (inFlight(facts)) return undefined
  if (facts.recovering === 'replay' && mayReplay(situation, now)) return 'replay'
  return policy.lookup ? 'lookup' : undefined
}

function afterNotStarted(situation: Situation): Decision {
  const { facts, demand } = situation
  if (facts.abandoned || facts.replaced || !hasAttemptsLeft(situation)) return { next: 'close' }
  if (demand === 'paused') return { next: 'resume' }
  if (demand === 'none' && !facts.ordered) return { next: 'close' }
  return { next: 'send', dueAt: sendDueAt(situation) }
}

function inDoubt(situation: Situation): Decision {
  const { facts, policy, demand, now } = situation
  const dueAt = sendDueAt(situation)
  const replays = hasAttemptsLeft(situation) && keyHolds(situation, Math.max(now, dueAt))
  if (replays && demand === 'awaited') return { next: 'replay', dueAt }
  const lookupAt = policy.lookup ? lookupDueAt(situation) : undefined
  if (lookupAt !== undefined) return { next: 'lookup', dueAt: lookupAt }
  const repeats = !rejected(facts) && repeatsMade(facts) < policy.repeatInDoubt
  if (repeats && demand === 'awaited') return { next: 'repeat', dueAt }
  return (replays || repeats) && demand === 'paused' ? { next: 'resume' } : { next: 'person' }
}

/** Repeats, and late writes that another overtook with no key to tie them, while either is in doubt. */
export function possibleDuplicates(facts: Facts): number {
  const { attempts, doubtful } = facts
  const overtaken = attempts.filter((late) => {
    const { answer, keyLifetimeMs = 0 } = late
    if (!answer || answer.at < (attempts[0]?.at ?? 0) + keyLifetimeMs) return false
    const since = attempts.filter(({ attempt, at }) => attempt > late.attempt && at <= answer.at)
    return answer.outcome === 'confirmed'
      ? since.some((other) => other.purpose !== 'repeat' && doubtful.includes(other))
      : answer.leftLate && doubtful.includes(late) && since.length > 0
  })
  return repeatsMade(facts) + overtaken.length
}

function repeatsMade({ attempts }: Facts): number {
  return attempts.filter(
    ({ purpose, answer }) => purpose === 'repeat' && answer?.outcome !== 'deferred',
  ).length
}

function rejected({ spent }: Facts): boolean {
  return spent.at(-1)?.answer?.outcome === 'rejected'
}

function hasAttemptsLeft({ facts, policy }: Situation): boolean {
  return !rejected(facts) && facts.spent.length < policy.retry.attempts
}

// A replay may perform the operation for the first time, so it needs a run that still wants it.
function mayReplay(situation: Situation, at: number): boolean {
  const { facts, demand } = situation
  return demand === 'awaited' && !facts.abandoned && !facts.replaced && keyHolds(situation, at)
}

/** Whether a whole attempt begun `at` ends while the receiver still knows the key. */
export function keyHolds({ facts, policy }: Situation, at: number): boolean {
  const lifetimesMs = [policy, ...facts.doubtful].map(
    ({ keyLifetimeMs }) => keyLifetimeMs ?? -Infinity,
  )
  const firstSentAt = facts.attempts[0]?.at ?? at
  // An earlier attempt with a longer timeout may still be on its way, and arrive after this one.
  const deadlines = facts.doubtful.map((attempt) => attempt.at + attempt.timeoutMs)
  return Math.max(at + policy.timeoutMs, ...deadlines) < firstSentAt + Math.min(...lifetimesMs)
}

function sendDueAt({ facts, policy, chance, now }: Situation): number {
  const answer = facts.attempts.at(-1)?.answer
  if (answer?.outcome === 'deferred') return answer.at + (answer.retryAfterMs ?? 0)
  if (!answer || facts.spent.length === 0) return now
  const waitMs = backoffMs(policy.retry, facts.spent.length, chance)
  return answer.at + Math.max(waitMs, answer.retryAfterMs ?? 0)
}

/** Undefined once the lookups are used up. One is always kept for when it would be conclusive. */
function lookupDueAt({ facts, policy, chance, now }: Situation): number | undefined {
  const { checks, attempts, doubtful } = facts
  const most = Math.max(policy.retry.attempts, FEWEST_CHECKS)
  const lastAt = checks.at(-1)?.at ?? attempts.at(-1)?.answer?.at ?? now
  const paced = (made: number): number => lastAt + backoffMs(policy.retry, made + 1, chance)
  const from = conclusiveAt(doubtful, policy.visibleAfterMs)
  if (from === undefined) return checks.length < most ? paced(checks.length) : undefined
  const failed = checks.filter(({ askedAt }) => askedAt >= from).length
  if (failed > 0) return failed < most ? paced(failed - 1) : undefined
  return checks.length < most ? Math.min(paced(checks.length), from) : from
}
