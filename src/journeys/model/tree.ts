import type { MessageStep } from './messages.ts'
import type { Step } from './steps.ts'

/** One way out of a step that forks: a branch's index, `otherwise`, `onEvent` or `onTimeout`. */
export interface Path {
  key: string
  steps: Step[]
}

export function pathsOf(step: Step): Path[] {
  if (step.type === 'waitForEvent') {
    return [
      { key: 'onEvent', steps: step.onEvent ?? [] },
      { key: 'onTimeout', steps: step.onTimeout ?? [] },
    ]
  }
  if (step.type !== 'branch' && step.type !== 'split') return []
  const paths = step.branches.map(({ steps }, index) => ({ key: String(index), steps }))
  if (step.type === 'branch') paths.push({ key: 'otherwise', steps: step.otherwise ?? [] })
  return paths
}

export function stepsOfPath(step: Step, key: string): Step[] {
  return pathsOf(step).find((path) => path.key === key)?.steps ?? []
}

/** Every step, in reading order. */
export function allSteps(steps: Step[]): Step[] {
  return steps.flatMap((step) => [step, ...pathsOf(step).flatMap((path) => allSteps(path.steps))])
}

export function findStep(steps: Step[], id: string): Step | undefined {
  return allSteps(steps).find((step) => step.id === id)
}

export function depthOf(steps: Step[]): number {
  const inner = steps.flatMap(pathsOf).map((path) => 1 + depthOf(path.steps))
  return inner.reduce((deepest, depth) => Math.max(deepest, depth), 0)
}

export function isMessage(step: Step): step is MessageStep {
  return ['email', 'sms', 'whatsapp', 'webhook'].includes(step.type)
}
