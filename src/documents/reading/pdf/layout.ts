import type { Word } from '../../model/page.ts'
import type { Size } from '../image/raster.ts'
import { cleanText, type Edges, inReadingOrder, toBox } from '../words.ts'
import { apply, type Matrix, multiply, quarterOf } from './matrix.ts'
import { AVERAGE_EMS, type Run } from './runs.ts'

/** In ems. Fonts' own figures are often absent or wild. */
const [ASCENT, DESCENT] = [0.8, -0.2]

export interface Viewport extends Size {
  transform: number[]
}

interface Piece {
  text: string
  edges: Edges
  /** The ends of its baseline. */
  from: [number, number]
  to: [number, number]
  em: number
  spaced: boolean
}

/** The quarter turn clockwise after which most of the text reads from left to right. */
export function uprightAngle(runs: Run[], { transform }: Viewport): number {
  const letters = new Map([[0, 0]])
  for (const { text, matrix } of runs) {
    const angle = (360 - quarterOf(multiply(transform as Matrix, matrix))) % 360
    letters.set(angle, (letters.get(angle) ?? 0) + text.trim().length)
  }
  return [...letters].reduce((best, each) => (each[1] > best[1] ? each : best))[0]
}

export function layOut(runs: Run[], viewport: Viewport): Word[] {
  const pieces: Piece[] = []
  for (const piece of runs.flatMap((run) => split(run, viewport.transform as Matrix))) {
    const last = pieces.at(-1)
    if (last && continues(last, piece)) pieces[pieces.length - 1] = join(last, piece)
    else pieces.push(piece)
  }
  const words = pieces
    .map(({ text, edges }) => ({ text: cleanText(text), box: toBox(edges, viewport) }))
    .filter(({ text, box }) => text !== '' && box[2] > 0 && box[3] > 0)
    .map((word) => ({ ...word, confidence: 1 }))
  return inReadingOrder(words).filter((word, index, all) => !overprints(word, all[index - 1]))
}

/** pdf.js gives only a run's width. The letters' own are known, and the spaces take what is left. */
function split(run: Run, toView: Matrix): Piece[] {
  const matrix = multiply(toView, run.matrix)
  const parts = run.text.split(/\s/)
  const widths = parts.map((part) =>
    [...part].reduce((sum, letter) => sum + (run.widths?.get(letter) || AVERAGE_EMS), 0),
  )
  const letters = widths.reduce((sum, width) => sum + width, 0)
  const spaces = parts.length - 1
  const space = Math.min(Math.max((run.width - letters) / (spaces || 1), 0.15), 1)
  const scale = run.width / (letters + space * spaces)
  const pieces: Piece[] = []
  let at = 0
  for (const [index, text] of parts.entries()) {
    const width = (widths[index] ?? 0) * scale
    const start = run.rightToLeft ? run.width - at - width : at
    at += width + space * scale
    if (text === '') continue
    const corners = [start, start + width].flatMap((x) =>
      [ASCENT, DESCENT].map((y) => apply(matrix, x, y)),
    )
    const [xs, ys] = [corners.map(([x]) => x), corners.map(([, y]) => y)]
    pieces.push({
      text,
      edges: [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)],
      from: apply(matrix, start, 0),
      to: apply(matrix, start + width, 0),
      em: Math.hypot(matrix[2], matrix[3]),
      spaced: index > 0,
    })
  }
  return pieces
}

/** A word comes in pieces when its font changes, or its letters are placed one by one. */
const continues = (last: Piece, next: Piece): boolean =>
  !next.spaced && Math.hypot(next.from[0] - last.to[0], next.from[1] - last.to[1]) < last.em / 10

function join(last: Piece, next: Piece): Piece {
  const edges = last.edges.map((edge, side) =>
    (side < 2 ? Math.min : Math.max)(edge, next.edges[side] ?? edge),
  ) as Edges
  return { ...last, text: last.text + next.text, to: next.to, edges }
}

/** Some programs make bold by printing a word twice. */
const overprints = ({ text, box }: Word, last: Word | undefined): boolean =>
  last?.text === text &&
  Math.abs(box[0] - last.box[0]) < box[2] / 4 &&
  Math.abs(box[1] - last.box[1]) < box[3] / 4
