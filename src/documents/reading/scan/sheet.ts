import type { Raster } from '../image/raster.ts'
import type { Edges } from '../words.ts'
import { type Area, heightOf, widthOf } from './marks.ts'
import { around, type Phrase } from './phrases.ts'

/** Tesseract's coordinates have 16 bits. */
const MOST_PIXELS = 32_000

interface Pasting {
  from: Area
  to: Area
  shrink: number
}

export interface Sheet {
  image: Raster
  /** Where on the page something on the sheet came from. */
  locate(edges: Edges): Edges
}

/**
 * A page's phrases set as plain lines of one size, black on white. None of Tesseract's own ways to
 * divide a page suits a form: some lose lone figures, and the rest mix up columns whose lines are
 * not level with each other. It also reads the sheet sooner, since most of the white is gone.
 */
export function compose(page: Raster, phrases: Phrase[], letterSize: number): Sheet {
  const margin = Math.ceil(letterSize)
  let pastings = arrange(phrases, margin)
  let { right, bottom } = around(pastings.map(({ to }) => to))
  if (Math.max(right, bottom) + margin > MOST_PIXELS) {
    ;[right, bottom] = [page.width, page.height]
    const whole = { left: 0, top: 0, right, bottom }
    pastings = [{ from: whole, to: whole, shrink: 1 }]
  }
  const [width, height] = [right + margin, bottom + margin]
  const image: Raster = {
    data: new Uint8Array(width * height).fill(255),
    width,
    height,
    channels: 1,
  }
  for (const pasting of pastings) paste(page, image, pasting)
  return { image, locate: (edges) => locate(pastings, edges) }
}

function arrange(phrases: Phrase[], margin: number): Pasting[] {
  const pastings: Pasting[] = []
  let y = margin
  for (const row of rowsOf(phrases)) {
    const smallest = Math.min(...row.map(({ letterSize }) => letterSize))
    const shrink = Math.max(1, Math.floor(smallest / margin + 0.25))
    const frames = row.map(({ frame }) => frame).sort((one, other) => one.left - other.left)
    const line = around(frames)
    let x = margin
    for (const from of frames) {
      const top = y + Math.floor((from.top - line.top) / shrink)
      const right = x + Math.floor(widthOf(from) / shrink)
      const to = { left: x, top, right, bottom: top + Math.floor(heightOf(from) / shrink) }
      pastings.push({ from, to, shrink })
      // Tesseract would take a smaller gap for the usual space, and then miss the real ones.
      x = right + 4 * margin
    }
    y += Math.ceil(heightOf(line) / shrink) + (margin >> 1)
  }
  return pastings
}

/** Those that are level and alike share a line, as a figure is read better in company. */
function rowsOf(phrases: Phrase[]): Phrase[][] {
  const middle = ({ top, bottom }: Area): number => (top + bottom) / 2
  const rows: Phrase[][] = []
  for (const phrase of phrases.toSorted((one, other) => middle(one) - middle(other))) {
    const row = rows.slice(-4).find(([first = phrase]) => {
      const [low, high] = [heightOf(first), heightOf(phrase)].sort((one, other) => one - other)
      return (
        (high as number) < 1.6 * (low as number) &&
        middle(phrase) - middle(first) < 0.3 * Math.min(low as number, 2 * phrase.letterSize)
      )
    })
    if (row) row.push(phrase)
    else rows.push([phrase])
  }
  return rows
}

function paste(page: Raster, sheet: Raster, { from, to, shrink }: Pasting): void {
  const tones = tonesOf(page, from)
  const [{ data, width }, target] = [page, sheet.data]
  // Two corners of each square of pixels stand for all of it.
  const last = (shrink - 1) * (width + 1)
  for (let y = to.top; y < to.bottom; y++) {
    let at = (from.top + (y - to.top) * shrink) * width + from.left
    const end = y * sheet.width + to.right
    for (let x = y * sheet.width + to.left; x < end; x++, at += shrink) {
      target[x] = tones[((data[at] as number) + (data[at + last] as number)) >> 1] as number
    }
  }
}

/** From each grey to what it becomes, so that this phrase's ink is black and its ground is white. */
function tonesOf({ data, width }: Raster, area: Area): Uint8ClampedArray {
  const counts = new Uint32Array(256)
  for (let y = area.top; y < area.bottom; y++) {
    for (let at = y * width + area.left; at < y * width + area.right; at++) {
      ;(counts[data[at] as number] as number)++
    }
  }
  const greyAt = (share: number): number => {
    let left = share * widthOf(area) * heightOf(area)
    return counts.findIndex((count) => {
      left -= count
      return left <= 0
    })
  }
  const ground = greyAt(0.5) > 128 ? greyAt(0.5) : 255
  const ink = Math.min(greyAt(0.01), ground - 80)
  return new Uint8ClampedArray(256).map((_, grey) => ((grey - ink) * 255) / (ground - ink))
}

function locate(pastings: Pasting[], [left, top, right, bottom]: Edges): Edges {
  const overlap = ({ to }: Pasting): number => {
    const across = Math.min(right, to.right) - Math.max(left, to.left)
    const down = Math.min(bottom, to.bottom) - Math.max(top, to.top)
    return across > 0 && down > 0 ? across * down : Math.min(across, 0) + Math.min(down, 0)
  }
  const { from, to, shrink } = pastings.reduce((best, each) =>
    overlap(each) > overlap(best) ? each : best,
  )
  const x = (at: number): number =>
    from.left + (Math.min(Math.max(at, to.left), to.right) - to.left) * shrink
  const y = (at: number): number =>
    from.top + (Math.min(Math.max(at, to.top), to.bottom) - to.top) * shrink
  return [x(left), y(top), x(right), y(bottom)]
}
