import { currencyOf, decimalsOf, marksOf } from './currencies.ts'
import type { Found, Setting } from './found.ts'
import { findNumerals, mapped, negated, signed, withDecimals } from './numbers.ts'

const LONGEST_MARK = 14

/** Takes in up to two marks, as in "$ 10.00 MXN", and a minus on either side of them. */
function withMarks(text: string, numeral: Found, setting: Setting): Found {
  const { ending, starting } = marksOf(setting.locale)
  const marks: string[] = []
  let found = { ...numeral }
  let minus = false
  const nothing = /^[.,]-{1,2}/.exec(text.slice(found.end, found.end + 3))
  found.end += nothing?.[0].length ?? 0
  // The minus of "EUR -1.00" or "$-1.00" is inside the marks, and that of "-$1.00" outside.
  if (
    /^-(?: |$)/.test(text.slice(found.end, found.end + 2)) ||
    /\( ?$/.test(text.slice(Math.max(found.start - 2, 0), found.start))
  )
    found = signed(text, found)
  for (let turn = 0; turn < 2; turn++) {
    const head = text.slice(Math.max(found.start - LONGEST_MARK, 0), found.start)
    const dash = turn === 0 ? (/- ?$/.exec(head)?.[0].length ?? 0) : 0
    const before = ending.exec(head.slice(0, head.length - dash))
    if (!before?.[1]) break
    minus ||= dash > 0
    marks.push(before[1])
    found.start -= before[0].length + dash
  }
  for (let turn = 0; turn < 2; turn++) {
    const after = starting.exec(text.slice(found.end, found.end + LONGEST_MARK))
    if (!after?.[1]) break
    marks.push(after[1])
    found.end += after[0].length
  }
  if (minus) found = negated(found)
  else if (!(found.value ?? found.options?.[0])?.startsWith('-')) found = signed(text, found)
  // A code says more than a symbol.
  const named = marks.sort((a, b) => b.length - a.length).map((mark) => currencyOf(mark, setting))
  const currency = marks.length === 0 ? setting.currency : named.find(Boolean)
  return currency ? { ...found, currency } : found
}

/** As 1.234, which is a thousand and more, or has three decimals. */
function settled(found: Found, decimals: number): Found {
  const [thousands, fraction] = found.options ?? []
  if (!thousands || !fraction?.includes('.') || fraction.replace('.', '') !== thousands)
    return found
  const { doubt: _doubt, options: _options, ...rest } = found
  if (decimals === 0)
    return {
      ...rest,
      value: thousands,
      confidence: found.value === thousands ? found.confidence : 0.88,
    }
  if (found.value === null) return found
  if (found.value === fraction && decimals < 3)
    return { ...found, confidence: 0.6, doubt: 'ambiguous' }
  return rest
}

export function findAmounts(text: string, setting: Setting): Found[] {
  return findNumerals(text, setting)
    .filter((numeral) => !numeral.rate)
    .map((numeral) => {
      const marked = withMarks(text, numeral, setting)
      const decimals = decimalsOf(marked.currency)
      const found = settled(marked, decimals)
      const written = found.value?.split('.')[1]?.length ?? 0
      const grouped = /\d\D\d{3}(?!\d)/.test(text.slice(numeral.start, numeral.end))
      found.formed = written === 0 ? grouped : written === decimals
      // OCR loses a decimal point, or a digit after it, more often than a bill leaves them out.
      if (setting.scanned && !found.formed && decimals > 0)
        found.confidence *= written === 0 ? 0.85 : 0.75
      return mapped(found, (value) => withDecimals(value, decimals))
    })
}
