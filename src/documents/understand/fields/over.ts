import { gap, rowOf, sizeOf, stacked, wrapped } from '../layout/neighbours.ts'
import type { Cell } from '../layout/types.ts'
import type { Hit } from '../phrases.ts'
import { isClaimed, isFigure, isLabel, type Under } from './places.ts'
import type { Sheet } from './sheet.ts'

/**
 * A label may be a caption, close under its value and far from anything else. Only a row of
 * captions shows that for a value which need not be a `figure`.
 */
export function over({ first, last, start }: Hit, sheet: Sheet, figure = true): Under | undefined {
  const cell = start === 0 && !last.text.includes(':') ? wrapped(sheet, first, -1) : undefined
  if (!cell || isLabel(cell, sheet) || isClaimed(cell, sheet)) return undefined
  const row = rowOf(sheet, last)
  if (row.some((other) => isFigure(other, sheet))) return undefined
  const inRow = row.some((other) => {
    const value = isLabel(other, sheet) && wrapped(sheet, other, -1)
    return value && isFigure(value, sheet)
  })
  const close = (one: Cell, way: 1 | -1): Cell | undefined => {
    const other = stacked(sheet, one, way, 3)
    const near = gap(first, cell) * 2 + sizeOf(sheet, first) / 2
    return other && gap(one, other) < near ? other : undefined
  }
  const [higher, lower] = [close(cell, -1), close(last, 1)]
  const clear = inRow
    ? !(higher && isLabel(higher, sheet))
    : !higher && figure && isFigure(cell, sheet)
  return clear && !lower ? { cell, fit: 0.88 } : undefined
}
