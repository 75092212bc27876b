import { isDeepStrictEqual } from 'node:util'
import { z } from 'zod'
import { DEFAULT_MAX_LATENESS, type Journey } from '../model/journey.ts'
import type { Step } from '../model/steps.ts'
import { pathsOf } from '../model/tree.ts'

const changeSchema = z
  .object({ field: z.string(), before: z.unknown().optional(), after: z.unknown().optional() })
  .meta({ id: 'FieldChange', description: 'One field that differs.' })

export const diffSchema = z
  .object({
    settings: z.array(changeSchema).meta({
      description: 'trigger.event, trigger.filter, trigger.dedupe, exit, maxLateness and language.',
    }),
    steps: z.array(
      z.object({
        stepId: z.string(),
        type: z.string(),
        change: z.enum(['added', 'removed', 'changed', 'moved']),
        moved: z.boolean(),
        fields: z.array(changeSchema),
      }),
    ),
  })
  .meta({ id: 'JourneyDiff', description: 'How two journeys differ, name and property aside.' })

export type JourneyDiff = z.infer<typeof diffSchema>
type Change = z.infer<typeof changeSchema>
type Fields = Record<string, unknown>

export interface Place {
  step: Step
  siblings: Step[]
  parent?: Step
  path?: string
}

export function placesOf(steps: Step[], parent?: Step, path?: string): Map<string, Place> {
  return new Map(
    steps.flatMap((step): [string, Place][] => [
      [step.id, { step, siblings: steps, parent, path }],
      ...pathsOf(step).flatMap((inner) => [...placesOf(inner.steps, step, inner.key)]),
    ]),
  )
}

const DEFAULTS: Fields = {
  purpose: 'transactional',
  ifPast: 'continue',
  idempotent: false,
  scope: 'guest',
  days: 0,
  name: '',
  to: '',
  maxLateness: DEFAULT_MAX_LATENESS,
}

/** A default that is spelled out is no difference. A webhook's body is data, and has none. */
function essence(key: string, value: unknown): unknown {
  if (value === DEFAULTS[key]) return undefined
  if (typeof value !== 'object' || value === null || key === 'body') return value
  const entries = Object.entries(value)
    .map(([name, inner]) => [name, essence(name, inner)])
    .filter(([, inner]) => inner !== undefined)
  return entries.length > 0 ? Object.fromEntries(entries) : undefined
}

function changes(before: Fields, after: Fields): Change[] {
  return [...new Set([...Object.keys(before), ...Object.keys(after)])]
    .filter((key) => !isDeepStrictEqual(essence(key, before[key]), essence(key, after[key])))
    .map((field) => ({ field, before: before[field], after: after[field] }))
}

function ownFields(step: Step): Fields {
  const { onEvent, onTimeout, otherwise, translations, ...fields }: Fields = { ...step }
  if ('branches' in step) fields.branches = step.branches.map(({ steps, ...branch }) => branch)
  for (const [tag, text] of Object.entries(translations ?? {})) {
    for (const [key, value] of Object.entries(text)) fields[`translations.${tag}.${key}`] = value
  }
  return fields
}

function settingsOf({ trigger, exit, maxLateness, language }: Journey): Fields {
  const { event, filter, dedupe } = trigger
  const rule = { 'trigger.event': event, 'trigger.filter': filter, 'trigger.dedupe': dedupe }
  return { ...rule, exit, maxLateness, language }
}

/** Steps outside the longest run that kept its order, so that moving one step marks only one. */
function movedSteps(before: Map<string, Place>, after: Map<string, Place>): Set<string> {
  const moved = new Set([...after.keys()].filter((id) => before.has(id)))
  for (const siblings of new Set([...after.values()].map((place) => place.siblings))) {
    const runs: { ids: string[]; last: number }[] = []
    const longest = (among: typeof runs): string[] =>
      among.reduce((best: string[], { ids }) => (ids.length > best.length ? ids : best), [])
    for (const { id } of siblings) {
      const [was, is] = [before.get(id), after.get(id)]
      if (!was || was.parent?.id !== is?.parent?.id || was.path !== is?.path) continue
      const last = was.siblings.indexOf(was.step)
      runs.push({ ids: [...longest(runs.filter((run) => run.last < last)), id], last })
    }
    for (const id of longest(runs)) moved.delete(id)
  }
  return moved
}

export function diffJourneys(before: Journey, after: Journey): JourneyDiff {
  const [old, next] = [placesOf(before.steps), placesOf(after.steps)]
  const movedIds = movedSteps(old, next)
  const steps: JourneyDiff['steps'] = []
  for (const [stepId, { step }] of new Map([...next, ...old, ...next])) {
    const [was, is] = [old.get(stepId)?.step, next.get(stepId)?.step]
    const moved = movedIds.has(stepId)
    const fields = was && is ? changes(ownFields(was), ownFields(is)) : []
    const entry = { stepId, type: step.type, moved, fields }
    if (!was || !is) steps.push({ ...entry, change: was ? 'removed' : 'added' })
    else if (fields.length > 0) steps.push({ ...entry, change: 'changed' })
    else if (moved) steps.push({ ...entry, change: 'moved' })
  }
  return { settings: changes(settingsOf(before), settingsOf(after)), steps }
}

const TEXT = /^(name|subject|body|template|variables|translations\..*)$/

/** Whether an enrollment under way would take the same steps at the same times in both. */
export function differsOnlyInText(before: Journey, after: Journey): boolean {
  const { settings, steps } = diffJourneys(before, after)
  return (
    before.property === after.property &&
    settings.every(({ field }) => field === 'language') &&
    steps.every(
      ({ change, moved, fields }) =>
        change === 'changed' && !moved && fields.every(({ field }) => TEXT.test(field)),
    )
  )
}
