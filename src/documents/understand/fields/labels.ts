import { after } from '../layout/neighbours.ts'
import type { Cell, Layout } from '../layout/types.ts'
import type { Hit } from '../phrases.ts'

/** Of one label on one page. More would add only time. */
const REPEATS = 12
/** A figure, perhaps with its currency, or a divider. */
const AFTER_VALUE = /\d\S*(?: (?:[A-Z]{3}|\p{Sc})[,;]?)?(?: [/-])? $|[|·•] $/u

export interface Labels {
  byKey: Map<string, Hit[]>
  /** Where the first label at or after an offset starts, or else the cell's length. */
  next(cell: Cell, offset: number): number
  /** Whether the cell starts with a label. */
  has(cell: Cell): boolean
}

interface Piece {
  hit: Hit
  start: number
  end: number
}

function add<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  const list = lists.get(key)
  if (list) list.push(item)
  else lists.set(key, [item])
}

/** "Total" over "Tax" is not "Total tax" if each line has its own value. */
function isOneLabel({ first, last, start, end }: Hit, layout: Layout): boolean {
  if (first === last) return true
  if (start > 0) return false
  const [upper, lower] = [after(layout, first, 0.6)[0], after(layout, last, 0.6)[0]]
  if (!upper || !/\d/.test(upper.text)) return true
  return (
    !/\d/.test(last.text.slice(end, end + 40)) &&
    (!lower || lower === upper || /^\p{Ll}/u.test(last.text))
  )
}

/** Those that are a part of a longer one. */
function innerOf(hits: Hit[]): Set<Hit> {
  const pieces = new Map<Cell, Piece[]>()
  for (const hit of hits) {
    const wraps = hit.first !== hit.last
    add(pieces, hit.first, { hit, start: hit.start, end: wraps ? Infinity : hit.end })
    if (wraps) add(pieces, hit.last, { hit, start: -1, end: hit.end })
  }
  const inner = new Set<Hit>()
  for (const all of pieces.values()) {
    let widest: Piece | undefined
    all.sort((a, b) => a.start - b.start || b.hit.key.length - a.hit.key.length)
    for (const piece of all) {
      if (!widest || piece.end > widest.end) widest = piece
      else if (piece.hit.key.length < widest.hit.key.length) inner.add(piece.hit)
    }
  }
  return inner
}

export function labelsOf(found: Hit[], layout: Layout): Labels {
  const hits = found.filter((hit) => isOneLabel(hit, layout))
  const inner = innerOf(hits)
  const byKey = new Map<string, Hit[]>()
  const starts = new Map<Cell, number[]>()
  for (const hit of hits) {
    if (inner.has(hit)) continue
    add(byKey, hit.key, hit)
    if (!standsAlone(hit)) continue
    add(starts, hit.first, hit.start)
    if (hit.last !== hit.first) add(starts, hit.last, 0)
  }
  for (const [key, all] of byKey) {
    if (all.length <= REPEATS) continue
    // Those that open their cell first, and the lowest, where totals are.
    all.reverse().sort((a, b) => Math.sign(a.start) - Math.sign(b.start))
    byKey.set(key, all.slice(0, REPEATS))
  }
  return {
    byKey,
    next: (cell, offset) => firstFrom(starts.get(cell) ?? [], offset) ?? cell.text.length,
    has: (cell) => starts.get(cell)?.[0] === 0,
  }
}

/** It is not a word of a name, as in "Total Gas Ltd", or of another label, as in "Total IVA". */
function standsAlone({ first, last, start, end }: Hit): boolean {
  const rest = last.text.slice(end, end + 4)
  if (start === 0) return !/^ \p{L}|^[-/]?[\p{L}\d]/u.test(rest)
  const before = first.text.slice(Math.max(start - 40, 0), start)
  const afterValue = AFTER_VALUE.test(before) && !/^[-/]/.test(rest)
  return afterValue || (/^\.? ?:/.test(rest) && before.includes(':'))
}

function firstFrom(sorted: number[], least: number): number | undefined {
  let [low, high] = [0, sorted.length]
  while (low < high) {
    const middle = (low + high) >> 1
    if ((sorted[middle] ?? 0) < least) low = middle + 1
    else high = middle
  }
  return sorted[low]
}
