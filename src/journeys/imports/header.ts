import { nameColumns, recognise } from './columns.ts'
import { refusal } from './lines.ts'
import { rowAt } from './records.ts'

export interface Header {
  delimiter: string
  columns: string[]
  /** As they were written. */
  cells: string[]
  /** How many lines come before the first row. */
  end: number
}

export const HEADER_WITHIN = 50
const DELIMITERS = [',', ';', '\t', '|']
const MOST_COLUMNS = 500

/** Under any titles, the line with the most known names; or else the first of the fullest ones. */
export function findHeader(lines: string[]): Header {
  const declared = /^"?sep=(.)/i.exec(lines[0] ?? '')?.[1]
  let best: (Omit<Header, 'columns'> & { score: number }) | undefined
  for (let at = declared ? 1 : 0; at < Math.min(lines.length, HEADER_WITHIN); at++) {
    for (const delimiter of declared ? [declared] : DELIMITERS) {
      const { cells, taken } = rowAt(lines, at, { delimiter, width: MOST_COLUMNS })
      if (!cells) continue
      const words = cells.filter((cell) => /\p{L}/u.test(cell))
      const known = Object.keys(recognise(words.slice(0, MOST_COLUMNS))).length
      const score = (known > 1 ? known * 100_000 : 0) + words.length
      if (score > (best?.score ?? 0)) best = { delimiter, cells, end: at + taken, score }
    }
  }
  if (!best) throw refusal('no_rows')
  const cells = best.cells.slice(0, best.cells.findLastIndex(Boolean) + 1)
  if (cells.length > MOST_COLUMNS) throw refusal('too_many_columns')
  return { delimiter: best.delimiter, end: best.end, cells, columns: nameColumns(cells) }
}
