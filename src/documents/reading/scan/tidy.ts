import type { Raster } from '../image/raster.ts'
import { eachStroke, findMarks, heightOf, type Mark, widthOf } from './marks.ts'

/**
 * Leaves a level page with only dark writing on white, in place. Tesseract skips much of what is
 * white on a dark band, and takes the rules of a table for letters. Gives the marks that are left.
 */
export function tidy(page: Raster, inkLevel: number, letterSize: number): Mark[] {
  let marks = findMarks(page, inkLevel)
  const bands = marks.flatMap((mark) => darkBands(mark, letterSize))
  for (const band of bands) invert(page, band)
  if (bands.length > 0) marks = findMarks(page, inkLevel)
  const ruled = marks.filter((mark) => isRuled(mark, letterSize))
  for (const mark of ruled) eraseRules(page, mark, letterSize)
  for (const mark of marks) {
    if (mark.area < (letterSize / 12) ** 2)
      eachStroke(mark, (y, from, to) => erase(page, y, from, to, 0))
  }
  return ruled.length > 0 ? findMarks(page, inkLevel) : marks
}

interface Row {
  y: number
  start: number
  end: number
  ink: number
  strokes: number
}

/** Stretches of rows that are mostly ink, solid above and below, with holes enough to be writing. */
function darkBands(mark: Mark, letterSize: number): Row[][] {
  if (widthOf(mark) < 3 * letterSize || heightOf(mark) < 1.2 * letterSize) return []
  const rows: Row[] = []
  eachStroke(mark, (y, start, end) => {
    rows[y - mark.top] ??= { y, start, end, ink: 0, strokes: 0 }
    const row = rows[y - mark.top] as Row
    row.end = end
    row.ink += end - start
    row.strokes++
  })
  const bands: Row[][] = [[]]
  for (const row of rows) {
    if (row.ink > 0.3 * (row.end - row.start) && row.ink > letterSize) bands.at(-1)?.push(row)
    else if (bands.at(-1)?.length) bands.push([])
  }
  return bands.filter((band) => {
    const width = band.reduce((widest, { start, end }) => Math.max(widest, end - start), 0)
    const solid = (part: Row[]): boolean => part.some(({ ink }) => ink > 0.9 * width)
    const third = Math.ceil(band.length / 3)
    return (
      band.length > 1.2 * letterSize &&
      band.reduce((sum, { ink }) => sum + ink, 0) > 0.6 * width * band.length &&
      band.some(({ strokes }) => strokes > 3) &&
      solid(band.slice(0, third)) &&
      solid(band.slice(-third))
    )
  })
}

function invert({ data, width }: Raster, band: Row[]): void {
  const levels = band.map(({ y, start, end }) => data[y * width + ((start + end) >> 1)] as number)
  const ground = levels.sort((one, other) => one - other)[levels.length >> 3] as number
  const gain = 280 / Math.max(255 - ground, 60)
  for (const [index, { y, start, end }] of band.entries()) {
    const inner = index > 1 && index < band.length - 2
    for (let x = Math.max(0, start - 2); x < Math.min(width, end + 2); x++) {
      const level = (255 - (data[y * width + x] as number)) * gain
      data[y * width + x] = inner && x > start + 1 && x < end - 2 ? Math.min(255, level) : 255
    }
  }
}

/** Far too long for a letter of its weight, even one of a title. */
function isRuled(mark: Mark, letterSize: number): boolean {
  const [width, height] = [widthOf(mark), heightOf(mark)]
  const weight = mark.area / (width + height)
  return Math.max(width, height) > 4 * letterSize && Math.max(width, height) > 14 * weight
}

/** Only the long straight parts go, so a letter that touches a rule stays. */
function eraseRules(page: Raster, mark: Mark, letterSize: number): void {
  const blur = Math.ceil(letterSize / 12)
  const tops = new Int32Array(widthOf(mark))
  const bottoms = new Int32Array(widthOf(mark)).fill(-1)
  const endColumn = (column: number): void => {
    const [top, bottom] = [tops[column] as number, bottoms[column] as number]
    if (bottom - top < 1.9 * letterSize) return
    for (let y = top; y < bottom; y++)
      erase(page, y, mark.left + column, mark.left + column + 1, blur)
  }
  eachStroke(mark, (y, start, end) => {
    if (end - start > 2.5 * letterSize) erase(page, y, start, end, blur)
    for (let column = start - mark.left; column < end - mark.left; column++) {
      if (bottoms[column] !== y) {
        endColumn(column)
        tops[column] = y
      }
      bottoms[column] = y + 1
    }
  })
  for (let column = 0; column < tops.length; column++) endColumn(column)
}

function erase(page: Raster, y: number, start: number, end: number, margin: number): void {
  const { data, width, height } = page
  const [from, to] = [Math.max(0, start - margin), Math.min(width, end + margin)]
  for (let row = Math.max(0, y - margin); row <= Math.min(height - 1, y + margin); row++) {
    for (let at = row * width + from; at < row * width + to; at++) data[at] = 255
  }
}
