import type { Raster } from '../image/raster.ts'
import { FAINT_INK } from './inspect.ts'

const TILE = 16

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
  const columns = Math.ceil(page.width / TILE)
  const [alongX, alongY] = [cos / scale, -sin / scale]
  for (let y = 0; y < height; y++) {
    const down = (y + 0.5 - height / 2) / scale
    const startX = (0.5 - width / 2) * alongX + down * sin + page.width / 2 - 0.5
    const startY = (0.5 - width / 2) * alongY + down * cos + page.height / 2 - 0.5
    for (let x = 0; x < width; x++) {
      const fromX = startX + x * alongX
      const fromY = startY + x * alongY
      const inside = fromX >= 0 && fromY >= 0 && fromX < page.width - 1 && fromY < page.height - 1
      if (inside && inked[((fromY / TILE) | 0) * columns + ((fromX / TILE) | 0)]) {
        data[y * width + x] = between(page, fromX, fromY)
      } else x += TILE / 2 - 1
    }
  }
  return { data, width, height, channels: 1 }
}

function between({ data, width }: Raster, x: number, y: number): number {
  const at = (y | 0) * width + (x | 0)
  const across = x - (x | 0)
  const above = (data[at] as number) * (1 - across) + (data[at + 1] as number) * across
  const below =
    (data[at + width] as number) * (1 - across) + (data[at + width + 1] as number) * across
  return above + (below - above) * (y - (y | 0)) + 0.5
}

/** With their neighbours, so that a stride of half a tile over the others skips no ink. */
function inkedTiles({ data, width, height }: Raster): Uint8Array {
  const [columns, rows] = [Math.ceil(width / TILE), Math.ceil(height / TILE)]
  const inked = new Uint8Array(columns * rows)
  for (let y = 0; y < height; y++) {
    // As on a chessboard, which no line slips through.
    for (let x = y & 1; x < width; x += 2) {
      if ((data[y * width + x] as number) >= FAINT_INK) continue
      const [column, row] = [(x / TILE) | 0, (y / TILE) | 0]
      for (let near = Math.max(0, row - 1); near <= Math.min(rows - 1, row + 1); near++) {
        const last = Math.min(columns - 1, column + 1)
        for (let at = Math.max(0, column - 1); at <= last; at++) inked[near * columns + at] = 1
      }
      x = (column + 1) * TILE - 2 + (y & 1)
    }
  }
  return inked
}
