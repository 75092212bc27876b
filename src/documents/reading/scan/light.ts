import { longerSide, type Raster } from '../image/raster.ts'

/** Along the longer side. */
const CELLS = 48
const SAMPLES = 8
/** In cells. Anything dark that is narrower than twice this is print, not shadow. */
const REACH = 4
const WHITE_PAPER = 235

interface Grid {
  columns: number
  rows: number
  levels: Float32Array
}

/** Makes the paper of a grey picture white all over, in place, whatever its colour and lighting. */
export function evenLight(picture: Raster): void {
  let cells = sample(picture)
  if (isNegative(cells.samples)) {
    const { data } = picture
    for (let at = 0; at < data.length; at++) data[at] = 255 - (data[at] as number)
    cells = sample(picture)
  }
  const levels = Float32Array.from(cells.samples, (cell) => cell[cell.length - 12] as number)
  const widened = spread({ ...cells, levels }, Math.max)
  const nearby = spread(widened, Math.max).levels
  // No shadow is that deep: it is a heading that runs off the page, or the desk.
  const paper = spread(widened, Math.min).levels.map((level, cell) =>
    level < 0.45 * (nearby[cell] as number) ? (nearby[cell] as number) : level,
  )
  if (paper.every((level) => level >= WHITE_PAPER)) return
  // Brightening the rest of the desk would turn its grain into ink.
  const floor = Math.max(24, 0.35 * Math.max(...paper))
  brighten(picture, { ...cells, levels: paper.map((level) => 262 / Math.max(level, floor)) })
}

/** Some pixels of each cell, darkest first. */
function sample(picture: Raster): Omit<Grid, 'levels'> & { samples: Uint8Array[] } {
  const { data, width, height } = picture
  const cell = longerSide(picture) / CELLS
  const [columns, rows] = [Math.ceil(width / cell), Math.ceil(height / cell)]
  const samples = Array.from({ length: columns * rows }, (_, index) => {
    const values = new Uint8Array(SAMPLES * SAMPLES)
    for (let at = 0; at < values.length; at++) {
      const x = ((index % columns) + (at % SAMPLES) / SAMPLES) / columns
      const y = (Math.floor(index / columns) + at / values.length) / rows
      values[at] = data[Math.floor(y * height) * width + Math.floor(x * width)] as number
    }
    return values.sort()
  })
  return { columns, rows, samples }
}

/** Light writing on a dark ground, as on a screen in dark mode: some bright marks, but no paper. */
function isNegative(samples: Uint8Array[]): boolean {
  const middle = (cell: Uint8Array): number => cell[cell.length / 2] as number
  const paper = samples.filter((cell) => middle(cell) > 110).length
  const marked = samples.filter((cell) => (cell.at(-1) as number) > middle(cell) + 100).length
  return paper < samples.length / 20 && marked > 2 * paper
}

function spread(grid: Grid, pick: (one: number, other: number) => number): Grid {
  const { columns, rows } = grid
  const along = (levels: Float32Array, step: number, length: number): Float32Array =>
    levels.map((level, index) => {
      const place = Math.floor(index / step) % length
      const last = Math.min(REACH, length - 1 - place)
      let picked = level
      for (let by = -Math.min(REACH, place); by <= last; by++) {
        picked = pick(picked, levels[index + by * step] as number)
      }
      return picked
    })
  return { columns, rows, levels: along(along(grid.levels, 1, columns), columns, rows) }
}

function brighten({ data, width, height }: Raster, { columns, rows, levels }: Grid): void {
  const cell = width / columns
  for (let y = 0; y < height; y++) {
    const row = Math.min(Math.max(((y + 0.5) * rows) / height - 0.5, 0), rows - 1)
    const gainAt = (column: number): number => {
      const inside = Math.min(Math.max(column, 0), columns - 1)
      const above = levels[Math.floor(row) * columns + inside] as number
      return above + ((levels[Math.ceil(row) * columns + inside] as number) - above) * (row % 1)
    }
    // From the middle of each cell to the middle of the next.
    for (let column = -1, at = y * width; column < columns; column++) {
      const end = y * width + Math.min(width, Math.round((column + 1.5) * cell))
      // In whole numbers, which is several times faster.
      let gain = (gainAt(column) * 2 ** 16) | 0
      const slope = ((gainAt(column + 1) * 2 ** 16 - gain) / cell) | 0
      for (; at < end; at++, gain += slope) {
        const grey = Math.imul(data[at] as number, gain) >> 16
        // At most 255, without a branch, which the paper's grain would keep mispredicting.
        data[at] = grey | ((255 - grey) >> 31)
      }
    }
  }
}
