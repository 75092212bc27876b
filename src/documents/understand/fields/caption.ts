import type { Field } from '../../model/pipeline.ts'
import { after, wrapped } from '../layout/neighbours.ts'
import { wordAt } from '../layout/runs.ts'
import type { Cell } from '../layout/types.ts'
import type { Hit } from '../phrases.ts'
import { wordsOf } from '../tokens.ts'
import { marksOf } from '../values/currencies.ts'
import type { Sheet } from './sheet.ts'
import { AGREEING, CAPTION_WORDS, DIFFERING, SMALL_WORDS } from './vocabulary.ts'

const INCLUDING =
  /\b(?:incl?|including|inclusive of|with|con)\b\.? ?(?:vat|tax(?:es)?|gst|iva|impuestos)|\b(?:vat|tax|iva) inclu\w+/gi
const COMPANY = / (?:ltd|inc|llc|plc|corp|gmbh|s\.? ?[acl]|s\.?a\.?s)\b/i
/** Marks under this are more likely specks, rules or dot leaders than words. */
const NOISE = 0.5

/** The words of a text, without currencies, rates, numbers and stray letters. */
export function wordsIn(text: string, sheet: Sheet): string[] {
  if (!/[\p{L}#]/u.test(text)) return []
  const bare = text.replace(marksOf(sheet.setting.locale).anywhere, ' ').replace(INCLUDING, ' ')
  return wordsOf(bare).filter((word) => !/^(?:\d+|[a-z])$/.test(word))
}

/** A part of a cell's text, with its noise blanked out. */
export function legible(cell: Cell, start: number, end: number): string {
  let text = cell.text.slice(start, end)
  for (let at = wordAt(cell.starts, start); (cell.starts[at] ?? end) < end; at++) {
    const from = (cell.starts[at] ?? 0) - start
    const placed = cell.words[at]
    if (!placed || from < 0 || placed.word.confidence >= NOISE || /\d/.test(placed.text)) continue
    if (wordsOf(placed.text).some((word) => word.length > 2 && CAPTION_WORDS.has(word))) continue
    text =
      text.slice(0, from) + ' '.repeat(placed.text.length) + text.slice(from + placed.text.length)
  }
  return text.slice(0, end - start)
}

/** What follows a label in its cell, without its translation: "Apellidos / Surname". */
export function afterLabel({ last, end }: Hit, until: number): string {
  return legible(last, end, Math.min(until, last.text.length)).replace(
    /^\.? ?\/ ?\p{L}[\p{L} .]*/u,
    (other) =>
      wordsOf(other).some((word) => DIFFERING.has(word)) ? other : ' '.repeat(other.length),
  )
}

/** How surely a label still means its field with these words beside it. */
export function fitOf(extra: string[], type: Field['type']): number {
  const agreeing = type === 'money' || type === 'date' ? AGREEING[type] : AGREEING.other
  const telling = extra.filter((word) => !SMALL_WORDS.has(word))
  const strange = telling.filter((word) => !agreeing.has(word))
  // An id's shape and check digit say what it is, whoever's it is.
  if (type === 'curp' || type === 'rfc' || type === 'clabe') return strange.length > 0 ? 0.9 : 1
  const differs = (word: string): boolean =>
    DIFFERING.has(word) || (word === 'no' && type !== 'number')
  if (strange.some(differs) || strange.length > 4) return 0
  if (strange.length > 0) return 0.65 - strange.length * 0.05
  return telling.length > 0 ? 0.93 : extra.length > 0 ? 0.88 : 1
}

/** The words before a label that belong with it, on its line or the one above. */
export function wordsBefore({ first, start }: Hit, sheet: Sheet): string[] {
  const text = legible(first, Math.max(start - 80, 0), start)
  // What came before a value or a divider is another field.
  const own = text.split(/[\d|·•;,:]|\s[-/]\s|\p{L}{5}\.\s/u).at(-1)
  const words = wordsIn(own ?? '', sheet)
  if (/[:\d]/.test(text) && /^\p{Lu}/u.test(first.text.slice(start, start + 1))) {
    return words.slice(-1).filter((word) => CAPTION_WORDS.has(word))
  }
  if (start > 0) return words
  const over = wrapped(sheet, first, -1)
  return over && isLoose(over, first, sheet) ? wordsIn(over.text, sheet) : []
}

/** The second line of a label whose first has the value beside it. */
export function wordsUnder({ last }: Hit, sheet: Sheet): string[] {
  const under = wrapped(sheet, last, 1)
  return under && !last.text.includes(':') && isLoose(under, last, sheet, /^\p{Ll}/u)
    ? wordsIn(under.text, sheet)
    : []
}

/** It is a piece of a label, with no value of its own. */
function isLoose(piece: Cell, label: Cell, sheet: Sheet, opening = /^\p{L}/u): boolean {
  if (piece.words.length > 2 || !opening.test(piece.text) || /\d|:./.test(piece.text)) return false
  if (piece.top < label.top && piece.text.endsWith(':')) return false
  if (!wordsIn(piece.text, sheet).some((word) => DIFFERING.has(word))) return false
  const [own] = after(sheet, piece, 0.6)
  return (
    !own ||
    own === after(sheet, label, 0.1)[0] ||
    (!/\d/.test(own.text) && /^\p{Ll}/u.test(piece.top < label.top ? label.text : piece.text))
  )
}

/** From 0 to 1, how much a text looks like a label and not like a value. */
export function captionness(text: string, sheet: Sheet): number {
  if (/^[^\d:]{2,40}:(?: |$)/.test(text)) return 1
  const words = wordsIn(text.slice(0, 80), sheet).filter((word) => !SMALL_WORDS.has(word))
  const known = words.filter((word) => CAPTION_WORDS.has(word)).length
  if (known === 0 || COMPANY.test(text.slice(0, 80))) return 0
  if (/\d/.test(text))
    return /^\p{L}{3,}[^\d]* /u.test(text) && CAPTION_WORDS.has(words[0] ?? '') ? 0.6 : 0
  return known * 2 > words.length ? known / words.length : 0.2
}
