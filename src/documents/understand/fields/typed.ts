import type { Hit } from '../phrases.ts'
import { currencyIn } from '../values/currencies.ts'
import type { ValueType } from '../values/find.ts'
import { RATE } from '../values/numbers.ts'
import { alongRow } from './amount-row.ts'
import { afterLabel, fitOf, wordsBefore, wordsIn, wordsUnder } from './caption.ts'
import { scaled, weighed } from './lean.ts'
import { type Candidate, candidate, type Sheet } from './sheet.ts'
import {
  leadFit,
  REACH,
  type Search,
  valuesBeside,
  valuesOf,
  valuesUnder,
  whole,
} from './typed-cells.ts'

const REMARK = /\([^()]*\)/g
/** It makes a total another amount, but only says what a subtotal is. */
const UNTAXED =
  /\b(?:excl?|excluding|before|without|sin|antes de)\.? (?:vat|tax(?:es)?|gst|iva|impuestos)/i

/** How surely the label means its field, given the text after it and any other words of its own. */
function labelFit(rest: string, others: string[], { hit, sheet, type }: Search): number {
  const text = hit.key === 'subtotal' ? rest.replace(UNTAXED, '') : rest
  const remarks = (text.match(REMARK) ?? []).filter((remark) => !/\d/.test(remark))
  const differs = fitOf(wordsIn(remarks.join(' '), sheet), type) === 0
  return (
    fitOf([...others, ...wordsIn(text.replace(REMARK, ' '), sheet)], type) * (differs ? 0.6 : 1)
  )
}

/** The value in the label's own cell, of which `rest` is what follows the label. */
function inline(rest: string, before: string[], search: Search): Candidate[] {
  const { hit, sheet } = search
  const { first, last, start, end } = hit
  const [found] = valuesOf(last.text.slice(end, end + REACH), search)
  if (!found || end + found.start >= sheet.labels.next(last, end)) return []
  const [label = '', lead = ''] = rest.slice(0, found.start).split(/:(.*)/)
  const prose =
    start > 0 &&
    last.words.length > 6 &&
    !/\d[,;] $/.test(first.text.slice(Math.max(start - 3, 0), start)) &&
    /\p{Ll}/u.test(first.text[start] ?? '') &&
    !rest.slice(0, found.start).includes(':')
  const [value, entire] = whole(rest, found, search)
  const standing =
    labelFit(label, before, search) *
    (leadFit(lead, search) || 0.5) *
    entire *
    (prose ? 0.7 : 1) *
    (found.rate ? 0.85 : 1)
  return [
    candidate(sheet, last, { ...value, start: found.start + end, end: found.end + end }, standing),
  ]
}

/** The dates, amounts, numbers or ids that a label may be pointing at. */
export function typedValues(hit: Hit, sheet: Sheet, type: ValueType): Candidate[] {
  const { last, end } = hit
  const rest = afterLabel(hit, end + REACH)
  const heading =
    (hit.start < 8 ? last.text.slice(0, end) : '') +
    last.text.slice(end, end + 40).replace(/\d(?![\d.,]* ?%).*/, '')
  const named = type === 'money' ? currencyIn(heading, sheet.setting) : undefined
  const search = {
    hit,
    sheet,
    type,
    setting: { ...sheet.setting, currency: named ?? sheet.setting.currency },
  }
  const before = wordsBefore(hit, sheet)
  const within = inline(rest, before, search).flatMap((one) => alongRow(one, true, search))
  if (within.some((one) => one.standing > 0.8 && !one.meaning.rate)) return within

  const until = sheet.labels.next(last, end)
  const own = rest.slice(0, until - end)
  const fit = labelFit(own, before, search)
  if (fit === 0) return within
  const beside =
    until < last.text.length
      ? []
      : valuesBeside(search).flatMap((one) => alongRow(one, false, search))
  const secondLine = beside.length > 0 ? fitOf(wordsUnder(hit, sheet), type) : 1
  const under = /\d/.test(own.replace(RATE, '')) ? [] : valuesUnder(search)
  return [...within, ...scaled(weighed(hit, sheet, scaled(beside, secondLine), under), fit)]
}
