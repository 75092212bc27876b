import type { Raster } from '../image/raster.ts'
import { FAINT_INK } from './inspect.ts'
import { nextInk, pixelsOf } from './marks.ts'

const TILE = 8
const ONE = 2 ** 16

/**
 * What `turn` gives for a grey page on white paper, enlarged by `scale`. It is several times faster,
 * because it leaves out the tiles that have no ink.
 */
export function level(page: Raster, angle: number, scale: number): Raster {
  if (angle === 0 && scale === 1) return { ...page, data: page.data.slice() }
  const [sin, cos] = [Math.sin((angle * Math.PI) / 180), Math.cos((angle * Math.PI) / 180)]
  const width = Math.round(scale * (page.width * Math.abs(cos) + page.height * Math.abs(sin)))
  const height = Math.round(scale * (page.width * Math.abs(sin) + page.height * Math.abs(cos)))
  const data = new Uint8Array(width * height).fill(255)
  const inked = inkedTiles(page)
  const { data: source, width: stride, height: rows } = page
  const columns = Math.ceil(stride / TILE)
  // Places on the page are whole numbers of 65,536ths of a pixel, which is faster.
  const [stepX, stepY] = [Math.round((cos / scale) * ONE), Math.round((-sin / scale) * ONE)]
  const [endX, endY] = [(stride - 1) * ONE, (rows - 1) * ONE]
  for (let y = 0; y < height; y++) {
    const [across, down] = [(0.5 - width / 2) / scale, (y + 0.5 - height / 2) / scale]
    const startX = Math.round((across * cos + down * sin + stride / 2 - 0.5) * ONE) | 0
    const startY = Math.round((down * cos - across * sin + rows / 2 - 0.5) * ONE) | 0
    for (let x = 0; x < width; x++) {
      const fromX = (startX + Math.imul(x, stepX)) | 0
      const fromY = (startY + Math.imul(x, stepY)) | 0
      if (fromX < 0 || fromY < 0 || fromX >= endX || fromY >= endY) continue
      if (!inked[(((fromY >> 16) / TILE) | 0) * columns + (((fromX >> 16) / TILE) | 0)]) {
        x += TILE - 2
        continue
      }
      const at = (fromY >> 16) * stride + (fromX >> 16)
      const above = blend(source[at] as number, source[at + 1] as number, fromX)
      const below = blend(source[at + stride] as number, source[at + stride + 1] as number, fromX)
      data[y * width + x] = blend(above, below, fromY)
    }
  }
  return { data, width, height, channels: 1 }
}

const blend = (one: number, other: number, place: number): number =>
  one + ((Math.imul(other - one, place & (ONE - 1)) + ONE / 2) >> 16)

/** With their neighbours, so that a stride of a tile over the others skips no ink. */
function inkedTiles(page: Raster): Uint8Array {
  const { width, height } = page
  const pixels = pixelsOf(page)
  const [columns, rows] = [Math.ceil(width / TILE), Math.ceil(height / TILE)]
  const inked = new Uint8Array(columns * rows)
  for (let y = 0; y < height; y++) {
    const end = (y + 1) * width
    for (let x = 0; x < width; ) {
      x = nextInk(pixels, y * width + x, end, FAINT_INK) - y * width
      if (x === width) break
      const column = (x / TILE) | 0
      const row = (y / TILE) | 0
      for (let near = Math.max(0, row - 1); near <= Math.min(rows - 1, row + 1); near++) {
        const last = Math.min(columns - 1, column + 1)
        for (let at = Math.max(0, column - 1); at <= last; at++) inked[near * columns + at] = 1
      }
      x = (column + 1) * TILE
    }
  }
  return inked
}
