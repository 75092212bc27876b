import type { Raster } from '../image/raster.ts'

/** The bits that four pixels all have when each is 224 or lighter, which no ink is. */
const PALE = 0xe0e0e0e0 | 0

/** In pixels. `right` and `bottom` are just outside it. */
export interface Area {
  left: number
  top: number
  right: number
  bottom: number
}

/** Ink that touches: a letter, a speck, a table's grid. */
export interface Mark extends Area {
  area: number
  /** Its strokes from the top down, three numbers each: the row, the start and the end. */
  strokes: number[]
}

export const widthOf = ({ left, right }: Area): number => right - left
export const heightOf = ({ top, bottom }: Area): number => bottom - top
export const fillOf = (mark: Mark): number => mark.area / (widthOf(mark) * heightOf(mark))

export function eachStroke(
  { strokes }: Mark,
  visit: (y: number, start: number, end: number) => void,
): void {
  for (let at = 0; at < strokes.length; at += 3) {
    visit(strokes[at] as number, strokes[at + 1] as number, strokes[at + 2] as number)
  }
}

/** Ink is whatever is darker than `level` in a grey picture. */
export function findMarks(picture: Raster, level: number): Mark[] {
  const strokes = findStrokes(picture, level)
  const roots = connect(strokes)
  const marks: Mark[] = []
  const places = new Int32Array(roots.length)
  for (let index = 0; index < roots.length; index++) {
    const y = strokes[index * 3] as number
    const start = strokes[index * 3 + 1] as number
    const end = strokes[index * 3 + 2] as number
    // A stroke's root comes before it, so it has its place already.
    const root = roots[index] as number
    places[index] =
      root === index
        ? marks.push({ left: start, top: y, right: end, bottom: y, area: 0, strokes: [] }) - 1
        : (places[root] as number)
    const mark = marks[places[index] as number] as Mark
    mark.left = Math.min(mark.left, start)
    mark.right = Math.max(mark.right, end)
    mark.bottom = y + 1
    mark.area += end - start
    mark.strokes.push(y, start, end)
  }
  return marks
}

/** Where the first ink is from `from` on, or else `end`. Most of a page is passed by eights. */
export function nextInk(pixels: DataView, from: number, end: number, level: number): number {
  for (let at = from; at < end; at++) {
    while (
      at + 8 < end &&
      (pixels.getInt32(at, true) & pixels.getInt32(at + 4, true) & PALE) === PALE
    )
      at += 8
    if (pixels.getUint8(at) < level) return at
  }
  return end
}

export const pixelsOf = ({ data }: Raster): DataView =>
  new DataView(data.buffer, data.byteOffset, data.length)

function findStrokes(picture: Raster, level: number): number[] {
  const { data, width, height } = picture
  const pixels = pixelsOf(picture)
  const strokes: number[] = []
  for (let y = 0; y < height; y++) {
    const row = y * width
    const end = row + width
    for (
      let at = nextInk(pixels, row, end, level);
      at < end;
      at = nextInk(pixels, at, end, level)
    ) {
      const start = at
      while (at < end && (data[at] as number) < level) at++
      strokes.push(y, start - row, at - row)
    }
  }
  return strokes
}

/** For each stroke, an earlier one of the same mark, or itself if it is the first. */
function connect(strokes: number[]): Int32Array {
  const roots = new Int32Array(strokes.length / 3)
  const rootOf = (index: number): number => {
    let at = index
    while (roots[at] !== at) {
      roots[at] = roots[roots[at] as number] as number
      at = roots[at] as number
    }
    return at
  }
  const part = (index: number, which: 0 | 1 | 2): number => strokes[index * 3 + which] as number
  for (let index = 0, above = 0; index < roots.length; index++) {
    roots[index] = index
    const y = part(index, 0) - 1
    while (part(above, 0) < y || (part(above, 0) === y && part(above, 2) < part(index, 1))) above++
    for (let other = above; part(other, 0) === y && part(other, 1) <= part(index, 2); other++) {
      const [mine, theirs] = [rootOf(index), rootOf(other)]
      roots[Math.max(mine, theirs)] = Math.min(mine, theirs)
    }
  }
  return roots
}
