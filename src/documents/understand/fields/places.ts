import { after, aligned, gap, nearby, rowOf, sizeOf, stacked } from '../layout/neighbours.ts'
import { excerpt } from '../layout/runs.ts'
import { type Area, around, type Cell, levelness, overlap } from '../layout/types.ts'
import type { Hit } from '../phrases.ts'
import { wordsOf } from '../tokens.ts'
import { RATE } from '../values/numbers.ts'
import { captionness, legible, wordsIn } from './caption.ts'
import type { Sheet } from './sheet.ts'
import { AGREEING, SMALL_WORDS } from './vocabulary.ts'

/** It holds no more than a colon, a currency, a rate or noise. */
export function isFiller(cell: Cell, sheet: Sheet): boolean {
  if (cell.text.length > 200) return false
  const text = legible(cell, 0, cell.text.length).replace(RATE, '')
  return !/\d/.test(text) && wordsIn(text, sheet).length === 0
}

export function isLabel(cell: Cell, sheet: Sheet): boolean {
  return sheet.labels.has(cell) || captionness(cell.text, sheet) >= 0.6
}

/** It has a label before it on its line. */
export function isClaimed(cell: Cell, sheet: Sheet): boolean {
  const before = rowOf(sheet, cell).findLast((other) => other.left < cell.left)
  return before !== undefined && isLabel(before, sheet)
}

export function isFigure(cell: Cell, sheet: Sheet): boolean {
  return /\d/.test(cell.text) && !isLabel(cell, sheet)
}

/** The cells after a label on its line. One of two lines may have its value by either, or between. */
export function beside({ first, last }: Hit, sheet: Sheet): Cell[] {
  const cells = after(sheet, last)
  if (first === last) return cells.length > 0 ? cells : after(sheet, last, 0.1)
  return [...new Set([...after(sheet, last, 0), ...after(sheet, first, 0)])].sort(
    (a, b) => a.left - b.left,
  )
}

/** The label's own part of its cell, which close headings share. */
export function areaOf({ first, last, start, end }: Hit): Area {
  if (first !== last) return around([first, last])
  return last.words.length <= 40 ? excerpt(last, { start, end }).area : last
}

export interface Under {
  cell: Cell
  /** How surely it goes with the label, from where it stands. */
  fit: number
}

export function under(hit: Hit, sheet: Sheet): Under | undefined {
  const { last } = hit
  const size = sizeOf(sheet, last)
  let cell = stacked(sheet, last, 1, 3, areaOf(hit)) ?? stacked(sheet, last, 1, 3)
  if (cell && endsHeading(cell, last)) cell = stacked(sheet, cell, 1, 3, around([last, cell]))
  const loose = inColumn(last, sheet)
  if (loose && (!cell || loose.bottom < cell.top)) return { cell: loose, fit: 0.88 }
  if (!cell) return undefined
  const lined = aligned(last, cell, size) || aligned(areaOf(hit), cell, size)
  return { cell, fit: (lined ? 0.97 : 0.9) - (gap(last, cell) > size * 2.2 ? 0.08 : 0) }
}

function addsNothing(word: string): boolean {
  return [SMALL_WORDS, AGREEING.date, AGREEING.money, AGREEING.text].some((list) => list.has(word))
}

/** It is a remark under a heading, or the second line of one that says the same: "Fecha de emisión". */
function endsHeading(cell: Cell, heading: Cell): boolean {
  if (/^\(\D*\)$/.test(cell.text)) return true
  const words = wordsOf(cell.text.slice(0, 40))
  const opens =
    /^\p{Ll}/u.test(cell.text) || SMALL_WORDS.has(wordsOf(heading.text.slice(-12)).at(-1) ?? '')
  return opens && words.every(addsNothing) && !words.includes('due')
}

/** A heading at the left of a wide column may have its value at the right, and under no heading. */
function inColumn(heading: Cell, sheet: Sheet): Cell | undefined {
  const row = rowOf(sheet, heading)
  if (row.length === 0 || row.some((cell) => /\d/.test(cell.text) && !cell.text.includes('%')))
    return undefined
  const limit = row.find((cell) => cell.left > heading.left)?.left ?? heading.right + 0.2
  const lower = nearby(sheet, heading, 1, sizeOf(sheet, heading) * 3.5).filter(
    (cell) => levelness(cell, heading) < 0,
  )
  const line = lower.filter((cell) => lower[0] && levelness(cell, lower[0]) > 0.5)
  if (line.some((cell) => overlap(cell, heading) > 0)) return undefined
  const between = line.filter((cell) => cell.left > heading.left && cell.right < limit)
  return between.findLast((cell) => /\d/.test(cell.text)) ?? between[0]
}

/** The cell under a label also runs under other headings, as close columns do. */
export function isShared({ last, start }: Hit, cell: Cell, sheet: Sheet): boolean {
  const before = last.text.slice(Math.max(start - 40, 0), start)
  // Its translation, or more of the same label, as in "Cuota IVA".
  const own = /\/ ?$/.test(before) || wordsOf(before).every(addsNothing)
  return !own || rowOf(sheet, last).some((other) => overlap(other, cell) > 0)
}
