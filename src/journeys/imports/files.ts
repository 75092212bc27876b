import { setImmediate as nextTurn } from 'node:timers/promises'
import type { Blobs } from '../../store/blobs/blobs.ts'
import { readDate } from '../stays/dates.ts'
import { findHeader, HEADER_WITHIN, type Header } from './header.ts'
import { refusal } from './lines.ts'
import { LONGEST_CELL_LINES, parseTogether, type Row, rowAt } from './records.ts'
import { type Survey, Surveyor } from './survey.ts'

const PART_ROWS = 2000
const PART_CHARACTERS = 1_000_000
const PARSED_TOGETHER = 200
const TURN_MS = 10
const TOTALS = /^(gran |grand |sub-?)?(total|totals|totales|suma|sum)\b/i

const folderOf = (id: string): string => `imports/${id}/`

async function readJson<Value>(blobs: Blobs, key: string): Promise<Value> {
  return JSON.parse((await blobs.get(key)).toString())
}

export const readSurvey = (blobs: Blobs, id: string): Promise<Survey> =>
  readJson(blobs, `${folderOf(id)}survey`)

export const readPart = (blobs: Blobs, id: string, part: number): Promise<Row[]> =>
  readJson(blobs, `${folderOf(id)}${part}`)

export async function deleteFile(blobs: Blobs, id: string): Promise<void> {
  for (;;) {
    const { items } = await blobs.list({ prefix: folderOf(id) })
    if (items.length === 0) return
    for (const { key } of items) await blobs.delete(key)
  }
}

/** Reads the file once, and keeps its rows in parts, so that a load can go on from any of them. */
export async function storeFile(
  blobs: Blobs,
  id: string,
  blocks: AsyncIterable<string[]>,
): Promise<Survey> {
  let surveyor: Surveyor | undefined
  let part: string[] = []
  let size = 0
  async function flush({ survey }: Surveyor): Promise<void> {
    await blobs.put(`[${part.join()}]`, { key: `${folderOf(id)}${survey.parts++}` })
    part = []
    size = 0
  }
  for await (const [row, { columns }] of rowsOf(blocks)) {
    surveyor ??= new Surveyor(columns)
    surveyor.note(row)
    const json = JSON.stringify(row)
    part.push(json)
    size += json.length
    if (part.length >= PART_ROWS || size >= PART_CHARACTERS) await flush(surveyor)
  }
  if (!surveyor) throw refusal('no_rows')
  if (part.length > 0) await flush(surveyor)
  await blobs.put(JSON.stringify(surveyor.survey), { key: `${folderOf(id)}survey` })
  return surveyor.survey
}

async function* rowsOf(blocks: AsyncIterable<string[]>): AsyncGenerator<[Row, Header]> {
  let header: Header | undefined
  let lines: string[] = []
  let before = 0
  /** Leaves `spare` lines, into which a quoted cell may run. */
  async function* drain(spare: number): AsyncGenerator<[Row, Header]> {
    let at = 0
    if (!header) {
      header = findHeader(lines)
      at = header.end
    }
    const layout = { delimiter: header.delimiter, width: header.columns.length }
    let turnEnds = performance.now() + TURN_MS
    let ahead = { until: 0, rows: new Map<string, string[]>() }
    while (at < lines.length - spare) {
      if (at >= ahead.until) {
        const until = at + PARSED_TOGETHER
        ahead = { until, rows: parseTogether(lines.slice(at, until), layout.delimiter) }
      }
      const parsed = ahead.rows.get(lines[at] as string)
      const { cells, taken } = parsed ? { cells: parsed, taken: 1 } : rowAt(lines, at, layout)
      if (!cells || !isDecoration(cells, header)) yield [{ line: before + at + 1, cells }, header]
      at += taken
      if (performance.now() < turnEnds) continue
      await nextTurn()
      turnEnds = performance.now() + TURN_MS
    }
    before += at
    lines = lines.slice(at)
  }
  for await (const block of blocks) {
    lines = lines.concat(block)
    if (lines.length > HEADER_WITHIN + LONGEST_CELL_LINES) yield* drain(LONGEST_CELL_LINES)
  }
  yield* drain(0)
}

/** An empty row, the header again at the top of a page, or a row of totals. */
function isDecoration(cells: string[], header: Header): boolean {
  const filled = cells.filter((cell) => /[^-=_*`\s]/.test(cell))
  if (filled.length === 0 || header.cells.every((name, at) => name === cells[at])) return true
  if (!filled.some((cell) => TOTALS.test(cell))) return false
  return filled.filter((cell) => readDate(cell).dmy ?? readDate(cell).mdy).length < 2
}
