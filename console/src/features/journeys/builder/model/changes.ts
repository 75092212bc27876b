import { allSteps, mapPaths, placeOf } from '../../model/tree.ts'
import type { Definition, Step } from '../../model/types.ts'

export type Change =
  | { kind: 'name' | 'trigger' | 'dedupe' | 'settings'; step?: undefined }
  | { kind: 'added' | 'removed' | 'edited' | 'moved'; step: Step }

/** The database keeps no order of keys, and an empty list says the same as none. */
function canonical(value: unknown): string {
  return JSON.stringify([value], (_, inner) => {
    if (Array.isArray(inner)) return inner.length > 0 ? inner : undefined
    if (typeof inner !== 'object' || inner === null) return inner
    return Object.fromEntries(Object.entries(inner).sort(([a], [b]) => (a < b ? -1 : 1)))
  })
}

export const isSame = (one: unknown, other: unknown): boolean => canonical(one) === canonical(other)

/** Its line, and its rank there among the steps that are in that line in both. */
function standing(id: string, steps: Step[], other: Step[]): unknown {
  const { slot, siblings = [] } = placeOf(steps, id) ?? {}
  const others = new Set(placeOf(other, id)?.siblings.map((step) => step.id))
  const rank = siblings.filter((step) => others.has(step.id)).findIndex((step) => step.id === id)
  return { ...slot, index: rank }
}

export function changesBetween(before: Definition, after: Definition): Change[] {
  const parts = {
    name: ({ name }: Definition) => name.trim(),
    trigger: ({ trigger }: Definition) => [trigger.event, trigger.filter],
    dedupe: ({ trigger }: Definition) => trigger.dedupe,
    settings: ({ language, exit, maxLateness }: Definition) => [language, exit ?? {}, maxLateness],
  }
  const changes: Change[] = (['name', 'trigger', 'dedupe', 'settings'] as const)
    .filter((kind) => !isSame(parts[kind](before), parts[kind](after)))
    .map((kind) => ({ kind }))
  const old = new Map(allSteps(before.steps).map((step) => [step.id, step]))
  const alone = (step: Step): Step => mapPaths(step, () => [])
  for (const step of allSteps(after.steps)) {
    const was = old.get(step.id)
    old.delete(step.id)
    const from = standing(step.id, before.steps, after.steps)
    const to = standing(step.id, after.steps, before.steps)
    if (!was) changes.push({ kind: 'added', step })
    if (was && !isSame(alone(was), alone(step))) changes.push({ kind: 'edited', step })
    if (was && !isSame(from, to)) changes.push({ kind: 'moved', step })
  }
  for (const step of old.values()) changes.push({ kind: 'removed', step })
  return changes
}
