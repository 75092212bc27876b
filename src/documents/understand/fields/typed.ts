import { rowOf, sizeOf, stacked } from '../layout/neighbours.ts'
import { type Cell, overlap, type Run } from '../layout/types.ts'
import type { Hit } from '../phrases.ts'
import { currencyIn } from '../values/currencies.ts'
import { isId, type ValueType } from '../values/find.ts'
import type { Found, Setting } from '../values/found.ts'
import { captionness, fitOf, legible, wordsBefore, wordsIn, wordsUnder } from './caption.ts'
import { areaOf, beside, headsItems, isFiller, under } from './places.ts'
import { type Candidate, candidate, joined, type Sheet, valuesIn } from './sheet.ts'

/** Characters read after a label. */
const REACH = 160

interface Search {
  hit: Hit
  sheet: Sheet
  type: ValueType
  setting: Setting
}

/** A remark in brackets, as "(3 items)", holds no value. */
function valuesOf(text: string, { type, setting }: Search): Found[] {
  const bare = isId(type)
    ? text
    : text.replace(/\([^()]*\p{Ll}{3}[^()]*\)/gu, (remark) => ' '.repeat(remark.length))
  const all = valuesIn(type, bare, { start: 0, end: REACH }, setting)
  return all.some((found) => !found.rate) ? all.filter((found) => !found.rate) : all
}

/** How surely it is a whole value, from what touches or follows it. */
function wholeness(text: string, found: Found, { sheet, type }: Search): number {
  if (type !== 'money' && type !== 'number') return 1
  const rest = text.slice(found.end, found.end + 40)
  if (
    /^\p{L}|^ \d/u.test(rest) ||
    /\p{L}-?$/u.test(text.slice(Math.max(found.start - 2, 0), found.start))
  )
    return 0.7
  const bare = /^\d+$/.test(text.slice(found.start, found.end))
  return type === 'money' && bare && wordsIn(rest, sheet).length > 0 ? 0.6 : 1
}

/** The value that a neighbouring text is, or starts with. */
function opening(run: Run, search: Search, fit: number): Candidate[] {
  const { sheet, type } = search
  const [found] = valuesOf(run.text.slice(0, REACH), search)
  if (!found) return []
  const lead = run.text.slice(0, found.start)
  const words = run.words[0] && run.words[0].word.confidence < 0.5 ? [] : wordsIn(lead, sheet)
  // A date may follow a place or a foreign weekday, but not another label.
  if (words.length > 0 && (type !== 'date' || captionness(lead, sheet) > 0)) return []
  return [
    candidate(
      sheet,
      run,
      found,
      fit * (words.length > 0 ? 0.83 : 1) * wholeness(run.text, found, search),
    ),
  ]
}

/** With the fillers before it, and a currency that stands apart after it. */
function firstOf(cells: Cell[], sheet: Sheet): Run | undefined {
  const at = cells.slice(0, 8).findIndex((cell) => !isFiller(cell, sheet))
  const [value, next] = [cells[at], cells[at + 1]]
  if (!value) return cells[0]
  const trailing =
    next && isFiller(next, sheet) && next.left - value.right < sizeOf(sheet, value) * 5
  const leading = cells
    .slice(0, at)
    .filter((cell) => cell.text.length <= 6 && /[^-:|=]/.test(cell.text) && !/\d/.test(cell.text))
  return joined([...leading, value, ...(trailing ? [next] : [])], REACH)
}

function below(search: Search): Candidate[] {
  const { hit, sheet, type } = search
  const place = under(hit, sheet)
  if (!place) return []
  const { cell } = place
  const row = rowOf(sheet, cell)
  const near = row.filter(
    (other) => isFiller(other, sheet) && -overlap(other, cell) < sizeOf(sheet, cell) * 2,
  )
  const cells = isFiller(cell, sheet)
    ? [cell, ...row.filter((other) => other.left > cell.left)]
    : [cell, ...near].sort((a, b) => a.left - b.left)
  const run = firstOf(cells, sheet)
  if (!run) return []
  const next = stacked(sheet, cell, 1, 2.5)
  const listed = next !== undefined && opening(next, search, 1).length > 0
  const fit = place.fit * (headsItems(hit, sheet) ? 0.5 : listed ? 0.7 : 1)
  // Close columns run together in one cell.
  const area = areaOf(hit)
  const shared =
    hit.last.words.length > 1 &&
    overlap(area, cell) > 0 &&
    cell.left < area.left - sizeOf(sheet, cell) * 4
  const all = valuesOf(run.text.slice(0, REACH), search)
  if (all.length < 2 && !(shared && hit.start > 0) && !isId(type)) return opening(run, search, fit)
  return all
    .map((found) => candidate(sheet, run, found, fit * 0.92))
    .filter((one) => overlap(one.excerpt.area, area) > 0)
    .sort((a, b) => overlap(b.excerpt.area, area) - overlap(a.excerpt.area, area))
    .slice(0, 1)
}

function scaled(candidates: Candidate[], by: number): Candidate[] {
  return candidates.map((one) => ({ ...one, standing: one.standing * by }))
}

/** The dates, amounts, numbers or ids that a label may be pointing at. `until` is the next label. */
export function typedValues(hit: Hit, until: number, sheet: Sheet, type: ValueType): Candidate[] {
  const { last, end } = hit
  const rest = legible(last, end, Math.min(end + REACH, last.text.length))
  const heading = last.text.slice(Math.max(hit.start - 8, 0), end) + rest.replace(/\d.*/, '')
  const currency =
    (type === 'money' && currencyIn(heading, sheet.setting)) || sheet.setting.currency
  const search = { hit, sheet, type, setting: { ...sheet.setting, currency } }
  const before = wordsBefore(hit, sheet)
  const fitWith = (text: string, more: string[] = []): number => {
    const remarks = wordsIn(text.match(/\([^()]*\)/g)?.join(' ') ?? '', sheet)
    const words = wordsIn(text.replace(/\([^()]*\)/g, ' '), sheet)
    return fitOf([...before, ...words, ...more], type) * (fitOf(remarks, type) > 0 ? 1 : 0.6)
  }

  const inline = valuesOf(rest, search)
    .slice(0, 1)
    .filter((found) => end + found.start < until)
    .map((found) => {
      const [label = '', lead = ''] = rest.slice(0, found.start).split(/:(.*)/)
      const fit =
        fitWith(label) *
        wholeness(rest, found, search) *
        (wordsIn(lead, sheet).length === 0
          ? 1
          : type === 'date' && captionness(lead, sheet) === 0
            ? 0.83
            : 0.5)
      const prose =
        /^\p{Ll}/u.test(hit.first.text.slice(hit.start)) && hit.start > 0 && last.words.length > 6
      const placed = { ...found, start: found.start + end, end: found.end + end }
      return candidate(sheet, last, placed, fit * (prose ? 0.7 : 1) * (found.rate ? 0.85 : 1))
    })
  if (inline.some((one) => one.standing > 0.85)) return inline

  const own = rest.slice(0, until - end)
  const run = until >= last.text.length ? firstOf(beside(hit, sheet), sheet) : undefined
  const right = run ? scaled(opening(run, search, 0.99), fitWith(own, wordsUnder(hit, sheet))) : []
  const lower = /\d/.test(own.replace(/[\d.,]+ ?%/g, '')) ? [] : below(search)
  return [...inline, ...right, ...scaled(lower, fitWith(own) * (right.length > 0 ? 0.85 : 1))]
}
