import type { Box } from '../../model/page.ts'
import { plain, tidy } from '../fold.ts'
import { type Area, around, type Placed, type Run, type Span } from './types.ts'

export interface Excerpt {
  /** As it is written. */
  text: string
  box: Box
  area: Area
  /** That of its least clear word. */
  confidence: number
}

export function runOf(words: Placed[]): Run {
  let at = 0
  const starts = words.map((word) => {
    at += word.text.length + 1
    return at - word.text.length - 1
  })
  const text = words.map((word) => word.text).join(' ')
  // Dot leaders may be glued to a label or a value.
  return { text: text.replace(/[._]{3,}/g, (dots) => ' '.repeat(dots.length)), words, starts }
}

/** The index of the word at an offset, given where each word starts. */
export function wordAt(starts: number[], offset: number): number {
  let low = 0
  let high = starts.length - 1
  while (low < high) {
    const middle = (low + high + 1) >> 1
    if ((starts[middle] ?? 0) <= offset) low = middle
    else high = middle - 1
  }
  return low
}

export function excerpt(run: Run, { start, end }: Span): Excerpt {
  const first = wordAt(run.starts, start)
  const parts = run.words.slice(first, wordAt(run.starts, end - 1) + 1).map((word, index) => {
    const at = run.starts[first + index] ?? 0
    return partOf(word, Math.max(start - at, 0), Math.min(end - at, word.text.length))
  })
  const { left, top, right, bottom } = around(parts.map((part) => part.onPage))
  return {
    text: tidy(parts.map((part) => part.text).join(' ')),
    box: [rounded(left), rounded(top), rounded(right - left), rounded(bottom - top)],
    area: around(parts.map((part) => part.area)),
    confidence: parts.reduce((least, part) => Math.min(least, part.confidence), 1),
  }
}

function rounded(share: number): number {
  return Math.round(share * 1e5) / 1e5
}

interface Part {
  text: string
  area: Area
  onPage: Area
  confidence: number
}

function partOf(placed: Placed, from: number, to: number): Part {
  const { box, confidence } = placed.word
  const cut = ({ left, right, top, bottom }: Area): Area => {
    const letter = (right - left) / placed.text.length
    return { left: left + letter * from, right: left + letter * to, top, bottom }
  }
  const [left, top, width, height] = box
  return {
    text:
      from === 0 && to === placed.text.length ? placed.written : written(placed.written, from, to),
    area: cut(placed),
    onPage: cut({ left, top, right: left + width, bottom: top + height }),
    confidence,
  }
}

/** The characters of a word that became that part of its plain text. */
function written(text: string, from: number, to: number): string {
  if (plain(text) === text) return text.slice(from, to)
  let kept = ''
  let at = 0
  for (const character of text) {
    at += plain(character).length
    if (at > to) break
    if (at > from) kept += character
  }
  return kept
}
