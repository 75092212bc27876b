import type { Cell } from '../layout/types.ts'
import type { Hit } from '../phrases.ts'

/** Of one label on one page. More would add only time. */
const REPEATS = 12

export interface Labels {
  byKey: Map<string, Hit[]>
  /** Where the first label at or after an offset starts, or else the cell's length. */
  next: (cell: Cell, offset: number) => number
}

interface Piece {
  hit: Hit
  start: number
  end: number
}

/** A page's labels, without those that are a part of a longer one. */
export function labelsOf(hits: Hit[]): Labels {
  const pieces = new Map<Cell, Piece[]>()
  const add = (cell: Cell, piece: Piece): void => {
    if (!pieces.get(cell)?.push(piece)) pieces.set(cell, [piece])
  }
  for (const hit of hits) {
    const wraps = hit.first !== hit.last
    add(hit.first, { hit, start: hit.start, end: wraps ? Infinity : hit.end })
    if (wraps) add(hit.last, { hit, start: -1, end: hit.end })
  }
  const inner = new Set<Hit>()
  for (const all of pieces.values()) {
    let widest: Piece | undefined
    for (const piece of all.sort(
      (a, b) => a.start - b.start || b.end - a.end || b.hit.key.length - a.hit.key.length,
    )) {
      if (!widest || piece.end > widest.end) widest = piece
      else if (piece.hit.key.length < widest.hit.key.length) inner.add(piece.hit)
    }
  }
  const byKey = new Map<string, Hit[]>()
  const starts = new Map<Cell, number[]>()
  for (const hit of hits) {
    if (inner.has(hit)) continue
    if (!byKey.get(hit.key)?.push(hit)) byKey.set(hit.key, [hit])
    if (isCaption(hit) && !starts.get(hit.first)?.push(hit.start))
      starts.set(hit.first, [hit.start])
  }
  for (const [key, all] of byKey) {
    // Those that open their cell first, and the lowest, where totals are.
    const kept =
      all.length > REPEATS
        ? all.toReversed().sort((a, b) => Math.sign(a.start) - Math.sign(b.start))
        : all
    byKey.set(key, kept.slice(0, REPEATS))
  }
  return {
    byKey,
    next: (cell, offset) => firstFrom(starts.get(cell) ?? [], offset) ?? cell.text.length,
  }
}

/** It is not a word of a name, as in "Total Gas Ltd", or of another label, as in "Total IVA". */
function isCaption({ first, last, start, end }: Hit): boolean {
  const rest = last.text.slice(end, end + 4)
  if (start === 0) return !/^ \p{L}|^[-/]?[\p{L}\d]/u.test(rest)
  const before = first.text.slice(Math.max(start - 40, 0), start)
  return (
    (/\d\S* $|[|·•] $/.test(before) && !/^[-/]/.test(rest)) ||
    (/^\.? ?:/.test(rest) && before.includes(':'))
  )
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
