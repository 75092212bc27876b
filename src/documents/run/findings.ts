import type { Kinds, TypeOutline } from '../catalogue/entry.ts'
import type { Stored } from '../catalogue/outputs.ts'
import { outputOf, type Request } from '../catalogue/results.ts'
import { type Classification, isSure, type Reading, type Readings, SURE } from '../model/field.ts'
import type { Pipeline } from '../model/pipeline.ts'
import type { Edits, Findings, PageRef } from '../model/section.ts'
import { getJson } from '../store/blobs.ts'
import type { Opened, PlannedStep } from './plan.ts'

/** What a section's steps have found so far. */
export interface Found extends Classification {
  fields: Readings
  data: Record<string, unknown>
}

export interface StepResult {
  step: PlannedStep
  address: string
}

export const outlinesOf = ({ types }: Pipeline): TypeOutline[] =>
  types.map(({ id, keywords, description }) => ({ id, keywords, description }))

/** A person's choice of type stands. With one type and nothing to classify, it is that one. */
export function startingPoint({ types }: Pipeline, steps: PlannedStep[], edits: Edits): Found {
  const nothing = { type: null, confidence: 0, fields: {}, data: {} }
  const chosen = edits.type?.value
  if (chosen === null || types.some(({ id }) => id === chosen)) {
    return { ...nothing, type: chosen ?? null, confidence: 1 }
  }
  const only = types.length === 1 && steps.every(({ gives }) => gives !== 'type') && types[0]
  return only ? { ...nothing, type: only.id, confidence: 1 } : nothing
}

export async function gather(
  { content, pipeline }: Opened,
  start: Found,
  results: readonly StepResult[],
): Promise<Found> {
  const found: Found = structuredClone(start)
  for (const { step, address } of results) {
    const stored = await getJson<Stored>(content.blobs, address)
    if (stored.invalid && step.optional) continue
    const output = outputOf(stored, `The entry "${step.use}"`)
    if (step.gives === 'type') {
      const { type, confidence } = output as Kinds['type']['output']
      const isKnown = pipeline.types.some(({ id }) => id === type)
      if (isKnown && confidence > found.confidence) Object.assign(found, { type, confidence })
    } else if (step.gives === 'fields') {
      for (const { id } of fieldsOf(pipeline, found.type)) {
        const reading = better(found.fields[id], (output as Readings)[id])
        if (reading) found.fields[id] = reading
      }
    } else if (output !== undefined) found.data[step.name] = output
  }
  return found
}

/** A later entry of a kind is asked only for what those before it left in doubt. */
export function questionFor(
  { gives }: PlannedStep,
  pipeline: Pipeline,
  pages: PageRef[],
  { type, confidence, fields }: Found,
): Request['input'] | undefined {
  if (gives === 'data') return { pages, type, fields }
  if (gives === 'type') {
    const isOpen = confidence < SURE && pipeline.types.length > 0
    return isOpen ? { pages, types: outlinesOf(pipeline) } : undefined
  }
  const wanted = fieldsOf(pipeline, type)
    .filter(({ id }) => !isSure(fields[id]))
    .map(({ name: _, required: __, ...outline }) => outline)
  return wanted.length > 0 ? { pages, type, fields: wanted, locale: pipeline.locale } : undefined
}

export function findingsOf(pipeline: Pipeline, pages: PageRef[], found: Found): Findings {
  const { type, confidence, fields, data } = found
  const askType = confidence < SURE && (type !== null || pipeline.reviewUnclassified)
  const declared = fieldsOf(pipeline, type).map(({ id, required }) => ({ id, required }))
  return { pages, type, askType, declared, fields, data }
}

function fieldsOf({ types }: Pipeline, type: string | null): Pipeline['types'][0]['fields'] {
  return types.find(({ id }) => id === type)?.fields ?? []
}

function better(known: Reading | undefined, given: Reading | undefined): Reading | undefined {
  if (!known || !given) return known ?? given
  return !isSure(known) && (isSure(given) || given.confidence > known.confidence) ? given : known
}
