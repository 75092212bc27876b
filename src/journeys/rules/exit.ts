import { canonicalStatus } from '../model/event.ts'
import type { Facts } from '../model/facts.ts'
import type { Journey } from '../model/journey.ts'
import { allSteps, findStep } from '../model/tree.ts'
import type { Trigger } from '../model/trigger.ts'
import { matches } from './conditions.ts'

export function isAboutCancelling({ event, filter }: Pick<Trigger, 'event' | 'filter'>): boolean {
  return (
    event === 'reservation.cancelled' ||
    (filter ?? []).some(
      ({ field, op, value }) =>
        field === 'reservation.status' &&
        (op === 'eq' || op === 'in') &&
        [value].flat().every((status) => canonicalStatus(String(status)) === 'cancelled'),
    )
  )
}

/** A step that only a cancellation leads to could otherwise never run. */
function answersCancelling(journey: Journey, stepId: string): boolean {
  if (isAboutCancelling(journey.trigger)) return true
  return allSteps(journey.steps).some((step) => {
    if (step.type === 'waitForEvent') {
      return isAboutCancelling(step) && findStep(step.onEvent ?? [], stepId)
    }
    return (
      step.type === 'branch' &&
      step.branches.some(
        ({ when, steps }) =>
          isAboutCancelling({ event: '', filter: when }) && findStep(steps, stepId),
      )
    )
  })
}

/** Why the enrollment ends instead of sending this step, if it does. */
export function exitReason(
  journey: Journey,
  stepId: string,
  facts: Facts,
): 'reservation_cancelled' | 'exit_condition' | undefined {
  const cancelled = facts.reservation?.status === 'cancelled'
  if (cancelled && (journey.exit?.onCancel ?? !answersCancelling(journey, stepId))) {
    return 'reservation_cancelled'
  }
  const met = journey.exit?.when?.some((condition) => matches([condition], facts))
  return met ? 'exit_condition' : undefined
}
