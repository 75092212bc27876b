import { closest, distance } from 'fastest-levenshtein'
import { CertezaError, show } from './errors.ts'

const LONGEST_NAME = 255

export function invalidOption(what: string, value: unknown, expected: string): CertezaError {
  return new CertezaError('invalid_option', `${what} is ${show(value)}. Give ${expected}.`)
}

/** ` Did you mean "x"?` when a known word is close to the given one. */
export function suggestion(word: string, known: readonly string[]): string {
  if (known.length === 0 || word.length > LONGEST_NAME) return ''
  const best = closest(word, known)
  const close =
    distance(word.toLowerCase(), best.toLowerCase()) <= Math.max(4, word.length, best.length) / 2
  return close ? ` Did you mean "${best}"?` : ''
}

/** Refuses options that nobody would read, since a mistyped one silently keeps its default. */
export function checkOptions<Options extends object>(
  owner: string,
  options: Options,
  known: readonly (keyof Options & string)[],
): void {
  if (typeof options !== 'object' || options === null || Array.isArray(options)) {
    throw invalidOption(`The argument of ${owner}`, options, `an object with ${known.join(', ')}`)
  }
  for (const key of Object.keys(options)) {
    if ((known as readonly string[]).includes(key)) continue
    throw new CertezaError(
      'invalid_option',
      `${owner} has no option ${show(key)}.${suggestion(key, known)} It takes ${known.join(', ')}.`,
    )
  }
}

/** Text that PostgreSQL stores as it is: it refuses NUL, and UTF-8 has no lone surrogates. */
export function checkText(what: string, text: string, longest: number): string {
  if (typeof text !== 'string' || text.trim() === '' || text.length > longest) {
    throw invalidOption(what, text, `text of 1 to ${longest} characters`)
  }
  if (text.includes('\0') || !text.isWellFormed()) {
    throw invalidOption(what, text, 'text without NUL characters or lone surrogates')
  }
  return text
}

/** Names, tenants and keys are indexed, which bounds their length. */
export function checkName(what: string, name: string): string {
  return checkText(what, name, LONGEST_NAME)
}

/** Makes text that we cannot refuse, such as a provider's answer, fit for a text column. */
export function storableText(text: string, longest: number): string {
  const cut = text.length > longest ? `${text.slice(0, longest)}…` : text
  return cut.toWellFormed().replaceAll('\0', '\uFFFD')
}

export function checkInteger(
  what: string,
  value: number,
  least: number,
  most = 2 ** 31 - 1,
): number {
  if (!Number.isInteger(value) || value < least || value > most) {
    throw invalidOption(what, value, `a whole number from ${least} to ${most}`)
  }
  return value
}

export function checkOneOf<Word extends string>(
  what: string,
  word: Word,
  known: readonly Word[],
): Word {
  if (known.includes(word)) return word
  throw new CertezaError(
    'invalid_option',
    `${what} is ${show(word)}.${suggestion(String(word), known)} Give one of ${known.join(', ')}.`,
  )
}

export function checkFlag(what: string, flag: boolean | undefined): boolean {
  if (flag !== undefined && typeof flag !== 'boolean')
    throw invalidOption(what, flag, 'true or false')
  return flag ?? false
}

export function checkFunction(what: string, value: unknown): void {
  if (typeof value !== 'function') throw invalidOption(what, value, 'a function')
}

export function checkDate(what: string, date: Date): number {
  const year = date instanceof Date ? date.getUTCFullYear() : Number.NaN
  if (!(year >= 1970 && year <= 9999)) throw invalidOption(what, date, 'a Date from 1970 to 9999')
  return date.getTime()
}
