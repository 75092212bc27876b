export type DecimalMark = '.' | ','

const CURRENCY = /^(?:[A-Z]{1,3}\s?)?\p{Sc}|^[A-Z]{3}|\p{Sc}$|[A-Z]{3}$/gu

const bare = (text: string): string => text.replace(CURRENCY, '').replace(/[\s'’]/g, '')

/** The mark that this amount shows to be the decimal one, if it does. */
export function decimalMarkOf(text: string): DecimalMark | undefined {
  if (text.length > 30) return undefined
  return /^-?[\d.,]*\d([.,])(\d{1,2}|\d{4,})$/.exec(bare(text))?.[1] as DecimalMark | undefined
}

/** Prices have two decimals, so `1.234` is over a thousand unless its column's `mark` is the dot. */
export function readAmount(text: string, mark?: DecimalMark): number | undefined {
  if (/^-?\d([.,]\d+)?e[+-]?\d{1,2}$/i.test(text)) return Number(text.replace(',', '.'))
  const signed = text
    .normalize('NFKC')
    .replace(/^\((.*)\)$/, '-$1')
    .replace('−', '-')
  const sign = /^[^\d]*-/.test(signed) ? -1 : 1
  const digits = bare(signed.replace('-', sign < 0 ? '' : '-').trim())
  const both = /([.,])\d{3}(?!\1)([.,])\d+$/.exec(digits)?.[2]
  const decimal = decimalMarkOf(digits) ?? both ?? /^0([.,])/.exec(digits)?.[1] ?? mark
  const [whole = '', fraction = '0', extra] = decimal ? digits.split(decimal) : [digits]
  const sound =
    /^(\d{1,15}|\d{1,3}([.,]\d{2,3}){0,3}[.,]\d{3})$/.test(whole) && /^\d+$/.test(fraction)
  if (!sound || extra !== undefined) return undefined
  return sign * Number(`${whole.replace(/\D/g, '')}.${fraction}`) || 0
}

const TITLE = /^(mr|mrs|ms|miss|dr|dra|sr|sra|srta|doña|dña)\.?\s+/i
const PARTICLE = /^(de|del|la|las|los|y|i|van|von|der|den|da|dos|di)$/i

/** "Ruiz, Ana" and "Ana Ruiz" are alike. Of four names, two are given ones, as in Spanish. */
export function splitName(name: string): { firstName?: string; lastName?: string } {
  const [before = '', after = ''] = name.split(',').map((part) => part.trim().replace(TITLE, ''))
  if (after && !/^(jr|sr|ii|iii)\.?$/i.test(after)) return { firstName: after, lastName: before }
  const words = [before, after].join(' ').trim().split(/\s+/)
  const names = words.filter((word) => !PARTICLE.test(word))
  const given = !after && names.length > 3 ? words.indexOf(names[1] as string, 1) + 1 : 1
  return {
    firstName: words.slice(0, given).join(' '),
    lastName: words.slice(given).join(' ') || undefined,
  }
}
