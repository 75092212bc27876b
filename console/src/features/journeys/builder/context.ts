import { createContext, use } from 'react'
import { v4 as uuid } from 'uuid'
import { oneOf, type Schema, toast, useFilters } from '../../../ui/index.ts'
import { type Definition, LIMITS, type Step } from '../model/types.ts'
import type { Review } from './data.ts'
import { isWithinLimits, type NewId } from './model/edits.ts'
import { t } from './texts/index.ts'

export interface Builder {
  id: string
  /** The draft, or the past version that is being looked at. */
  journey: Definition
  property: Schema<'Property'>
  variables: Schema<'TemplateVariable'>[]
  review: Review
  /** Absent until the journey has been published. */
  stats?: Schema<'JourneyStats'>
  readOnly: boolean
  /** `field` names what is being typed into, so that a word is one thing to undo. */
  edit: (change: (journey: Definition) => Definition, field?: string) => void
}

export const BuilderContext = createContext<Builder | undefined>(undefined)

export const useBuilder = (): Builder => use(BuilderContext) as Builder

/** Random, as counts and clones know a step by its id: a new one must not inherit another's. */
export const newId: NewId = (type) => `${type}-${uuid().slice(0, 8)}`

/** Gives the journey these steps, or says that they are too many and returns false. */
export function useSetSteps(): (steps: Step[]) => boolean {
  const { edit } = useBuilder()
  return (steps) => {
    const fits = isWithinLimits(steps)
    if (fits) edit((journey) => ({ ...journey, steps }))
    else toast(t('canvas.tooLarge', { steps: LIMITS.steps, depth: LIMITS.depth }), 'warn')
    return fits
  }
}

const PANELS = ['trigger', 'settings', 'simulate', 'versions', 'review'] as const

export interface Selection {
  step?: string
  panel?: (typeof PANELS)[number]
}

/** What the side panel shows, which is kept in the URL. */
export function useSelection(): [Selection, (selection: Selection) => void] {
  const [filters, setFilters] = useFilters()
  return [
    { step: filters.step, panel: oneOf(PANELS, filters.panel) },
    ({ step, panel }) => setFilters({ step, panel }),
  ]
}
