import {
  isMessage,
  type Journey,
  type MessageStep,
  type Step,
  stepsOfPath,
} from '../model/index.ts'
import { countsTowardsCap, EXIT_REASONS } from '../rules/index.ts'
import type { Progress } from './progress.ts'
import { factsOf, type Situation, type Visit } from './situation.ts'
import { decideVisit, type Walk } from './visit.ts'

export type Kind = MessageStep['type'] | 'keyedWebhook'

/** It goes into the journal, so it holds ids and times alone. */
export type Next =
  | { do: 'send'; step: string; kind: Kind }
  /** With no time, until it is woken. */
  | { do: 'wait'; step: string; until: number | null }
  | { do: 'end'; status: string }

export interface Plan extends Omit<Progress, 'id' | 'revision' | 'runId'> {
  next: Next
}

const MAY_HAVE_LEFT = ['sending', 'sent', 'in_doubt', 'abandoned']

const kindOf = (step: MessageStep): Kind =>
  step.type === 'webhook' && step.idempotent ? 'keyedWebhook' : step.type

/**
 * When the step after this visit is due. It counts from a real send, so that a delay does not bunch
 * messages up, and from the timetable after a skip, so that what is stale stays stale.
 */
function dueAfter({ status, endedAt, until, dueAt }: Visit): number {
  return (MAY_HAVE_LEFT.includes(status) ? endedAt : until) ?? dueAt
}

/** The steps on the enrollment's way. Each fork is decided before the next one is asked for. */
function* way(steps: Step[], visits: Map<string, Visit>): Generator<Step> {
  for (const step of steps) {
    yield step
    const path = visits.get(step.id)?.path
    if (path) yield* way(stepsOfPath(step, path), visits)
  }
}

/** Walks the journey from its top, past the visits that have ended, as far as it can go now. */
export function plan(journey: Journey, situation: Situation, random: () => number): Plan {
  const { now, property } = situation
  const visits = new Map(situation.visits?.map((visit) => [visit.step, visit]))
  const walk: Walk = {
    journey,
    situation,
    visits,
    random,
    facts: factsOf(situation),
    skipNext: false,
  }
  const changed: Visit[] = []
  const going = { status: 'active', reason: null, held: false, visits: changed } as const
  const end = (status: Plan['status'], reason: string | null = null): Plan => ({
    ...{ ...going, status, reason },
    next: { do: 'end', status },
  })
  if (situation.status !== 'active') return end(situation.status, situation.reason)

  let dueAt = situation.createdAt
  for (const step of way(journey.steps, visits)) {
    const { id, type } = step
    const before = visits.get(id)
    let visit = before ?? {
      step: id,
      type,
      position: visits.size,
      status: 'waiting',
      dueAt,
      enteredAt: now,
    }
    if (!visit.endedAt) {
      const change = decideVisit(step, visit, walk)
      const isOver = change.status === 'passed' || change.status === 'skipped'
      visit = { ...visit, ...change, endedAt: isOver ? now : null }
      visits.set(id, visit)
      changed.push(visit)
    }
    if (visit.status === 'waiting') {
      const next = { do: 'wait', step: id, until: visit.until ?? null } as const
      return { ...going, held: visit.reason === 'paused', next }
    }
    if (isMessage(step) && !visit.endedAt) {
      const capped = before?.status !== 'sending' && countsTowardsCap(property, step)
      return { ...going, capped, next: { do: 'send', step: id, kind: kindOf(step) } }
    }
    if (EXIT_REASONS.some((reason) => reason === visit.reason)) {
      // A message that is tried again can end an enrollment which was waiting further on.
      for (const open of visits.values()) {
        if (open.status !== 'waiting') continue
        changed.push({
          ...open,
          status: 'skipped',
          reason: visit.reason,
          until: null,
          endedAt: now,
        })
      }
      return end('exited', visit.reason)
    }
    dueAt = dueAfter(visit)
    if (isMessage(step)) walk.skipNext = false
    if (step.type === 'wait' && step.ifPast === 'skip' && visit.reason) walk.skipNext = true
  }
  return end(
    [...visits.values()].some(({ status }) => status === 'failed') ? 'failed' : 'completed',
  )
}

/** The plan with its message left waiting for its provider. */
export function postponed(planned: Plan, step: string, until: number): Plan {
  const visits = planned.visits.map(
    (visit): Visit => (visit.step === step ? { ...visit, status: 'waiting', until } : visit),
  )
  return { ...planned, visits, capped: false, next: { do: 'wait', step, until } }
}
