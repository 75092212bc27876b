import { CertezaError, show } from '../../core/errors.ts'
import { type Journey, journeySchema } from '../model/journey.ts'
import type { Step } from '../model/steps.ts'
import { type Path, pathsOf } from '../model/tree.ts'
import { diffJourneys, type Place, placesOf } from './diff.ts'

/** Branches have no ids: one is known by the steps in it, and failing that by its position. */
function counterpart(path: Path, from: Step, to: Step): Path | undefined {
  const share = (a: Path, b: Path): boolean =>
    a.steps.some(({ id }) => b.steps.some((step) => step.id === id))
  const numbered = ({ key }: Path): boolean => /^\d/.test(key)
  const twin = (of: Path, among: Step): Path | undefined =>
    pathsOf(among).find((other) => numbered(of) && numbered(other) && share(of, other))
  const found = twin(path, to)
  if (found && twin(found, from)?.key === path.key) return found
  const placed = pathsOf(to).find(({ key }) => key === path.key)
  const taken = placed && twin(placed, from)
  return taken && twin(taken, to)?.key === placed.key ? undefined : placed
}

function setPath(step: Step, key: string, steps: Step[]): void {
  const branch = 'branches' in step ? step.branches[Number(key)] : undefined
  if (branch) branch.steps = steps
  else if (steps.length > 0 || key in step) Object.assign(step, { [key]: steps })
}

/** The source's step, holding what the clone has inside it, and no step that it has elsewhere. */
function merged(step: Step, own: Step | undefined, present: Map<string, Place>): Step {
  const copy = structuredClone(step)
  for (const path of pathsOf(step)) {
    const kept = own && counterpart(path, step, own)?.steps
    const fresh = path.steps.filter(({ id }) => !present.has(id))
    setPath(copy, path.key, kept ?? fresh.map((inner) => merged(inner, undefined, present)))
  }
  return copy
}

function insert(step: Step, wanted: Place, clone: Journey): void {
  let list = clone.steps
  if (wanted.parent) {
    const { parent } = wanted
    const own = placesOf(clone.steps).get(parent.id)?.step
    const path = own && counterpart({ key: wanted.path ?? '', steps: wanted.siblings }, parent, own)
    if (!own || !path) {
      throw new CertezaError(
        'conflict',
        `Step ${show(step.id)} is in a branch of ${show(parent.id)} that ${show(clone.name)} ` +
          `does not have. Copy ${show(parent.id)} first.`,
      )
    }
    list = [...path.steps]
    setPath(own, path.key, list)
    if (list.length === 0) return setPath(own, path.key, [step])
  }
  const positions = wanted.siblings.map(({ id }) => list.findIndex((other) => other.id === id))
  const earlier = positions.slice(0, wanted.siblings.indexOf(wanted.step))
  list.splice((earlier.findLast((position) => position >= 0) ?? -1) + 1, 0, step)
}

/** The clone with one step as the source has it: edited, added, moved or removed. */
export function copyStep(source: Journey, target: Journey, stepId: string): Journey {
  const clone = structuredClone(target)
  const present = placesOf(clone.steps)
  const wanted = placesOf(source.steps).get(stepId)
  const own = present.get(stepId)
  const index = own?.siblings.indexOf(own.step) ?? -1
  own?.siblings.splice(index, 1)
  if (!wanted) return clone

  const step = merged(wanted.step, own?.step, present)
  const moved = diffJourneys(target, source).steps.some((it) => it.stepId === stepId && it.moved)
  // A step that the clone has put inside a branch of its own stays there.
  const wrapped = own?.parent && !placesOf(source.steps).has(own.parent.id)
  const homeless = wanted.parent && !placesOf(clone.steps).has(wanted.parent.id)
  if (own && (!moved || wrapped || homeless)) own.siblings.splice(index, 0, step)
  else insert(step, wanted, clone)

  const [issue] = journeySchema.safeParse(clone).error?.issues ?? []
  if (!issue) return clone
  throw new CertezaError(
    'conflict',
    `Step ${show(stepId)} does not fit in ${show(clone.name)}. ${issue.message}.`,
  )
}
