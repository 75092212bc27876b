import { wordsOf } from '../tokens.ts'
import { CAPTION_WORDS, SMALL_WORDS } from './vocabulary.ts'

const LEAD = /^\.?(?:[ :#=|°]|[£¥] |[.,;_-](?![\p{L}\d]))*/u
const PREFIX = '[\\p{Lu}\\d]{1,5}(?: ?[-/] ?| )'
const MORE = ' [-/] \\S*\\d\\S*| [\\p{Lu}\\d/-]*\\d[\\p{Lu}\\d/-]*(?!\\S)'
const CODE = new RegExp(`^(?:${PREFIX})?\\S*\\d\\S*(?:${MORE})*`, 'u')

/** The length of the colon, sign or rule before a value. */
export function leadOf(text: string): number {
  return LEAD.exec(text)?.[0].length ?? 0
}

function isOfLabel(word = ''): boolean {
  return (
    !/\d/.test(word) && wordsOf(word).some((one) => CAPTION_WORDS.has(one) || SMALL_WORDS.has(one))
  )
}

/** Up to a divider, or to the label of something else. */
export function untilNext(text: string, address: boolean): string {
  const [whole = ''] = text.split(/ [|·•] /, 1)
  const next = [...whole.matchAll(/(?:[,;]| [-/]) (?=\p{L})/gu)].find(({ index }) => {
    const [before, rest] = [
      whole.slice(Math.max(index - 2, 0), index),
      whole.slice(index, index + 50),
    ]
    const [word = ''] = wordsOf(rest)
    if (!CAPTION_WORDS.has(word) || (address && word === 'no')) return false
    return /\d\p{Lu}?$/u.test(before) || (!address && /\d/.test(rest))
  })
  const own = whole.slice(0, next?.index)
  const colon = own.search(/(?<=\p{L}\.?) ?:(?!\d\d|\/\/)/u)
  const words = colon < 0 ? [] : [...own.slice(0, colon).matchAll(/\S+/g)]
  let first = words.length - 1
  while (first > 1 && isOfLabel(words[first - 1]?.[0])) first--
  const value = own.slice(0, words[first]?.index).replace(/(?<![ ,;|·•/-])[ ,;|·•/-]+$/, '')
  // A bracket that it did not open is around its label too.
  return /^[^()]{2,}(?=\))/.exec(value)?.[0] ?? value
}

/** The code that a text starts with, as "FV 2027/17". */
export function codeIn(text: string): string | undefined {
  return CODE.exec(text.slice(0, 100))?.[0].replace(/[.,;]$/, '')
}
