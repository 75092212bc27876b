import type { Reading } from '../model/field.ts'
import type { NumberedPage } from '../model/page.ts'
import type { Field } from '../model/pipeline.ts'
import {
  type Candidate,
  candidate,
  everyValue,
  joined,
  type Sheet,
  sheetsOf,
} from './fields/sheet.ts'
import { lower, plain } from './fold.ts'
import { wrapped } from './layout/neighbours.ts'
import { runOf } from './layout/runs.ts'
import type { Cell, Run } from './layout/types.ts'
import { meaningOf } from './parse.ts'
import { clarity, onPage, toReading } from './reading.ts'
import { withDecimals } from './values/numbers.ts'

const ABSENT = 0.3
const FOUND = 0.95

/** The page in the reader's order, and then each block of lines, for a text that wraps in a column. */
function runsOf(sheet: Sheet): Run[] {
  const taken = new Set<Cell>()
  const blocks = sheet.cells.map((first) => {
    const block: Cell[] = []
    for (
      let cell: Cell | undefined = first;
      cell && !taken.has(cell);
      cell = wrapped(sheet, cell, 1)
    ) {
      taken.add(cell)
      block.push(cell)
    }
    return block
  })
  const all = runOf(sheet.cells.flatMap((cell) => cell.words).sort((a, b) => a.order - b.order))
  return [all, ...blocks.filter((block) => block.length > 1).map((block) => joined(block))]
}

/** Whole words, whatever their accents, case, spacing and punctuation. */
function textOn(sheet: Sheet, value: string): Candidate[] {
  const MARKS = /[^\p{L}\p{M}\d]/gu
  const wanted = lower(plain(value)).replace(MARKS, '')
  if (wanted === '') return []
  for (const run of runsOf(sheet)) {
    const text = lower(run.text)
    const places = [...text.matchAll(/[\p{L}\p{M}\d]/gu)].flatMap(({ 0: one, index }) =>
      one.length > 1 ? [index, index + 1] : [index],
    )
    const bare = text.replace(MARKS, '')
    for (let at = bare.indexOf(wanted); at >= 0; at = bare.indexOf(wanted, at + 1)) {
      const [start = 0, last = 0] = [places[at], places[at + wanted.length - 1]]
      const cut = [start, last + 1].some((edge) =>
        /^[a-z\d]{2}$/.test(text.slice(Math.max(edge - 1, 0), edge + 1)),
      )
      if (!cut) return [candidate(sheet, run, { value, confidence: 1, start, end: last + 1 }, 1)]
    }
  }
  return []
}

/** A model is asked for many fields of the same pages. */
const laidOut = new WeakMap<
  NumberedPage[],
  { locale: string | undefined; sheets: Sheet[]; values: Map<string, Candidate[]> }
>()

function candidatesOf(
  pages: NumberedPage[],
  type: Field['type'],
  value: string,
  locale: string | undefined,
): Candidate[] {
  let known = laidOut.get(pages)
  if (!known || known.locale !== locale)
    known = { locale, sheets: sheetsOf(pages, [], locale), values: new Map() }
  laidOut.set(pages, known)
  if (type === 'text') return known.sheets.flatMap((sheet) => textOn(sheet, value))
  const all = known.values.get(type) ?? known.sheets.flatMap((sheet) => everyValue(sheet, type, 1))
  known.values.set(type, all)
  return all
}

/** Checks a model's answer against the pages, and says where it is. */
export function locate(
  pages: NumberedPage[],
  field: Field,
  text: string,
  locale: string | undefined,
): Reading {
  const answer = meaningOf(field.type, text, locale)
  if (answer.doubt === 'invalid') return toReading(answer)
  const same = (value: string): string => (field.type === 'money' ? withDecimals(value, 0) : value)
  const wanted = new Set(
    (answer.value === null ? (answer.options ?? []) : [answer.value]).map(same),
  )
  const sureness = (one: Candidate): number =>
    one.meaning.confidence * clarity(one.meaning, one.excerpt)
  const [best] = candidatesOf(pages, field.type, answer.value ?? '', locale)
    .filter(({ meaning }) =>
      (meaning.value === null ? (meaning.options ?? []) : [meaning.value]).some((value) =>
        wanted.has(same(value)),
      ),
    )
    .filter(
      ({ meaning }) =>
        !answer.currency ||
        !meaning.currency ||
        meaning.currency === answer.currency ||
        text.includes('$'),
    )
    .sort((a, b) => sureness(b) - sureness(a) || b.excerpt.text.length - a.excerpt.text.length)
  if (!best)
    return toReading({ ...answer, confidence: ABSENT, doubt: answer.doubt ?? 'not_on_page' })
  // Where the page can be read two ways, the model's choice is still a guess.
  const currency = best.meaning.currency ?? answer.currency
  const meaning = {
    ...best.meaning,
    ...(currency && { currency }),
    confidence: FOUND * sureness(best),
  }
  return onPage(meaning, best.excerpt, best.page)
}
