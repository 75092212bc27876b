import type { Facts } from '../model/facts.ts'
import type { Journey } from '../model/journey.ts'
import type { MessageStep } from '../model/messages.ts'
import type { Sample, SimulatedStep, Simulation } from '../model/simulation.ts'
import type { Step } from '../model/steps.ts'
import { isMessage, pathsOf, stepsOfPath } from '../model/tree.ts'
import { durationMs, IMPLIED_STATUS } from '../model/values.ts'
import { TemplateError } from '../templates/limits.ts'
import { renderMessage } from '../templates/render.ts'
import { chooseBranch, chooseSplit } from './forks.ts'
import { atLocalTime, localTimeOf } from './local-time.ts'
import { SAMPLE_GUEST, sampleReservation } from './sample.ts'
import { countsTowardsCap, decideSend, dueAfter, type SendDecision } from './send.ts'
import { admit } from './trigger.ts'
import { waitTarget } from './wait.ts'

type Result = Omit<SimulatedStep, 'stepId' | 'type' | 'at' | 'localTime'>

interface Walk {
  journey: Journey
  facts: Facts
  paths: Map<string, string>
  now: Date
  dueAt: Date
  skipNext: boolean
  counted: Date[]
}

const UNSUBSCRIBE_URL = 'https://unsubscribe.example/'

function send(step: MessageStep, walk: Walk): Result {
  const { journey, facts, dueAt, skipNext } = walk
  const decide = (): SendDecision => {
    const since = walk.now.getTime() - (facts.property.frequencyCap?.hours ?? 0) * 3_600_000
    const recentMessages = walk.counted.filter((at) => at.getTime() > since).length
    return decideSend({ journey, step, facts, now: walk.now, dueAt, skipNext, recentMessages })
  }
  let decision = decide()
  let reason: string | undefined
  while (decision.action === 'defer') {
    walk.now = decision.until
    reason = decision.reason
    decision = decide()
  }
  walk.skipNext = false
  walk.dueAt = dueAfter(decision, dueAt, walk.now)
  if (decision.action !== 'send') {
    return { outcome: decision.action === 'exit' ? 'exited' : 'skipped', reason: decision.reason }
  }
  try {
    const message = renderMessage(step, { journey, facts, unsubscribeUrl: UNSUBSCRIBE_URL })
    if (countsTowardsCap(facts.property, step)) walk.counted.push(walk.now)
    return { outcome: 'sent', reason, message: { to: decision.to, ...message } }
  } catch (error) {
    if (!(error instanceof TemplateError)) throw error
    return { outcome: 'failed', reason: 'invalid_template', detail: error.detail }
  }
}

function sleepUntil(at: Date, walk: Walk): void {
  walk.dueAt = at
  if (at > walk.now) walk.now = at
}

function take(step: Step, walk: Walk): Result {
  if (isMessage(step)) return send(step, walk)
  if (step.type === 'wait') {
    const { at, reason, skipNext } = waitTarget(step, walk.facts, walk.dueAt)
    sleepUntil(at, walk)
    walk.skipNext ||= skipNext
    return { outcome: 'waited', reason }
  }
  if (step.type === 'branch') return { outcome: 'branched', path: chooseBranch(step, walk.facts) }
  const asked = pathsOf(step).find(({ key }) => key === walk.paths.get(step.id))?.key
  if (step.type === 'split') return { outcome: 'branched', path: asked ?? chooseSplit(step, 0) }
  if (asked === 'onEvent') return { outcome: 'branched', path: asked }
  sleepUntil(new Date(walk.dueAt.getTime() + durationMs(step.timeout)), walk)
  return { outcome: 'branched', path: 'onTimeout' }
}

function moment(at: Date, { property }: Facts): { at: string; localTime: string } {
  return { at: at.toISOString(), localTime: localTimeOf(at, property.timeZone) }
}

function* follow(steps: Step[], walk: Walk): Generator<SimulatedStep> {
  for (const step of steps) {
    const result = take(step, walk)
    yield { stepId: step.id, type: step.type, ...moment(walk.now, walk.facts), ...result }
    if (result.path) yield* follow(stepsOfPath(step, result.path), walk)
  }
}

function usualTime(event: string, { reservation, property }: Facts): Date | undefined {
  if (event === 'guest.checked_in' && reservation?.arrival) {
    return atLocalTime(reservation.arrival, 0, '15:00', property.timeZone)
  }
  if (event === 'guest.checked_out' && reservation?.departure) {
    return atLocalTime(reservation.departure, 0, '11:00', property.timeZone)
  }
  return undefined
}

/** Follows one guest through a draft or a version, by the rules that real enrollments use. */
export function simulate(
  journey: Journey,
  property: Facts['property'],
  sample: Sample,
  now: Date,
): Simulation {
  const { event: type } = journey.trigger
  const guest = { id: SAMPLE_GUEST.id, ...(sample.guest ?? SAMPLE_GUEST) }
  const { status: usual, ...stay } = sampleReservation(now)
  const status = IMPLIED_STATUS.get(type) ?? usual
  const reservation = { id: stay.id, status, ...(sample.reservation ?? stay) }
  const facts: Facts = { property, guest, reservation }
  const start = sample.at ? new Date(sample.at) : (usualTime(type, facts) ?? now)
  facts.event = { type, occurredAt: start.toISOString(), data: sample.data }

  const { timeZone } = property
  const admission = admit(journey.trigger, facts)
  if (admission.outcome === 'filtered') {
    return { trigger: { ...admission, ...moment(start, facts) }, timeZone, items: [] }
  }
  const paths = new Map(Object.entries(sample.paths ?? {}))
  const walk = { journey, facts, paths, now: start, dueAt: start, skipNext: false, counted: [] }
  const items: SimulatedStep[] = []
  for (const item of follow(journey.steps, walk)) {
    items.push(item)
    if (item.outcome === 'exited') break
  }
  return { trigger: { outcome: 'enrolled', ...moment(start, facts) }, timeZone, items }
}
