import { rowOf, stacked } from '../layout/neighbours.ts'
import type { Cell } from '../layout/types.ts'
import type { Hit } from '../phrases.ts'
import { wordsIn } from './caption.ts'
import type { Sheet } from './sheet.ts'
import { COUNT_WORDS, ITEM_WORDS } from './vocabulary.ts'

/** Of a table on one page. */
const ROWS = 60

/** It is among the headings of a table of line items. */
export function headsItems({ last }: Hit, sheet: Sheet): boolean {
  const row = [last, ...rowOf(sheet, last, 0)]
  const headings = row
    .filter((cell) => cell.words.length <= 8 && !/\d/.test(cell.text))
    .map((cell) => wordsIn(cell.text, sheet))
  const has = (list: Set<string>): boolean => headings.flat().some((word) => list.has(word))
  const named = headings.some((words) => /^(?:item|articulo)$/.test(words.join()))
  return named || has(ITEM_WORDS) || (has(COUNT_WORDS) && row.filter(sheet.labels.has).length < 2)
}

/** The cell of a heading's column in a last row that gives the total of each column. */
export function footOf({ last }: Hit, sheet: Sheet): Cell | undefined {
  let cell = stacked(sheet, last, 1, 3)
  for (let step = 0; cell && step < ROWS; step++) {
    const [name, ...others] = rowOf(sheet, cell)
    if (name && name.left < cell.left && /^(?:total(?:e?s)?|sumas?):?$/i.test(name.text))
      return others.length > 0 ? cell : undefined
    cell = stacked(sheet, cell, 1, 3, last)
  }
  return undefined
}
