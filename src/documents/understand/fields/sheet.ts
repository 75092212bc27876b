import type { NumberedPage } from '../../model/page.ts'
import { layOut } from '../layout/cells.ts'
import { type Excerpt, excerpt, runOf, wordAt } from '../layout/runs.ts'
import type { Layout, Run, Span } from '../layout/types.ts'
import { phraseFinder } from '../phrases.ts'
import { statedCurrency } from '../values/currencies.ts'
import { findValues, type ValueType } from '../values/find.ts'
import type { Found, Meaning, Setting } from '../values/found.ts'
import { withTilde } from '../values/ids.ts'
import { type Labels, labelsOf } from './labels.ts'

export interface Sheet extends Layout {
  number: number
  setting: Setting
  labels: Labels
}

/** Something on a page that may be a field's value. */
export interface Candidate {
  meaning: Meaning
  excerpt: Excerpt
  page: number
  /** How surely it is this field's and no other's, from 0 to 1. */
  standing: number
  /** Which of two that are both sure comes first. */
  rank?: number
}

export function sheetsOf(
  pages: NumberedPage[],
  labels: string[],
  locale: string | undefined,
): Sheet[] {
  const find = phraseFinder(labels)
  const sheets = pages.map((page) => ({ page, layout: layOut(page) }))
  const currency = statedCurrency(
    sheets.flatMap(({ layout }) => layout.cells.map((cell) => cell.text)),
  )
  return sheets.map(({ page, layout }) => ({
    ...layout,
    number: page.number,
    labels: labelsOf(find(layout), layout),
    setting: { locale, currency, scanned: page.words.some((word) => word.confidence < 1) },
  }))
}

export function candidate(sheet: Sheet, run: Run, found: Found, standing: number): Candidate {
  const seen = excerpt(run, found)
  return { meaning: withTilde(found, seen.text), excerpt: seen, page: sheet.number, standing }
}

/** The values in a part of a run, placed in the whole of it. */
export function valuesIn(
  type: ValueType,
  text: string,
  { start, end }: Span,
  setting: Setting,
): Found[] {
  return findValues(type, text.slice(start, end), setting).map((found) => ({
    ...found,
    start: found.start + start,
    end: found.end + start,
  }))
}

const WINDOW = 600
const MARGIN = 100

/** Every value of a type on a page. A long line is read in windows that overlap. */
export function everyValue(sheet: Sheet, type: ValueType, standing: number): Candidate[] {
  const all: Candidate[] = []
  for (const cell of sheet.cells) {
    for (let from = 0; from < cell.text.length; from += WINDOW) {
      const span = { start: Math.max(from - MARGIN, 0), end: from + WINDOW + MARGIN }
      for (const found of valuesIn(type, cell.text, span, sheet.setting)) {
        if (found.start >= from && found.start < from + WINDOW)
          all.push(candidate(sheet, cell, found, standing))
      }
    }
  }
  return all
}

/** Several runs read as one, each from its first words alone. */
export function joined(runs: Run[], length = 1200): Run {
  return runOf(runs.flatMap((run) => run.words.slice(0, wordAt(run.starts, length) + 1)))
}
