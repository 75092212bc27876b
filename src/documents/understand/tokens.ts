import { lower } from './fold.ts'
import type { Span } from './layout/types.ts'

export interface Token extends Span {
  /** In lower case, and `no` for every way to write "number". */
  text: string
}

const UNSPACED = '\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}'
// OCR reads the º of N.º as a degree, a quote, a star or a question mark.
const NUMBER_SIGN = '#|(?<!\\p{L})n(?:\\. ?o(?!\\p{L})|\\.? ?[°*"”“?®]|\\.[2e](?= |:|$))'
const TOKEN = new RegExp(
  `(${NUMBER_SIGN})|[${UNSPACED}]|(?:(?![${UNSPACED}])[\\p{L}\\p{M}])+|\\d+`,
  'gu',
)
const NUMBER_WORDS = new Set(['number', 'numero', 'num', 'nro', 'nr', 'nbr'])

/** The words and numbers of a plain text. Scripts without spaces give a token a character. */
export function tokensOf(text: string): Token[] {
  const tokens: Token[] = []
  const small = lower(text)
  TOKEN.lastIndex = 0
  for (let match = TOKEN.exec(small); match; match = TOKEN.exec(small)) {
    const [word, sign] = match
    const start = match.index
    tokens.push({
      text: sign || NUMBER_WORDS.has(word) ? 'no' : word,
      start,
      end: start + word.length,
    })
  }
  return tokens
}

export function wordsOf(text: string): string[] {
  return tokensOf(text).map((token) => token.text)
}
