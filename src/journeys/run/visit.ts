import {
  durationMs,
  type Facts,
  type Journey,
  type MessageStep,
  type Step,
  type WaitForEventStep,
  type WaitStep,
} from '../model/index.ts'
import {
  chooseBranch,
  chooseSplit,
  decideSend,
  endsWait,
  goesToGuest,
  waitTarget,
} from '../rules/index.ts'
import { factsOf, type Situation, type Visit } from './situation.ts'

export interface Walk {
  journey: Journey
  situation: Situation
  facts: Facts
  visits: Map<string, Visit>
  /** A wait has said that the next message comes too late. */
  skipNext: boolean
  random(): number
}

type Change = Partial<Visit> & Pick<Visit, 'status'>

/** What becomes now of a visit that has not ended. */
export function decideVisit(step: Step, visit: Visit, walk: Walk): Change {
  switch (step.type) {
    case 'wait':
      return wait(step, visit, walk)
    case 'waitForEvent':
      return waitForEvent(step, visit, walk)
    case 'branch':
      return { status: 'passed', path: chooseBranch(step, walk.facts) }
    case 'split':
      return { status: 'passed', path: chooseSplit(step, walk.random()) }
    default:
      return message(step, visit, walk)
  }
}

function wait(
  step: WaitStep,
  { dueAt, until }: Visit,
  { facts, situation: { now } }: Walk,
): Change {
  let target = waitTarget(step, facts, new Date(dueAt))
  if (until && until !== target.at.getTime()) {
    target = waitTarget(step, facts, new Date(Math.min(now, until)))
  }
  const at = target.at.getTime()
  return { status: at > now ? 'waiting' : 'passed', until: at, reason: target.reason ?? null }
}

/** An event that came before its wait counts too, or a guest would be chased for what they have done. */
function waitForEvent(
  step: WaitForEventStep,
  { dueAt }: Visit,
  { situation, visits }: Walk,
): Change {
  const deadline = dueAt + durationMs(step.timeout)
  const taken = new Set([...visits.values()].map(({ event }) => event))
  const event = situation.later?.find(
    (event) =>
      event.receivedAt <= deadline &&
      !taken.has(event.id) &&
      endsWait(step, factsOf(situation, event)),
  )
  if (event) {
    const until = Math.max(dueAt, event.receivedAt)
    return { status: 'passed', path: 'onEvent', event: event.id, until }
  }
  if (deadline > situation.now) return { status: 'waiting', until: deadline }
  return { status: 'passed', path: 'onTimeout', until: deadline }
}

function message(step: MessageStep, visit: Visit, walk: Walk): Change {
  const { journey, situation, facts, skipNext } = walk
  // It may have left already. Its effect knows, and checks again before any attempt.
  if (visit.status === 'sending') return { status: 'sending' }
  if (situation.paused) return { status: 'waiting', reason: 'paused', until: null }
  const decision = decideSend({
    ...{
      journey,
      step,
      facts,
      skipNext,
      now: new Date(situation.now),
      dueAt: new Date(visit.dueAt),
    },
    recentMessages: situation.recentMessages ?? 0,
  })
  if (decision.action === 'defer') {
    return { status: 'waiting', reason: decision.reason, until: decision.until.getTime() }
  }
  if (decision.action !== 'send') return { status: 'skipped', reason: decision.reason, until: null }
  const purpose =
    step.type !== 'webhook' && goesToGuest(step) ? (step.purpose ?? 'transactional') : null
  return { status: 'sending', reason: null, until: null, purpose }
}
