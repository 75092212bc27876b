import type { Readings } from '../model/field.ts'
import type { NumberedPage } from '../model/page.ts'
import type { Field } from '../model/pipeline.ts'
import { compilePattern } from '../model/values.ts'
import { choose } from './fields/choose.ts'
import { type Labels, labelsOf } from './fields/labels.ts'
import { matchesNear, matchesOn } from './fields/patterns.ts'
import { type Candidate, everyValue, type Sheet, sheetsOf } from './fields/sheet.ts'
import { textValues } from './fields/texts.ts'
import { typedValues } from './fields/typed.ts'
import { plain } from './fold.ts'
import { keyOf, phraseFinder } from './phrases.ts'
import { wordsOf } from './tokens.ts'
import { isId } from './values/find.ts'

interface Labelled {
  sheet: Sheet
  labels: Labels
}

function byLabel(pages: Labelled[], label: string, { type, pattern }: Field): Candidate[] {
  const compiled = pattern === undefined ? undefined : compilePattern(pattern)
  const key = keyOf(label)
  // "Invoice date" says more than "Date".
  const rank = wordsOf(plain(label)).length > 1 ? 0.06 : 0
  return pages.flatMap(({ sheet, labels }) =>
    (labels.byKey.get(key) ?? []).flatMap((hit) => {
      const found = compiled
        ? matchesNear(hit, sheet, compiled, type)
        : type === 'text'
          ? textValues(hit, sheet, labels.next)
          : typedValues(hit, labels.next(hit.last, hit.end), sheet, type)
      return found.map((one) => ({
        ...one,
        rank,
        standing: one.standing * (hit.mended ? 0.93 : 1),
      }))
    }),
  )
}

function byShape(pages: Labelled[], { type, pattern, labels }: Field): Candidate[] {
  if (pattern !== undefined) {
    const compiled = compilePattern(pattern)
    // Far from its labels, a match may be anything.
    return pages.flatMap(({ sheet }) =>
      matchesOn(sheet, compiled, type, labels.length > 0 ? 0.6 : 0.97),
    )
  }
  return isId(type) ? pages.flatMap(({ sheet }) => everyValue(sheet, type, 0.95)) : []
}

/** Each field's value, from beside or under its labels, or by its pattern or shape. */
export function extract(
  pages: NumberedPage[],
  fields: Field[],
  locale: string | undefined,
): Readings {
  const find = phraseFinder(fields.flatMap((field) => field.labels))
  const labelled = sheetsOf(pages, locale).map((sheet) => ({
    sheet,
    labels: labelsOf(find(sheet)),
  }))
  // Fields that are looked for alike share the work.
  const known = new Map<string, Candidate[]>()
  const once = (field: Field, what: string | boolean, make: () => Candidate[]): Candidate[] => {
    const key = JSON.stringify([field.type, field.pattern, what])
    const found = known.get(key) ?? make()
    known.set(key, found)
    return found
  }
  const readings: Readings = {}
  for (const field of fields) {
    const labels = [...new Map(field.labels.map((label) => [keyOf(label), label]))]
    const reading =
      choose(
        labels.flatMap(([key, label]) => once(field, key, () => byLabel(labelled, label, field))),
      ) ?? choose(once(field, labels.length > 0, () => byShape(labelled, field)))
    if (reading) readings[field.id] = reading
  }
  return readings
}
