import { after, aligned, nearby, sizeOf, stacked } from '../layout/neighbours.ts'
import { type Cell, levelness } from '../layout/types.ts'
import type { Hit } from '../phrases.ts'
import { captionness } from './caption.ts'
import { isFigure } from './places.ts'
import type { Candidate, Sheet } from './sheet.ts'

/** Lines looked at, each way, for other labels of the same block. */
const BLOCK = 12

/** 1 for a label that plainly has its value beside it, -1 for one that has it under it. */
function voteOf(label: Cell, sheet: Sheet): number {
  const hasFigures = (cell: Cell | undefined): number =>
    Number(cell !== undefined && !sheet.labels.has(cell) && /\d/.test(cell.text))
  return hasFigures(after(sheet, label)[0]) - hasFigures(stacked(sheet, label, 1, 2))
}

/** Above 0 if the labels in its line and column have their values beside them, and under if not. */
function leanOf({ last }: Hit, sheet: Sheet): number {
  const size = sizeOf(sheet, last)
  return [...nearby(sheet, last, -1, size * BLOCK), ...nearby(sheet, last, 1, size * BLOCK)]
    .filter((cell) => sheet.labels.has(cell) && !/\d/.test(cell.text))
    .filter((cell) => aligned(cell, last, size) || levelness(cell, last) > 0.5)
    .slice(0, 8)
    .reduce((sum, cell) => sum + voteOf(cell, sheet), 0)
}

/** What is beside the label has figures of its own after it, or stands in a column of labels. */
function isOtherLabel({ last }: Hit, sheet: Sheet): boolean {
  const [cell, next] = after(sheet, last)
  if (!cell || !next || /\d/.test(cell.text) || !/\d/.test(next.text) || sheet.labels.has(next))
    return false
  const column = [stacked(sheet, cell, -1, 2), stacked(sheet, cell, 1, 2)]
  return (
    !/\p{L}:/u.test(next.text) &&
    column.some(
      (other) =>
        other &&
        !/\d/.test(other.text) &&
        (sheet.labels.has(other) ||
          captionness(other.text, sheet) > 0.5 ||
          next.left - cell.right < cell.left - last.right),
    )
  )
}

export function scaled(candidates: Candidate[], by: number): Candidate[] {
  return candidates.map((one) => ({ ...one, standing: one.standing * by }))
}

/** Where a label has something both beside it and under it, the way of its block tells which. */
export function weighed(
  hit: Hit,
  sheet: Sheet,
  beside: Candidate[],
  under: Candidate[],
): Candidate[] {
  const [right, lower] = [beside[0], under[0]]
  if (!right || !lower || Math.min(right.standing, lower.standing) < 0.6)
    return [...beside, ...under]
  const size = sizeOf(sheet, hit.last)
  const far = right.excerpt.area.left - hit.last.right > size * 14
  // In a list of pairs, what is under a label is the next label, with its own value in the same column.
  const next = stacked(sheet, hit.last, 1, 3)
  const paired = next && after(sheet, next).some((cell) => aligned(cell, right.excerpt.area, size))
  // A column of labels has no figures, and an address under a name has.
  const block = next && stacked(sheet, next, 1, 1)
  const listed = paired && !/\d/.test(`${next.text} ${block?.text}`)
  const figures = /\d/.test(right.excerpt.text)
  const headed = paired && !figures && [next, block].some((cell) => cell && isFigure(cell, sheet))
  const ofBlock = leanOf(hit, sheet) - (isOtherLabel(hit, sheet) ? 2 : 0)
  const alone = headed ? -1 : far ? (listed ? 0 : -1) : 1
  // An address under it, or a code just after it, says more than the labels around do.
  const plain = far ? headed : figures && !/\d/.test(lower.excerpt.text)
  const lean = plain ? alone : ofBlock || alone
  if (lean === 0) return [...beside, ...under]
  return lean > 0 ? [...beside, ...scaled(under, 0.75)] : [...scaled(beside, 0.75), ...under]
}
