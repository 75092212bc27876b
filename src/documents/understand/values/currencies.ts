import { anyOf, foldText, plain } from '../fold.ts'
import { remember } from '../remember.ts'
import type { Setting } from './found.ts'

const CODES = new Set(Intl.supportedValuesOf('currency'))

function symbolOf(
  locale: string,
  currency: string,
  currencyDisplay: 'symbol' | 'narrowSymbol',
): string {
  const parts = new Intl.NumberFormat(locale, {
    style: 'currency',
    currency,
    currencyDisplay,
  }).formatToParts(1)
  return plain(parts.find((part) => part.type === 'currency')?.value ?? '').trim()
}

/** Each symbol, with the currencies that it stands for. */
type Symbols = Map<string, string[]>

function symbolsIn(locale: string, display: 'symbol' | 'narrowSymbol'): Symbols {
  const symbols: Symbols = new Map()
  for (const code of CODES) {
    const symbol = symbolOf(locale, code, display)
    if (symbol !== code && symbol !== '')
      symbols.set(symbol, [...(symbols.get(symbol) ?? []), code])
  }
  return symbols
}

const worldwide = remember((display: 'symbol' | 'narrowSymbol') => symbolsIn('en', display))

interface Marks {
  own: Symbols
  region: string | undefined
  /** A mark that ends a text, one that starts it, and any. */
  ending: RegExp
  starting: RegExp
  anywhere: RegExp
}

export const marksOf = remember((locale: string | undefined): Marks => {
  const own = locale === undefined ? new Map() : symbolsIn(locale, 'symbol')
  const symbols = [
    ...own.keys(),
    ...worldwide('symbol').keys(),
    ...worldwide('narrowSymbol').keys(),
  ]
  const dollars = [
    'US $',
    'U$S',
    'M.N.',
    'M.N',
    'MN',
    'S/',
    'S/.',
    'Rs.',
    'Fr.',
    'kr.',
    '円',
    '元',
    '원',
  ]
  const mark = `(?:${anyOf([...CODES, ...symbols, ...dollars])}|\\p{Sc})`
  const apart = (side: string): string => `(?:(?${side}!\\p{L})|(?${side ? '' : '<'}=\\p{Sc}))`
  return {
    own,
    region: locale === undefined ? undefined : new Intl.Locale(locale).maximize().region,
    ending: new RegExp(`${apart('<')}(${mark}) {0,2}$`, 'u'),
    starting: new RegExp(`^ {0,2}(${mark})(?![\\p{L}\\d])`, 'u'),
    anywhere: new RegExp(`${apart('<')}${mark}(?!\\p{L})`, 'gu'),
  }
})

/** Spellings that people use and Intl does not. */
const CUSTOMARY: Record<string, string> = {
  'US $': 'USD',
  US$: 'USD',
  U$S: 'USD',
  'S/': 'PEN',
  'S/.': 'PEN',
  円: 'JPY',
  [plain('원')]: 'KRW',
}

/** Undefined where it could be several, as a $ with no locale. */
export function currencyOf(mark: string, { locale, currency }: Setting): string | undefined {
  if (CODES.has(mark)) return mark
  const { own, region } = marksOf(locale)
  if (/^M\.?N\.?$/.test(mark)) return region === 'MX' || region === undefined ? 'MXN' : undefined
  const sharers = worldwide('narrowSymbol').get(mark) ?? []
  if (currency && sharers.includes(currency)) return currency
  // A currency's code starts with its country's.
  const local = (codes: string[] = []): string | undefined =>
    codes.find((code) => code.slice(0, 2) === region)
  const only = (codes: string[] = []): string | undefined =>
    codes.length === 1 ? codes[0] : undefined
  const usual =
    mark === '$' && region === undefined ? undefined : only(worldwide('symbol').get(mark))
  return (
    local(own.get(mark)) ??
    only(own.get(mark)) ??
    local(sharers) ??
    CUSTOMARY[mark] ??
    usual ??
    only(sharers)
  )
}

export const decimalsOf = remember((currency: string | undefined): number => {
  if (currency === undefined) return 2
  return (
    new Intl.NumberFormat('en', { style: 'currency', currency }).resolvedOptions()
      .maximumFractionDigits ?? 2
  )
}, 400)

/** The currency that a heading names, as "Total (EUR)" does. */
export function currencyIn(text: string, setting: Setting): string | undefined {
  const marks = text.match(marksOf(setting.locale).anywhere) ?? []
  return marks
    .filter((mark) => !/^\p{L}$/u.test(mark))
    .map((mark) => currencyOf(mark, setting))
    .find(Boolean)
}

/** The currency of a document that names just one: by an amount, in brackets or in so many words. */
export function statedCurrency(texts: string[]): string | undefined {
  const stated = new Set<string>()
  for (const text of texts) {
    for (const { 0: code, index } of text.matchAll(/(?<![\p{L}\d-])[A-Z]{3}(?![\p{L}\d-])/gu)) {
      if (!CODES.has(code)) continue
      const before = foldText(text.slice(Math.max(index - 12, 0), index))
      const said = /(?:^|\(|[.,]\d\d|\b(?:in|en|currency|moneda|divisa):?)$/.test(before)
      if (said && !/^ \p{Lu}{2}/u.test(text.slice(index + 3, index + 6))) stated.add(code)
    }
  }
  return stated.size === 1 ? [...stated][0] : undefined
}
