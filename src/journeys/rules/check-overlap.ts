import { isDeepStrictEqual } from 'node:util'
import type { Journey } from '../model/journey.ts'
import type { MessageStep } from '../model/messages.ts'
import { allSteps, isMessage } from '../model/tree.ts'
import type { Trigger } from '../model/trigger.ts'
import { type Finding, finding } from './findings.ts'
import { goesToGuest } from './send.ts'

/** Two different filters are taken to be their author's way of telling guests apart. */
function enrollAlike(a: Trigger, b: Trigger): boolean {
  const eitherTakesAll = !a.filter?.length || !b.filter?.length
  return a.event === b.event && (eitherTakesAll || isDeepStrictEqual(a.filter, b.filter))
}

function headOf(step: MessageStep): string {
  if (step.type === 'email') return step.subject
  return step.type === 'whatsapp' ? step.template : String(step.body)
}

/** A step keeps its starter's id however it is reworded. */
function marksOf({ steps }: Journey): string[] {
  return allSteps(steps)
    .filter(isMessage)
    .filter(goesToGuest)
    .flatMap((step) => [`${step.type} id ${step.id}`, `${step.type} text ${headOf(step)}`])
}

/** A duplicate rule holds within one journey, so two welcomes at one hotel both go out. */
export function checkOverlap(journey: Journey, neighbours: Journey[]): Finding[] {
  const own = new Set(marksOf(journey))
  return neighbours
    .filter((other) => enrollAlike(journey.trigger, other.trigger))
    .filter((other) => marksOf(other).some((mark) => own.has(mark)))
    .map(({ name }) => finding('overlapping_journey', 'trigger.event', { name }))
}
