import { rowOf, sizeOf, stacked, wrapped } from '../layout/neighbours.ts'
import { type Cell, overlap, type Run } from '../layout/types.ts'
import type { Hit } from '../phrases.ts'
import { isId, type ValueType } from '../values/find.ts'
import { type Found, possibleValues, type Setting } from '../values/found.ts'
import { captionness, wordsIn } from './caption.ts'
import { footOf, headsItems } from './items.ts'
import { scaled } from './lean.ts'
import { over } from './over.ts'
import { areaOf, beside, isClaimed, isFiller, isShared, under } from './places.ts'
import { type Candidate, candidate, joined, type Sheet, valuesIn } from './sheet.ts'

/** Characters read after a label. */
export const REACH = 160

export interface Search {
  hit: Hit
  sheet: Sheet
  type: ValueType
  setting: Setting
}

/** A remark in brackets, as "(3 items)", holds no value, and a rate is one only for want of another. */
export function valuesOf(text: string, { type, setting }: Search): Found[] {
  const blank = (remark: string): string =>
    /\p{Ll}{4}/u.test(remark) ? ' '.repeat(remark.length) : remark
  const bare = text.slice(0, REACH).replace(/\([^()]*\)/g, blank)
  const all = valuesIn(type, bare, { start: 0, end: REACH }, setting)
  return all.some((found) => !found.rate) ? all.filter((found) => !found.rate) : all
}

/** How surely it is a whole value, from what touches or follows it. */
function wholeness(text: string, { start, end, currency }: Found, { sheet, type }: Search): number {
  if (type !== 'money' && type !== 'number') return 1
  const [before, rest] = [text.slice(Math.max(start - 2, 0), start), text.slice(end, end + 40)]
  // A unit may touch a number. "CR" after an amount may make it a credit.
  const touched = type === 'money' ? /^\p{L}|^[.,]? \d|^ CR\b/u : /^[.,]? \d/
  if (touched.test(rest) || /\p{L}-?$/u.test(before)) return 0.7
  // OCR lacks the letters of some currencies, as Kč.
  if (type === 'money' && sheet.setting.scanned && !currency && /^ \p{L}{2}$/u.test(rest))
    return 0.7
  const count = /^\d+$/.test(text.slice(start, end)) && wordsIn(rest, sheet).length > 0
  return type === 'money' && count ? 0.6 : 1
}

/** One that may not be whole has `options`, so that no sum bears it out. */
export function whole(text: string, found: Found, search: Search): [Found, fit: number] {
  const fit = wholeness(text, found, search)
  return [fit < 1 ? { options: possibleValues(found), ...found } : found, fit]
}

/** How surely a value is the label's, with this text before it. */
export function leadFit(lead: string, { sheet, type }: Search): number {
  if (wordsIn(lead, sheet).length === 0) return 1
  // A date may follow a place or a foreign weekday, and an amount a foreign symbol, but not a label.
  const may = type === 'date' || (type === 'money' && /^ *\p{Lu}\p{L}{0,2}\.? ?$/u.test(lead))
  return may && captionness(lead, sheet) === 0 ? (type === 'date' ? 0.85 : 0.82) : 0
}

/** The value that a neighbouring text is, or starts with. */
function opening(run: Run, search: Search): Candidate[] {
  const [found] = valuesOf(run.text, search)
  if (!found) return []
  const noise = (run.words[0]?.word.confidence ?? 1) < 0.5
  const fit = noise ? 1 : leadFit(run.text.slice(0, found.start), search)
  const [value, entire] = whole(run.text, found, search)
  return fit === 0 ? [] : [candidate(search.sheet, run, value, fit * entire)]
}

/** The first that says something, with a currency that stands apart before or after it. */
function firstOf(cells: Cell[], search: Search): Run | undefined {
  const { sheet, type } = search
  const at = cells.slice(0, 8).findIndex((cell) => !isFiller(cell, sheet))
  const [value, next] = [cells[at], cells[at + 1]]
  if (!value) return cells[0]
  // A long date wraps in a narrow column.
  const second =
    type === 'date' && valuesOf(value.text, search).length === 0 && wrapped(sheet, value, 1)
  const both = second && joined([value, second], REACH)
  if (both && (valuesOf(both.text, search)[0]?.start ?? Infinity) < value.text.length) return both
  const leading = cells.slice(0, at).filter((cell) => /^[^-:|=\d]{1,6}$/.test(cell.text))
  const close = next && -overlap(next, value) < sizeOf(sheet, value) * 5
  return joined([...leading, value, ...(close && isFiller(next, sheet) ? [next] : [])], REACH)
}

export function valuesBeside(search: Search): Candidate[] {
  const run = firstOf(beside(search.hit, search.sheet), search)
  return run ? scaled(opening(run, search), 0.99) : []
}

/** How surely what is under a heading is the whole document's, and not a line item's. */
function headingFit(cell: Cell, search: Search): number {
  const { hit, sheet, type } = search
  if (headsItems(hit, sheet)) return 0.5
  const next = stacked(sheet, cell, 1, 2.5)
  const repeats =
    next && !sheet.labels.has(next) && !isClaimed(next, sheet) && opening(next, search)[0]
  if (repeats && repeats.standing > 0.6) return 0.7
  if (type !== 'money') return 1
  // In any language, a line item starts with words, under headings that are no field's.
  const headings = rowOf(sheet, hit.last)
  const described = rowOf(sheet, cell).some(
    (other) => other.left < cell.left && wordsIn(other.text.slice(0, 40), sheet).length > 0,
  )
  return described && headings.length > 0 && !headings.some(sheet.labels.has) ? 0.88 : 0.97
}

export function valuesUnder(search: Search): Candidate[] {
  const { hit, sheet, type } = search
  // Under "VAT %" is a rate.
  if (type === 'money' && /^\D*%\D*$/.test(hit.last.text)) return []
  const foot = type === 'money' && headsItems(hit, sheet) && footOf(hit, sheet)
  if (foot) return scaled(opening(foot, search), 0.88)
  const place = over(hit, sheet) ?? under(hit, sheet)
  if (!place) return []
  const { cell } = place
  const size = sizeOf(sheet, cell)
  const goesWith = (other: Cell): boolean =>
    isFiller(cell, sheet)
      ? other.left > cell.left
      : -overlap(other, cell) < size * 2 && isFiller(other, sheet)
  const run = firstOf(
    [cell, ...rowOf(sheet, cell).filter(goesWith)].sort((a, b) => a.left - b.left),
    search,
  )
  const all = run ? valuesOf(run.text, search) : []
  if (!run || all.length === 0) return []
  const fit = place.fit * headingFit(cell, search)
  const area = areaOf(hit)
  const shared = isShared(hit, cell, sheet)
  if (all.length === 1 && !shared && !isId(type)) return scaled(opening(run, search), fit)
  // Close columns run together in one cell.
  return all
    .map((found) => candidate(sheet, run, found, fit * (all.length === 1 && !shared ? 1 : 0.92)))
    .filter((one) => overlap(one.excerpt.area, area) > 0)
    .sort((a, b) => overlap(b.excerpt.area, area) - overlap(a.excerpt.area, area))
    .slice(0, 1)
}
