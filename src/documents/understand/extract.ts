import type { Readings } from '../model/field.ts'
import type { NumberedPage } from '../model/page.ts'
import type { FieldOutline } from '../model/pipeline.ts'
import { compilePattern } from '../model/values.ts'
import { choose } from './fields/choose.ts'
import { scaled } from './fields/lean.ts'
import { matchesNear, matchesOn } from './fields/patterns.ts'
import { type Candidate, everyValue, type Sheet, sheetsOf } from './fields/sheet.ts'
import { byTheirSums } from './fields/sums.ts'
import { textValues } from './fields/texts.ts'
import { typedValues } from './fields/typed.ts'
import { keyOf } from './phrase-tree.ts'
import type { Hit } from './phrases.ts'
import { isId } from './values/find.ts'

/** For a label that holds another of its field's, as "Invoice date" says more than "Date". */
const MORE_EXACT = 0.06

function byLabel(sheets: Sheet[], key: string, { type, pattern }: FieldOutline): Candidate[] {
  const compiled = pattern === undefined ? undefined : compilePattern(pattern)
  const at = (hit: Hit, sheet: Sheet): Candidate[] => {
    if (compiled) return matchesNear(hit, sheet, compiled, type)
    return type === 'text' ? textValues(hit, sheet) : typedValues(hit, sheet, type)
  }
  return sheets.flatMap((sheet) =>
    (sheet.labels.byKey.get(key) ?? []).flatMap((hit) =>
      scaled(at(hit, sheet), hit.mended ? 0.95 : 1),
    ),
  )
}

function byShape(sheets: Sheet[], { type, pattern, labels }: FieldOutline): Candidate[] {
  // Far from its labels, a match may be anything.
  if (pattern !== undefined) return matchesOn(sheets, pattern, type, labels.length > 0 ? 0.6 : 0.97)
  return isId(type) ? sheets.flatMap((sheet) => everyValue(sheet, type, 0.95)) : []
}

/** Each field's value, from beside or under its labels, or by its pattern or shape. */
export function extract(
  pages: NumberedPage[],
  fields: FieldOutline[],
  locale: string | undefined,
): Readings {
  const sheets = sheetsOf(
    pages,
    fields.flatMap((field) => field.labels),
    locale,
  )
  // Fields that are looked for alike share the work.
  const known = new Map<string, Candidate[]>()
  const once = (
    field: FieldOutline,
    what: string | boolean,
    make: () => Candidate[],
  ): Candidate[] => {
    const key = JSON.stringify([field.type, field.pattern, what])
    const found = known.get(key) ?? make()
    known.set(key, found)
    return found
  }
  const readings: Readings = {}
  for (const field of fields) {
    const keys = [...new Set(field.labels.map(keyOf))]
    const labelled = keys.flatMap((key) => {
      const rank = keys.some((other) => other !== key && key.includes(other)) ? MORE_EXACT : 0
      return once(field, key, () => byLabel(sheets, key, field)).map((one) => ({ ...one, rank }))
    })
    const reading =
      choose(labelled) ?? choose(once(field, keys.length > 0, () => byShape(sheets, field)))
    if (reading) readings[field.id] = reading
  }
  const amounts = Object.entries(readings).filter(([id]) =>
    fields.some((field) => field.id === id && field.type === 'money'),
  )
  const scanned = sheets.some((sheet) => sheet.setting.scanned)
  return { ...readings, ...Object.fromEntries(byTheirSums(amounts, scanned)) }
}
