import { plain } from '../fold.ts'
import { remember } from '../remember.ts'
import { type Found, INVALID, type Meaning, oneOf, type Setting } from './found.ts'

// A space groups only whole thousands, and Cape Verde's decimal sign is $.
// OCR may put one beside another separator.
const NUMERAL =
  /(?:\d{1,3}(?: \d{3}(?!\d))+|\d+|(?<![\p{L}\d.,])(?=[.,]\d))(?:(?:[.,'٫٬،⹁]|\$(?=\d{2,3}(?![.,]?\d))|[.,] (?=\d{3}[.,]\d|\d\d(?![\d.,%]| ?[\p{Ll}%]))| [.,](?=\d\d))\d+)*/gu
const LONGEST = 40
/** Turkish and Basque put the sign first. */
export const RATE = /\d[\d.,]{0,6} ?%|%\d[\d.,]{0,6}/g

const separatorsOf = remember((locale: string) => {
  const of = (options: Intl.NumberFormatOptions, type: string): string => {
    const parts = new Intl.NumberFormat(locale, options).formatToParts(1234567.5)
    return plain(parts.find((part) => part.type === type)?.value ?? '')
  }
  // Austria groups money otherwise than numbers, and some locales' own digits have their own signs.
  const styles = [{}, { numberingSystem: 'latn' }, { style: 'currency', currency: 'EUR' }] as const
  return {
    decimals: styles.map((style) => of(style, 'decimal')),
    groups: styles.map((style) => of(style, 'group')),
  }
})

function canonical(whole: string[], fraction = ''): string {
  const digits = whole.join('').replace(/^0+(?=\d)/, '') || '0'
  return fraction === '' ? digits : `${digits}.${fraction}`
}

/** In threes, or as in India, in twos before the last three. */
function grouped(whole: string[], fraction?: string): Meaning {
  const value = canonical(whole, fraction)
  const sound =
    whole.length === 1 || /^[1-9](?:\d{0,2}(?:,\d{3})+|\d?(?:,\d\d)+,\d{3})$/.test(whole.join())
  return sound ? { value, confidence: 1 } : { ...INVALID, options: [value] }
}

function meaningOf(numeral: string, locale: string | undefined): Meaning {
  if (numeral.length > LONGEST) return INVALID
  const groups = numeral.split(/\D+/)
  const signs = (numeral.match(/\D+/g) ?? []).map((sign) => sign.trim() || ' ')
  const [whole, tail, sign] = [groups.slice(0, -1), groups.at(-1) ?? '', signs.at(-1)]
  const kinds = new Set(signs.slice(0, -1))
  if (sign === undefined) return grouped(groups)
  if (kinds.size > 1 || !/[.,٫$]/.test(sign) || kinds.has(sign)) {
    if (tail.length === 3 && new Set(signs).size === 1) return grouped(groups)
    // As 1.234.50, where OCR took one sign for the other.
    const likely = tail.length === 3 ? grouped(groups) : grouped(whole, tail)
    return likely.value === null ? INVALID : { ...likely, confidence: 0.6, doubt: 'unclear' }
  }
  if (sign === '٫' || !/^[1-9]\d{0,2}[.,]\d{3}$/.test(numeral)) return grouped(whole, tail)
  const options = [canonical(groups), canonical(whole, tail)]
  const known = locale === undefined ? undefined : separatorsOf(locale)
  if (known?.decimals.includes(sign)) return { ...grouped(whole, tail), options }
  if (known?.groups.includes(sign)) return { ...grouped(groups), options }
  return oneOf(options)
}

/** Without their signs. One that only the locale settled keeps its `options`. */
export function findNumerals(text: string, { locale }: Setting): Found[] {
  const found: Found[] = []
  for (const match of text.matchAll(NUMERAL)) {
    const start = match.index
    const end = start + match[0].length
    const [before, after] = [text.slice(Math.max(start - 2, 0), start), text.slice(end, end + 2)]
    // A part of a date, a time or a code.
    if (end === start || /\d[-/:]$/.test(before) || /^[-/:]\d/.test(after)) continue
    const meaning = meaningOf(match[0], locale)
    if (/[.,] | [.,]/.test(match[0])) meaning.confidence *= 0.88
    const rate =
      /^ ?[%٪]/.test(after) || /(?<!\d ?)%$/.test(text.slice(Math.max(start - 3, 0), start))
    found.push({ ...meaning, start, end, ...(rate && { rate }) })
  }
  return found
}

/** With each of its values changed. */
export function mapped(found: Found, change: (value: string) => string): Found {
  const { value, options } = found
  return {
    ...found,
    value: value && change(value),
    ...(options && { options: options.map(change) }),
  }
}

export function negated(found: Found): Found {
  return mapped(found, (value) => (/[1-9]/.test(value) ? `-${value}` : value))
}

/** Takes in a minus before or after it, or an accountant's brackets. */
export function signed(text: string, found: Found): Found {
  const { start, end } = found
  const [before, after] = [text.slice(Math.max(start - 2, 0), start), text.slice(end, end + 2)]
  if (/(?<![-\p{L}\d])-$/u.test(before)) return negated({ ...found, start: start - 1 })
  if (/^-(?: |$)/.test(after)) return negated({ ...found, end: end + 1 })
  const [open, close] = [/\( ?$/.exec(before), /^ ?\)/.exec(after)]
  if (open && close)
    return negated({ ...found, start: start - open[0].length, end: end + close[0].length })
  // A dash that stands apart may be a minus, or only what follows the label.
  if (before === '- ' && found.value)
    return {
      ...found,
      confidence: 0.7,
      doubt: 'ambiguous',
      options: [found.value, `-${found.value}`],
    }
  return found
}

/** Without the zeros that end its decimals, but with at least so many. */
export function withDecimals(value: string, least: number): string {
  const [whole = '', fraction = ''] = value.split('.')
  const decimals = fraction.replace(/0+$/, '').padEnd(least, '0')
  return decimals === '' ? whole : `${whole}.${decimals}`
}

export function findNumbers(text: string, setting: Setting): Found[] {
  return findNumerals(text, setting).map((numeral) =>
    mapped(signed(text, numeral), (value) => withDecimals(value, 0)),
  )
}
