import { plain } from './fold.ts'
import { wrapped } from './layout/neighbours.ts'
import { wordAt } from './layout/runs.ts'
import type { Cell, Layout } from './layout/types.ts'
import { follow, type Tree, treeOf } from './phrase-tree.ts'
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

interface Keyed extends Token {
  outline: string
  /** That of the phrases' word which it is one slip away from. */
  mended: string
}

/** What OCR makes of a #, when it is not sure. */
const NOT_QUITE_HASH = /^(?:4|44|h|ff|ft|tt|et)$/
/** And of any sign for "number", when it is lost. */
const NOT_QUITE_SIGN = /^(?!to)[Nnhft][a-z]?$/
/** Cells that a phrase may wrap past. */
const WRAP = 200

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
      const confidence = cell.words[wordAt(cell.starts, start)]?.word.confidence ?? 1
      const hash =
        ((confidence < 0.5 && NOT_QUITE_SIGN.test(cell.text.slice(start, end))) ||
          (confidence < 0.9 && NOT_QUITE_HASH.test(text))) &&
        /^(?:$|[.:](?!\d)| [A-Z]*-?\d{3}| \d\d-)/.test(cell.text.slice(end, end + 12))
      const blurred = confidence < 0.7 && !/^\.\p{L}/u.test(cell.text.slice(end, end + 2))
      // In a short word alone, one letter's difference is more likely another word.
      const slips = confidence < (shape.length > 4 || start > 0 ? 1 : 0.8)
      return {
        text,
        start,
        end,
        outline: shape,
        mended: hash ? 'no' : slips ? mend(shape, blurred) : shape,
      }
    })

  return (layout) => {
    const hits: Hit[] = []
    const tokens = layout.cells.map(keyed)
    const walk = (first: Cell, from: number, start: number): void => {
      let [last, at, seen] = [first, from, '']
      let node: Tree | undefined = root
      while (node.next.size > 0) {
        const token = tokens[last.index]?.[at++]
        if (!token) {
          const under =
            last.index > first.index + WRAP || last.text.endsWith(':')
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
