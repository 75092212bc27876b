import { READ_TEXT } from '../catalogue/built-in.ts'
import type { Stored } from '../catalogue/outputs.ts'
import { addressOf, outputOf, type Request } from '../catalogue/results.ts'
import type { PageText } from '../model/page.ts'
import type { PageRef } from '../model/section.ts'
import { findJson } from '../store/blobs.ts'
import { mapAtMost } from '../store/pace.ts'
import type { Opened, PlannedStep, Work } from './plan.ts'

export interface PageState extends PageRef {
  state: PageText['state']
  /** The steps that have not read it, up to the one that read it whole. */
  skipped: PlannedStep[]
}

export const isWhole = ({ state }: Pick<PageText, 'state'>): boolean =>
  state === 'read' || state === 'blank'

export function pageRequest(
  { pipeline, settings }: Opened,
  step: PlannedStep,
  page: number,
): Request {
  // A text layer is the same in any language.
  const languages = step.use === READ_TEXT ? [] : pipeline.languages
  return { settings: settings[step.index], input: { page, languages } }
}

/** How far each page has been read by `steps`, of which each sees only what those before it left. */
export function pageStates(
  { desk }: Work,
  opened: Opened,
  steps: PlannedStep[],
  pages: readonly number[],
): Promise<PageState[]> {
  return mapAtMost(pages, async (number) => {
    const page: PageState = { number, key: null, angle: 0, state: 'uncovered', skipped: [] }
    for (const step of steps) {
      if (step.gives !== 'text' || isWhole(page)) continue
      const entry = desk.catalogue.get(step.use)
      const key = addressOf(opened.content, entry, pageRequest(opened, step, number))
      const stored = await findJson<Stored<PageText>>(opened.content.blobs, key)
      if (!stored || (stored.invalid && step.optional)) page.skipped.push(step)
      else {
        const { state, angle } = outputOf(stored, `The entry "${entry.name}"`)
        Object.assign(page, { key, state, angle })
      }
    }
    return page
  })
}

export const refOf = ({ number, key, angle }: PageRef): PageRef => ({ number, key, angle })
