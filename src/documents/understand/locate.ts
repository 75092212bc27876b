import type { Reading } from '../model/field.ts'
import type { NumberedPage } from '../model/page.ts'
import type { FieldOutline } from '../model/pipeline.ts'
import { type Candidate, everyValue, sheetsOf } from './fields/sheet.ts'
import { wordingFinder } from './fields/wording.ts'
import { meaningOf } from './parse.ts'
import { clarity, onPage, toReading } from './reading.ts'
import { remember } from './remember.ts'
import type { ValueType } from './values/find.ts'
import { type Meaning, possibleValues } from './values/found.ts'
import { withDecimals } from './values/numbers.ts'

const ABSENT = 0.3
const FOUND = 0.95

type Finder = (type: FieldOutline['type'], value: string) => Candidate[]

function finderOf(pages: NumberedPage[], locale: string | undefined): Finder {
  const sheets = sheetsOf(pages, [], locale)
  const wordingOn = remember(wordingFinder, sheets.length)
  const valuesOf = remember((type: ValueType) =>
    sheets.flatMap((sheet) => everyValue(sheet, type, 1)),
  )
  return (type, value) =>
    type === 'text' ? sheets.flatMap((sheet) => wordingOn(sheet)(value)) : valuesOf(type)
}

/** A model is asked for many fields of the same pages. */
const finders = new WeakMap<NumberedPage[], (locale: string | undefined) => Finder>()

function sureness({ meaning, excerpt }: Candidate): number {
  return meaning.confidence * clarity(meaning, excerpt)
}

/** Checks a model's answer against the pages, and says where it is. */
export function locate(
  pages: NumberedPage[],
  field: FieldOutline,
  text: string,
  locale: string | undefined,
): Reading {
  const answer = meaningOf(field.type, text, locale)
  if (answer.doubt === 'invalid') return toReading(answer)
  const finderFor =
    finders.get(pages) ?? remember((one: string | undefined) => finderOf(pages, one))
  finders.set(pages, finderFor)

  const keysOf = (meaning: Meaning): string[] =>
    possibleValues(meaning).map((value) =>
      field.type === 'money' ? withDecimals(value, 0) : value,
    )
  const wanted = new Set(keysOf(answer))
  // A $ in the answer names no currency: the locale only suggested one.
  const named = text.includes('$') ? undefined : answer.currency
  const [best] = finderFor(locale)(field.type, answer.value ?? '')
    .filter(({ meaning }) => keysOf(meaning).some((key) => wanted.has(key)))
    .filter(({ meaning }) => !named || (meaning.currency ?? named) === named)
    .sort((a, b) => sureness(b) - sureness(a) || b.excerpt.text.length - a.excerpt.text.length)
  if (!best)
    return toReading({ ...answer, confidence: ABSENT, doubt: answer.doubt ?? 'not_on_page' })
  // Where the page can be read two ways, the model's choice is still a guess.
  const currency = best.meaning.currency ?? answer.currency
  const meaning = {
    ...best.meaning,
    ...(currency && { currency }),
    confidence: Math.min(FOUND, sureness(best)),
  }
  return onPage(meaning, best.excerpt, best.page)
}
