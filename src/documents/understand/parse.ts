import type { Reading } from '../model/field.ts'
import { LIMITS } from '../model/limits.ts'
import type { FieldOutline } from '../model/pipeline.ts'
import { plain, tidy } from './fold.ts'
import { toReading } from './reading.ts'
import { decimalsOf } from './values/currencies.ts'
import { findValues, isId } from './values/find.ts'
import { INVALID, type Meaning } from './values/found.ts'

import { withTilde } from './values/ids.ts'

const TIME =
  /^[ ,T]*(?:\p{L}+ ){0,2}\d\d?[:.]\d\d(?::\d\d(?:\.\d+)?)? ?(?:[ap]\.? ?m\.?|h|hrs?\.?)? ?(?:Z|[A-Z]{2,5})? ?(?:[+-]\d\d?(?::?\d\d)?)?$/iu

/** The whole text as one value of the type. */
export function meaningOf(
  type: FieldOutline['type'],
  written: string,
  locale: string | undefined,
): Meaning {
  const tidied = written.length > LIMITS.value * 4 ? '' : tidy(written)
  if (tidied === '' || tidied.length > LIMITS.value) return INVALID
  if (type === 'text') return { value: tidied, confidence: 1 }
  let text = plain(tidied).trim().replace(/^- /, '-')
  if (type === 'money')
    text = text.replace(/^[a-z]{3}\b|\b[a-z]{3}$/g, (code) => code.toUpperCase())
  if (isId(type)) text = text.toUpperCase()
  const found = findValues(type, text, { locale, typed: true })[0]
  if (!found) return INVALID
  const [before, after] = [text.slice(0, found.start), text.slice(found.end)]
  // Words may go with a date, as "г." does. With a number they may change it, as "million" does.
  const spare = type === 'date' ? /^\D*$/ : /^[ .+%]*$/
  if (!spare.test(before) || !(spare.test(after) || (type === 'date' && TIME.test(after))))
    return INVALID
  const meaning = withTilde(found, tidied)
  // The canonical form of a currency with three decimals looks like a thousand.
  const dinars = /(?<![\d.,])\d+\.\d{3}(?![\d.,])/.exec(text)?.[0]
  if (type === 'money' && dinars && meaning.currency && decimalsOf(meaning.currency) === 3) {
    return {
      value: text.includes('-') ? `-${dinars}` : dinars,
      currency: meaning.currency,
      confidence: 1,
    }
  }
  // What a person types has no slips of OCR to allow for: it is sure, or it is asked again.
  if (!meaning.doubt) return { ...meaning, confidence: 1 }
  return { ...meaning, value: null, doubt: meaning.doubt === 'unclear' ? 'invalid' : meaning.doubt }
}

/** Reads what a person typed or a model answered. Its value is null unless it is sure. */
export function parseValue(field: FieldOutline, text: string, locale: string | undefined): Reading {
  return toReading(meaningOf(field.type, text, locale))
}
