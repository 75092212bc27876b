import { plain } from './fold.ts'
import { wrapped } from './layout/neighbours.ts'
import { wordAt } from './layout/runs.ts'
import type { Cell, Layout } from './layout/types.ts'
import { remember } from './remember.ts'
import { mender, outline } from './slips.ts'
import { type Token, tokensOf, wordsOf } from './tokens.ts'

/** Where a phrase stands on a page. One that wraps ends in another cell than it starts in. */
export interface Hit {
  /** The `keyOf` its phrase. */
  key: string
  first: Cell
  start: number
  last: Cell
  end: number
  /** Found despite a slip of OCR. */
  mended: boolean
}

interface Node {
  next: Map<string, Node>
  keys: string[]
}

interface Keyed extends Token {
  outline: string
  /** That of the phrases' word which it is one slip away from. */
  mended: string
}

/** The same for "Sub-total" and "SUBTOTAL", and for "Invoice #" and "Invoice number". */
export function keyOf(phrase: string): string {
  return wordsOf(plain(phrase)).join('')
}

function treeOf(phrases: string[]): Node {
  const root: Node = { next: new Map(), keys: [] }
  for (const phrase of new Set(phrases)) {
    const key = keyOf(phrase)
    // OCR may run a phrase's words together, and then "number" is not seen as a word.
    const glued = plain(phrase)
      .toLowerCase()
      .replace(/[^\p{L}\p{M}\d#]/gu, '')
    for (const spelling of key === ''
      ? []
      : [wordsOf(plain(phrase)).map(outline).join(''), outline(glued)]) {
      let node = root
      for (const character of spelling) {
        const next = node.next.get(character) ?? { next: new Map(), keys: [] }
        node.next.set(character, next)
        node = next
      }
      if (!node.keys.includes(key)) node.keys.push(key)
    }
  }
  return root
}

function follow(from: Node, text: string): Node | undefined {
  let node: Node | undefined = from
  for (const character of text) {
    node = node.next.get(character)
    if (!node) break
  }
  return node
}

/** "150" has the outline of "ISO", and "Form 15" that of "Form IS". */
function couldBeSlip(seen: string, key: string): boolean {
  const digits = (text: string): number => text.replace(/\D/g, '').length
  return seen.length >= 3 && Math.abs(digits(seen) - digits(key)) * 3 <= seen.length
}

/** Finds all of the phrases, as whole words, in one pass over a page. */
export function phraseFinder(phrases: string[]): (layout: Layout) => Hit[] {
  const root = treeOf(phrases)
  const mend = mender(phrases.flatMap((phrase) => wordsOf(plain(phrase))))
  const outlineOf = remember(outline, 20_000)
  const keyed = (cell: Cell): Keyed[] =>
    tokensOf(cell.text).map(({ text, start, end }) => {
      const shape = outlineOf(text)
      const scanned = (cell.words[wordAt(cell.starts, start)]?.word.confidence ?? 1) < 1
      return { text, start, end, outline: shape, mended: scanned ? mend(shape) : shape }
    })

  return (layout) => {
    const hits: Hit[] = []
    const tokens = layout.cells.map(keyed)
    const walk = (first: Cell, from: number, start: number): void => {
      let [last, at, seen] = [first, from, '']
      let node: Node | undefined = root
      while (node.next.size > 0) {
        const token = tokens[last.index]?.[at++]
        if (!token) {
          const under =
            last.index > first.index + 200 || last.text.endsWith(':')
              ? undefined
              : wrapped(layout, last, 1)
          if (!under) return
          last = under
          at = 0
          continue
        }
        // "ESTAD0" is two tokens, of which the first needs no mending.
        const glued = tokens[last.index]?.[at]?.start === token.end
        node =
          (glued ? follow(node, token.outline) : undefined) ??
          follow(node, token.mended) ??
          follow(node, token.outline)
        if (!node) return
        seen += token.text
        for (const key of node.keys) {
          const mended = seen !== key
          if (mended && (node.keys.includes(seen) || !couldBeSlip(seen, key))) continue
          hits.push({ key, first, start, last, end: token.end, mended })
        }
      }
    }
    for (const cell of layout.cells) {
      tokens[cell.index]?.forEach((token, at) => {
        walk(cell, at, token.start)
      })
    }
    return hits
  }
}
