import { LIMITS } from '../../model/limits.ts'
import { after, rowOf, sizeOf, wrapped } from '../layout/neighbours.ts'
import { excerpt } from '../layout/runs.ts'
import { type Cell, overlap, type Run } from '../layout/types.ts'
import type { Hit } from '../phrases.ts'
import { tokensOf, wordsOf } from '../tokens.ts'
import { findValues } from '../values/find.ts'
import { captionness, fitOf, legible, wordsBefore, wordsIn } from './caption.ts'
import { areaOf, beside, headsItems, isFiller, under } from './places.ts'
import { type Candidate, joined, type Sheet } from './sheet.ts'
import { ADDRESS_WORDS, CAPTION_WORDS, CODE_WORDS, SMALL_WORDS } from './vocabulary.ts'

interface Search {
  sheet: Sheet
  /** The label is that of a code, such as an invoice's number. */
  code: boolean
  address: boolean
  /** Where the first label at or after an offset starts. */
  nextLabel: (cell: Cell, offset: number) => number
}

const LEAD = /^(?:[ :#=|°]|[.,;_-](?![\p{L}\d])|^\.)*/u
const CODE =
  /^(?:[\p{Lu}\d]{1,5}(?: ?[-/] ?| ))?\S*\d\S*(?: [-/] \S*\d\S*| [\p{Lu}\d/-]*\d[\p{Lu}\d/-]*(?!\S))*/u

/** Where a value ends: at a divider, or at the label of something else. */
function lengthOf(text: string): number {
  const divider = text.search(/ [|·•] /)
  const colon = text.search(/(?<=\p{L}\.?) ?:(?!\d\d|\/\/)/u)
  if (colon < 0 || (divider >= 0 && divider < colon)) return divider < 0 ? text.length : divider
  const words = [...text.slice(0, colon).matchAll(/\S+/g)]
  const inLabel = (word = ''): boolean =>
    wordsOf(word).some((one) => CAPTION_WORDS.has(one) || SMALL_WORDS.has(one))
  let first = words.length - 1
  while (first > 1 && !/\d/.test(words[first - 1]?.[0] ?? '') && inLabel(words[first - 1]?.[0]))
    first--
  return words[first]?.index ?? 0
}

function valueAt(run: Run, from: number, to: number, search: Search, fit: number): Candidate[] {
  const { sheet, code } = search
  const whole = run.text.slice(from, Math.min(to, from + LIMITS.value))
  const start = LEAD.exec(whole)?.[0].length ?? 0
  let text = whole
    .slice(start, start + lengthOf(whole.slice(start)))
    .replace(/(?<![ ,;|-])[ ,;|-]+$/, '')
  if (!/[\p{L}\d]/u.test(text)) return []
  let standing = fit * (1 - captionness(text, sheet) * 0.7)
  if (code) {
    const short = CODE.exec(text.slice(0, 100))?.[0].replace(/[.,;]$/, '')
    const dated = findValues('date', text.slice(0, 60), sheet.setting).some(
      (date) => date.start === 0 && date.value !== null && date.end >= (short?.length ?? 0),
    )
    standing *=
      short === undefined ? (/\d/.test(text) ? 0.6 : 0.45) : dated ? 0.7 : short === text ? 1 : 0.92
    text = short ?? text
  }
  const seen = excerpt(run, { start: from + start, end: from + start + text.length })
  const value = seen.text.slice(0, LIMITS.value).toWellFormed()
  return [{ meaning: { value, confidence: 1 }, excerpt: seen, page: sheet.number, standing }]
}

/** An address goes on over the lines that follow it closely. */
function withLines(cell: Cell, from: number, search: Search): Run {
  const lines = [cell]
  const { sheet } = search
  for (let line = cell; search.address && lines.length < 4; ) {
    const area =
      line === cell && from > 0
        ? { ...cell, left: excerpt(cell, { start: from, end: from + 2 }).area.left }
        : line
    const next = wrapped(sheet, area, 1)
    if (
      !next ||
      search.nextLabel(next, 0) === 0 ||
      captionness(next.text, sheet) >= 0.6 ||
      next.text.includes(':')
    )
      break
    const labelled = rowOf(sheet, next).findLast((other) => other.left < next.left)
    if (labelled && captionness(labelled.text, sheet) >= 0.6) break
    lines.push(next)
    line = next
  }
  return lines.length === 1 ? cell : joined(lines)
}

function inCell(cell: Cell, from: number, search: Search, fit: number): Candidate[] {
  const run = withLines(cell, from, search)
  const until = search.nextLabel(cell, from)
  return valueAt(run, from, until < cell.text.length ? until : run.text.length, search, fit)
}

function below(hit: Hit, search: Search): Candidate[] {
  const { sheet } = search
  const place = under(hit, sheet)
  if (!place) return []
  const { cell } = place
  const fit = place.fit * (headsItems(hit, sheet) ? 0.7 : 1)
  const area = areaOf(hit)
  const [next] = after(sheet, hit.last)
  // Close columns run together in one cell, which is cut where its headings start.
  const slack = sizeOf(sheet, cell)
  const others = rowOf(sheet, hit.last).some((other) => overlap(other, cell) > 0)
  if (!others && hit.start === 0) return inCell(cell, 0, search, fit)
  const first = cell.words.findIndex((word) => word.right > area.left)
  const past = cell.words.findIndex((word) => next !== undefined && word.left > next.left - slack)
  return valueAt(
    cell,
    cell.starts[first] ?? 0,
    cell.starts[past] ?? cell.text.length,
    search,
    fit * 0.88,
  )
}

/** The texts that a label may be pointing at. */
export function textValues(hit: Hit, sheet: Sheet, nextLabel: Search['nextLabel']): Candidate[] {
  const { first, last } = hit
  const label = wordsOf(
    first === last
      ? last.text.slice(hit.start, hit.end)
      : `${first.text.slice(hit.start)} ${last.text.slice(0, hit.end)}`,
  )
  const named = label.some((word) => /^(?:name|nombre|to|a)$/.test(word))
  const search = {
    sheet,
    nextLabel,
    code: !named && label.some((word) => CODE_WORDS.has(word)),
    address: label.some((word) => ADDRESS_WORDS.has(word)),
  }
  const until = nextLabel(last, hit.end)
  const rest = legible(last, hit.end, Math.min(until, hit.end + 80))

  // The label goes on to its colon, or else for as long as its words are those of labels.
  const colon = /^[^\d:]{0,40}:/.exec(rest)?.[0].length
  const spaced = tokensOf(rest).filter((_, at, all) =>
    all
      .slice(0, at + 1)
      .every(
        ({ text, end }) =>
          (CAPTION_WORDS.has(text) || SMALL_WORDS.has(text)) &&
          (text === 'no' || !/[-/\d]/.test(rest[end] ?? '')),
      ),
  )
  const length = colon ?? spaced.findLast((token) => CAPTION_WORDS.has(token.text))?.end ?? 0
  const extra = [
    ...wordsBefore(hit, sheet),
    ...wordsIn(rest.slice(0, length).replace(/\([^()]*\)/g, ''), sheet),
  ]
  const telling = extra.filter((word) => !(search.code && /^(?:no|invoice|factura)$/.test(word)))
  const foreign = telling.some((word) => CAPTION_WORDS.has(word) && !/^(?:name|nombre)$/.test(word))
  const fit = foreign
    ? 0
    : fitOf(
        telling.filter((word) => !/^(?:name|nombre)$/.test(word)),
        'text',
      ) * (extra.length > 0 ? 0.95 : 1)
  if (fit === 0) return []

  if (/[\p{L}\d]/u.test(rest.slice(length))) {
    const prose = colon === undefined && !search.code && /^[ ,]*\p{Ll}/u.test(rest.slice(length))
    return inCell(
      last,
      hit.end + length,
      search,
      fit * (prose ? 0.4 : colon !== undefined || search.code ? 1 : 0.88),
    )
  }
  const next =
    until < last.text.length ? undefined : beside(hit, sheet).find((cell) => !isFiller(cell, sheet))
  const right = next ? inCell(next, 0, search, fit * 0.98) : []
  const lower = below(hit, search).map((one) => ({ ...one, standing: one.standing * fit }))
  const [a, b] = [right[0], lower[0]]
  if (!a || !b || !next || Math.min(a.standing, b.standing) < 0.6) return [...right, ...lower]
  // Both could be it. A label's own value is the nearer, unless the line under is another pair.
  const size = sizeOf(sheet, last)
  const far = next.left - last.right > size * 14
  const place = under(hit, sheet)?.cell
  const paired =
    place &&
    after(sheet, place).some(
      (cell) => Math.abs(cell.left - next.left) < size || Math.abs(cell.right - next.right) < size,
    )
  const loser = far && (!paired || colon === undefined) ? a : b
  loser.standing *= far && paired ? 0.88 : 0.75
  return [a, b]
}
