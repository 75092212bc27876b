// Not every mark: those of Indic scripts and Thai are vowels.
const UNSEEN = /[\u0300-\u036f]|[\u0591-\u05bd]|[\u064b-\u065f]|\u0640|\p{Cf}|(?!\s)\p{Cc}/gu
const DIGIT = /\p{Nd}/u

/** Unicode keeps each script's digits in a run of ten, and some runs are back to back. */
function digitValue(digit: string): string {
  const code = digit.codePointAt(0) ?? 0
  let zero = code
  while (DIGIT.test(String.fromCodePoint(zero - 1))) zero--
  return String((code - zero) % 10)
}

/** Without accents or invisible marks, and with one kind of digit, space, dash and apostrophe. */
export function plain(text: string): string {
  if (/^[ -_a-~]*$/.test(text)) return text
  return text
    .replace(/[‘’ʼ´`]/g, "'")
    .normalize('NFKD')
    .replace(UNSEEN, '')
    .replace(/(?![0-9])\p{Nd}/gu, digitValue)
    .replace(/[\p{Pd}−]/gu, '-')
    .replace(/\s/g, ' ')
}

/** Of plain text, whose length it keeps. */
export function lower(text: string): string {
  return text.toLowerCase().replaceAll('ς', 'σ').replaceAll('ı', 'i')
}

/** For comparing texts whatever their accents, case and spacing. */
export function foldText(text: string): string {
  return lower(plain(text)).replace(/ +/g, ' ').trim()
}

/** On one line, and without what cannot be seen or stored. */
export function tidy(text: string): string {
  return text
    .replace(/(?![\s\u200c]|\u200d)[\p{Cc}\p{Cf}]/gu, '')
    .replace(/\s+/g, ' ')
    .trim()
    .toWellFormed()
}

export function escaped(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&')
}

/** A pattern for any of the texts, the longest first. */
export function anyOf(texts: Iterable<string>): string {
  const sorted = [...new Set(texts)].filter(Boolean).sort((a, b) => b.length - a.length)
  return sorted.length === 0 ? '(?!)' : `(?:${sorted.map(escaped).join('|')})`
}
