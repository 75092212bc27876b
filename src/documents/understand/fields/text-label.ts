import { heightOf } from '../layout/types.ts'
import type { Hit } from '../phrases.ts'
import { tokensOf, wordsOf } from '../tokens.ts'
import { afterLabel, fitOf, wordsBefore, wordsIn } from './caption.ts'
import type { Sheet } from './sheet.ts'
import {
  ADDRESS_WORDS,
  AGREEING,
  CAPTION_WORDS,
  CODE_WORDS,
  NAME_WORDS,
  SMALL_WORDS,
} from './vocabulary.ts'

/** A text has no shape to tell where its label ends, so the label is read with more care. */
export interface TextLabel {
  kind: 'code' | 'address' | 'name' | 'other'
  /** Where it ends in its last cell, with its colon and any words that the pipeline lacks. */
  end: number
  colon: boolean
  /** It says "number" in so many words. */
  numbered: boolean
  /** What follows it in the same cell, cut short. */
  rest: string
  fit: number
}

function kindOf(words: string[]): TextLabel['kind'] {
  const has = (list: Set<string>): boolean => words.some((word) => list.has(word))
  if (has(ADDRESS_WORDS)) return 'address'
  if (has(NAME_WORDS)) return 'name'
  // "Invoice to" is a customer.
  return has(CODE_WORDS) && !SMALL_WORDS.has(words.at(-1) ?? '') ? 'code' : 'other'
}

/** With no colon, a label goes on for as long as its words are those of labels. */
function lengthOfCaption(text: string): number {
  let length = 0
  for (const { text: word, end } of tokensOf(text)) {
    const inCode = word !== 'no' && /[-/\d]/.test(text[end] ?? '')
    if (inCode || !(CAPTION_WORDS.has(word) || SMALL_WORDS.has(word))) break
    if (CAPTION_WORDS.has(word)) length = end
  }
  return length
}

export function textLabel(hit: Hit, sheet: Sheet): TextLabel {
  const { first, last, start, end } = hit
  const words = wordsOf(
    first === last ? last.text.slice(start, end) : `${first.text} ${last.text.slice(0, end)}`,
  )
  const kind = kindOf(words)
  const text = afterLabel(hit, Math.min(sheet.labels.next(last, end), end + 80))
  const toColon = /^[^\d:]{0,40}:/.exec(text)?.[0].length
  const length = toColon ?? lengthOfCaption(text)
  const extra = [
    ...(first.text[start - 1] === '(' ? [] : wordsBefore(hit, sheet)),
    ...wordsIn(text.slice(0, length).replace(/\([^()]*\)/g, ''), sheet),
  ]
  const agrees = (word: string): boolean =>
    kind === 'code' ? /^(?:no|invoice|factura)$/.test(word) : AGREEING.text.has(word)
  const taxInvoice = /tax invoice/i.test(last.text.slice(0, end))
  const telling = extra.filter((word) => !agrees(word) && !(taxInvoice && word === 'tax'))
  const fit = telling.some((word) => CAPTION_WORDS.has(word)) ? 0 : fitOf(telling, 'text')
  // What is by a title, as "INVOICE", is seldom its value.
  const title = !/[:\d]/.test(text) && length === 0 && heightOf(last) > sheet.size * 1.4
  return {
    kind,
    end: end + length,
    colon: toColon !== undefined,
    numbered: [...words, ...extra].includes('no'),
    rest: text.slice(length),
    fit: fit * (extra.length > 0 ? 0.95 : 1) * (title ? 0.88 : 1),
  }
}
