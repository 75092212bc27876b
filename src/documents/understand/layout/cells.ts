import { LIMITS } from '../../model/limits.ts'
import type { PageText, Word } from '../../model/page.ts'
import { plain } from '../fold.ts'
import { runOf } from './runs.ts'
import { slopeOf } from './skew.ts'
import {
  type Area,
  type Cell,
  heightOf,
  type Layout,
  levelness,
  middleOf,
  type Placed,
} from './types.ts'

const RIGHT_TO_LEFT =
  /(?=\p{L})[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}\p{sc=Adlam}]/u
const LEADER = /^[._·]{3,}$/
/** Of the cells that may still grow, for each band of the page. */
const OPEN = 4
/** In letters. */
const WIDEST_SPACE = 2.2
/** OCR's boxes are lower than a text layer's, so the same lines seem further apart. */
const EM_PER_INK = 1.5

interface Growing extends Area {
  words: Placed[]
  letters: number
}

export function layOut(page: PageText): Layout {
  const words = place(page)
  const heights = new Float64Array(words.map(heightOf)).sort()
  const size = heights[Math.floor(heights.length * 0.6)] ?? 0.01
  const slope = slopeOf(words, size)
  for (const word of words) {
    const fall = (slope * (word.left + word.right)) / 2
    const drift = slope * middleOf(word)
    word.top -= fall
    word.bottom -= fall
    word.left += drift
    word.right += drift
  }
  const cells = gather(words, size)
    .sort((a, b) => middleOf(a) - middleOf(b))
    .map(toCell)
  const inked = words.some(({ word }) => word.confidence < 1)
  return { cells, size, em: inked ? size * EM_PER_INK : size }
}

/** OCR reads a piece of a table's rule as a long dash, which is no minus. */
function isRule(word: Word, text: string): boolean {
  return LEADER.test(text) || (word.confidence < 0.9 && /^[—_~]+$/.test(word.text))
}

function place({ words, aspect }: PageText): Placed[] {
  const placed: Placed[] = []
  words.forEach((word, order) => {
    const written = word.text.slice(0, LIMITS.value).trim()
    const text = plain(written).trim()
    if (text === '' || isRule(word, text) || !word.box.every((side) => Math.abs(side) < 10)) return
    const [x, top, width, height] = word.box
    const bottom = top + Math.max(height, 0.0005)
    placed.push({
      word,
      written,
      text,
      order,
      left: x * aspect,
      right: (x + width) * aspect,
      top,
      bottom,
    })
  })
  return placed
}

/** One sweep from left to right, so that the order in which a file draws its text is no matter. */
function gather(words: Placed[], size: number): Growing[] {
  const all: Growing[] = []
  const bands = new Map<number, Growing[]>()
  for (const word of words.toSorted((a, b) => a.left - b.left)) {
    const band = Math.round(middleOf(word) / size)
    let cell: Growing | undefined
    for (let near = band - 1; near <= band + 1; near++) {
      for (const open of bands.get(near) ?? []) {
        if (continues(open, word) && (!cell || offset(open, word) < offset(cell, word))) cell = open
      }
    }
    if (cell) {
      cell.right = Math.max(cell.right, word.right)
      cell.top = Math.min(cell.top, word.top)
      cell.bottom = Math.max(cell.bottom, word.bottom)
      cell.words.push(word)
      cell.letters += word.text.length + 1
    } else {
      const { left, right, top, bottom } = word
      cell = { left, right, top, bottom, words: [word], letters: word.text.length }
      all.push(cell)
    }
    const open = bands.get(band) ?? []
    if (!open.includes(cell) && open.unshift(cell) > OPEN) open.pop()
    bands.set(band, open)
  }
  return all
}

function offset(cell: Area, word: Area): number {
  return Math.abs(middleOf(cell) - middleOf(word))
}

function continues(cell: Growing, word: Placed): boolean {
  const height = Math.max(heightOf(cell), heightOf(word))
  if (word.left - cell.right > height * WIDEST_SPACE) return false
  // A typewriter's space is as wide as its letters.
  const letter =
    (cell.right - cell.left + word.right - word.left) / (cell.letters + word.text.length)
  // OCR's boxes are those of the ink, so they are lower, and leave more room after a full stop.
  const inked = word.word.confidence < 1
  const letters = inked && /[.,:]$/.test(cell.words.at(-1)?.text ?? '') ? WIDEST_SPACE : 1.6
  // The widths that a file gives leave out the vowel signs of Indic scripts.
  const signed = /\p{M}/u.test(cell.words.at(-1)?.text ?? '') && /^[\d,]/.test(word.text)
  const space = signed
    ? height * WIDEST_SPACE
    : Math.max(height * (inked ? 1.1 : 0.85), Math.min(letter, height) * letters)
  return word.left - cell.right <= space && levelness(cell, word) > 0.5
}

function toCell({ words, left, right, top, bottom }: Growing, index: number): Cell {
  const rightToLeft = words.some((word) => RIGHT_TO_LEFT.test(word.text))
  const { text, starts } = runOf(rightToLeft ? words.sort((a, b) => a.order - b.order) : words)
  return { text, words, starts, left, right, top, bottom, index, rightToLeft }
}
