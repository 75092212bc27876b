import {
  type Area,
  type Cell,
  heightOf,
  type Layout,
  levelness,
  middleOf,
  overlap,
} from './types.ts'

/** Cells looked at each way. No real line has more, and it keeps a hostile page cheap. */
const REACH = 60

/** The cells above (-1) or below (1) in turn, while their middles are within the distance. */
export function nearby(layout: Layout, cell: Cell, way: 1 | -1, distance: number): Cell[] {
  const found: Cell[] = []
  for (let step = 1; step <= REACH; step++) {
    const other = layout.cells[cell.index + step * way]
    if (!other || Math.abs(middleOf(other) - middleOf(cell)) > distance) break
    found.push(other)
  }
  return found
}

export function sizeOf(layout: Layout, cell: Area): number {
  return Math.max(layout.em, heightOf(cell))
}

/** The others on its line, from left to right. `level` is how much height they must share. */
export function rowOf(layout: Layout, cell: Cell, level = 0.4): Cell[] {
  const distance = sizeOf(layout, cell) * 1.5
  return [...nearby(layout, cell, -1, distance), ...nearby(layout, cell, 1, distance)]
    .filter((other) => levelness(cell, other) > level && overlap(cell, other) <= 0)
    .sort((a, b) => a.left - b.left)
}

/** Those that follow it on its line, the nearest first. */
export function after(layout: Layout, cell: Cell, level?: number): Cell[] {
  const row = rowOf(layout, cell, level)
  return cell.rightToLeft
    ? row.filter((other) => other.left < cell.left).reverse()
    : row.filter((other) => other.left > cell.left)
}

/** The nearest cell over (-1) or under (1) the area, no more than `lines` of text away. */
export function stacked(
  layout: Layout,
  cell: Cell,
  way: 1 | -1,
  lines: number,
  area: Area = cell,
): Cell | undefined {
  const size = sizeOf(layout, cell)
  const inColumn = nearby(layout, cell, way, size * (lines + 2.5)).filter(
    (other) =>
      overlap(area, other) > 0 && levelness(cell, other) < 0.4 && gap(cell, other) <= size * lines,
  )
  const [nearest] = inColumn
  if (!nearest) return undefined
  return inColumn
    .filter((other) => levelness(nearest, other) > 0.5)
    .reduce((best, other) => (overlap(area, other) > overlap(area, best) ? other : best))
}

/** The space between one's bottom and the other's top. */
export function gap(a: Area, b: Area): number {
  return Math.max(a.top, b.top) - Math.min(a.bottom, b.bottom)
}

/** By their left edges, their centres or their right edges. */
export function aligned(a: Area, b: Area, within: number): boolean {
  const left = a.left - b.left
  const right = a.right - b.right
  return Math.min(Math.abs(left), Math.abs(right), Math.abs(left + right) / 2) <= within
}

/** The line over (-1) or under (1) it, if it is as close as the lines of one text are. */
export function wrapped(layout: Layout, cell: Cell, way: 1 | -1): Cell | undefined {
  const other = stacked(layout, cell, way, 1)
  return other && aligned(cell, other, sizeOf(layout, cell)) ? other : undefined
}
