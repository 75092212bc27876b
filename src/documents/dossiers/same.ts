import { compareDecimals } from './decimal.ts'

// With a leading zero it is an account's number or the like, and the zero matters.
const AMOUNT = /^-?(0|[1-9]\d*)(\.\d+)?$/

function wordsOf(text: string): string[] {
  const plain = text
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[\u0300-\u036f'’`]/g, '')
  return plain.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [text]
}

/** Only a name's words may come in any order: 2027-03-04 is not 2027-04-03. */
function normalise(text: string): string {
  const spaced = wordsOf(text).join(' ')
  if (/\d/.test(spaced)) return spaced.replace(/(?<!\d) | (?!\d)/g, '')
  const initialsJoined = spaced.replace(/(?<=(?:^| )\S) (?=\S(?: |$))/gu, '')
  return initialsJoined.split(' ').sort().join(' ')
}

/** Whether values are all one amount, or all one text but for accents, case and punctuation. */
export function areSame(values: { value: string; currency?: string }[]): boolean {
  if (new Set(values.flatMap(({ currency }) => currency ?? [])).size > 1) return false
  const texts = values.map(({ value }) => value)
  if (!texts.every((text) => AMOUNT.test(text))) return new Set(texts.map(normalise)).size <= 1
  return texts.every((text) => compareDecimals(text, texts[0] as string) === 0)
}
