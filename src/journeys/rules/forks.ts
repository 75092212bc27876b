import type { Facts } from '../model/facts.ts'
import type { BranchStep, SplitStep, WaitForEventStep } from '../model/steps.ts'
import { matches } from './conditions.ts'

/** The key of the path to take, for `stepsOfPath`. */
export function chooseBranch(step: BranchStep, facts: Facts): string {
  const index = step.branches.findIndex((branch) => matches(branch.when, facts))
  return index < 0 ? 'otherwise' : String(index)
}

/** `random` is from 0 up to, but not including, 1. */
export function chooseSplit(step: SplitStep, random: number): string {
  let reached = 0
  const index = step.branches.findIndex(({ percent }) => {
    reached += percent
    return random < reached / 100
  })
  return String(index)
}

/** Whether `facts.event`, which has just come, is the one awaited. */
export function endsWait(step: WaitForEventStep, facts: Facts): boolean {
  return facts.event?.type === step.event && matches(step.filter, facts)
}
