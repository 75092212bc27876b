import { allSteps, depthOf, findStep, mapPaths, placeOf, type Slot } from '../../model/tree.ts'
import { LIMITS, type Step, type StepOf } from '../../model/types.ts'

export type NewId = (type: Step['type']) => string

const BLANKS: { [Type in Step['type']]: Omit<StepOf<Type>, 'id' | 'type'> } = {
  email: { subject: '', body: '' },
  sms: { body: '' },
  whatsapp: { template: '' },
  webhook: { url: '' },
  wait: { for: '1d' },
  waitForEvent: { event: '', timeout: '1d' },
  branch: { branches: [{ when: [], steps: [] }] },
  split: { branches: [50, 50].map((percent) => ({ percent, steps: [] })) },
}

export const STEP_TYPES = Object.keys(BLANKS) as Step['type'][]

export const blankStep = (type: Step['type'], id: string): Step =>
  ({ id, type, ...BLANKS[type] }) as Step

/** Puts what `change` gives, be it several steps or none, in the place of one step. */
export function replaceStep(steps: Step[], id: string, change: (step: Step) => Step[]): Step[] {
  return steps.flatMap((step) =>
    step.id === id ? change(step) : mapPaths(step, (path) => replaceStep(path.steps, id, change)),
  )
}

export function insertStep(steps: Step[], { parent, path, index }: Slot, step: Step): Step[] {
  if (parent === undefined) return steps.toSpliced(index, 0, step)
  return replaceStep(steps, parent, (fork) => [
    mapPaths(fork, (way) => (way.key === path ? way.steps.toSpliced(index, 0, step) : way.steps)),
  ])
}

export const removeStep = (steps: Step[], id: string): Step[] => replaceStep(steps, id, () => [])

export function duplicateStep(steps: Step[], id: string, newId: NewId): Step[] {
  const copy = (step: Step): Step =>
    mapPaths({ ...step, id: newId(step.type) }, (path) => path.steps.map(copy))
  return replaceStep(steps, id, (step) => [step, copy(step)])
}

/** Not to where it already is, nor into itself. */
export function canMove(steps: Step[], id: string, to: Slot): boolean {
  const [step, from] = [findStep(steps, id), placeOf(steps, id)?.slot]
  if (!step || !from || findStep([step], to.parent)) return false
  const sameLine = from.parent === to.parent && from.path === to.path
  return !sameLine || (to.index !== from.index && to.index !== from.index + 1)
}

export function moveStep(steps: Step[], id: string, to: Slot): Step[] {
  const step = findStep(steps, id)
  if (!step || !canMove(steps, id, to)) return steps
  // No step has an empty id. Inserting first keeps the slot's index true.
  const marked = insertStep(steps, to, blankStep('wait', ''))
  return replaceStep(removeStep(marked, id), '', () => [step])
}

export const isWithinLimits = (steps: Step[]): boolean =>
  allSteps(steps).length <= LIMITS.steps && depthOf(steps) <= LIMITS.depth
