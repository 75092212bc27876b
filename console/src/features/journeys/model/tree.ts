import type { MessageStep, Step } from './types.ts'

/** One way out of a step that forks: a branch's index, `otherwise`, `onEvent` or `onTimeout`. */
export interface Path {
  key: string
  steps: Step[]
}

/** A place between steps: in the main line, or in one path of the fork `parent`. */
export interface Slot {
  parent?: string
  path?: string
  index: number
}

export function pathsOf(step: Step): Path[] {
  if (step.type === 'waitForEvent') {
    return (['onEvent', 'onTimeout'] as const).map((key) => ({ key, steps: step[key] ?? [] }))
  }
  if (!('branches' in step)) return []
  const numbered = step.branches.map(({ steps }, index) => ({ key: String(index), steps }))
  if (step.type === 'split') return numbered
  return [...numbered, { key: 'otherwise', steps: step.otherwise ?? [] }]
}

function withPath(fork: Step, path: Path, steps: Step[]): Step {
  if (!('branches' in fork) || path.key === 'otherwise') {
    // A path that was left out stays out, so that an edit elsewhere is no change here.
    return steps.length + path.steps.length > 0 ? { ...fork, [path.key]: steps } : fork
  }
  const branches = fork.branches.map((branch, index) =>
    String(index) === path.key ? { ...branch, steps } : branch,
  )
  return { ...fork, branches } as Step
}

export const mapPaths = (step: Step, change: (path: Path) => Step[]): Step =>
  pathsOf(step).reduce((fork, path) => withPath(fork, path, change(path)), step)

/** In reading order. */
export function allSteps(steps: Step[]): Step[] {
  return steps.flatMap((step) => [step, ...pathsOf(step).flatMap((path) => allSteps(path.steps))])
}

export const findStep = (steps: Step[], id: string | undefined): Step | undefined =>
  allSteps(steps).find((step) => step.id === id)

/** The slot just before a step, and the steps of its line. */
export function placeOf(
  steps: Step[],
  id: string,
  line: Omit<Slot, 'index'> = {},
): { slot: Slot; siblings: Step[] } | undefined {
  for (const [index, step] of steps.entries()) {
    if (step.id === id) return { slot: { ...line, index }, siblings: steps }
    for (const path of pathsOf(step)) {
      const found = placeOf(path.steps, id, { parent: step.id, path: path.key })
      if (found) return found
    }
  }
  return undefined
}

export function depthOf(steps: Step[]): number {
  return Math.max(0, ...steps.flatMap(pathsOf).map((path) => 1 + depthOf(path.steps)))
}

export const isMessage = (step: Step): step is MessageStep =>
  ['email', 'sms', 'whatsapp', 'webhook'].includes(step.type)
