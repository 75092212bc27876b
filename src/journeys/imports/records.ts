import { CsvError, parse } from 'csv-parse/sync'

/** A row of the file. `cells` is null if it opens a quote that it does not close. */
export interface Row {
  line: number
  cells: string[] | null
}

/** The most lines that one quoted cell may run over. */
export const LONGEST_CELL_LINES = 100

// Spreadsheets keep leading zeros and plus signs as ="0042" or '+34.
const unwrap = (cell: string): string =>
  cell
    .trim()
    .replace(/^="(.*)"$/, '$1')
    .replace(/^'(?=[\d+])/, '')

/** Undefined while a quote is open, and null if it is closed in the middle of a cell. */
function cellsOf(text: string, delimiter: string, strict = false): string[] | null | undefined {
  if (!text.includes('"')) return text.split(delimiter).map(unwrap)
  const rows = parseRows(text, delimiter, strict)
  return rows && (rows[0] ?? [])
}

function parseRows(
  text: string,
  delimiter: string,
  strict: boolean,
): string[][] | null | undefined {
  try {
    const options = { delimiter, record_delimiter: '\n', ltrim: true, relax_column_count: true }
    const unformulaic = text.replace(/(?<=^|[,;\t|\n])=(?="[^"])/g, '')
    return parse(unformulaic, { ...options, relax_quotes: !strict }).map((cells) =>
      cells.map(unwrap),
    )
  } catch (error) {
    if (!(error instanceof CsvError)) throw error
    return error.code === 'CSV_QUOTE_NOT_CLOSED' ? undefined : null
  }
}

/** The cells of those lines whose quotes pair up. Making a parser costs far more than a line does. */
export function parseTogether(lines: string[], delimiter: string): Map<string, string[]> {
  const quoted = lines.filter((line) => line.includes('"') && line.split('"').length % 2 === 1)
  const rows = parseRows(quoted.join('\n'), delimiter, false)
  if (rows?.length !== quoted.length) return new Map()
  return new Map(rows.map((cells, at) => [quoted[at] as string, cells]))
}

/**
 * The cells of the row that begins at `lines[at]`, and how many lines it takes. A parser that is
 * given the whole file would make one cell of all the rows after a stray quote.
 */
export function rowAt(
  lines: string[],
  at: number,
  { delimiter, width }: { delimiter: string; width: number },
): { cells: Row['cells']; taken: number } {
  let text = lines[at] ?? ''
  const single = cellsOf(text, delimiter)
  if (single !== undefined) return { cells: single, taken: 1 }
  // A note may have commas, but not a row's worth of them around two dates.
  const isRow = (line: string): boolean =>
    line.split(delimiter).length >= width && (line.match(/\d+/g) ?? []).length >= 4
  for (let taken = 2; taken <= LONGEST_CELL_LINES && at + taken <= lines.length; taken++) {
    const line = lines[at + taken - 1] as string
    const mayClose = line.includes('"')
    if (!mayClose && isRow(line)) break
    text += `\n${line}`
    const cells = mayClose ? cellsOf(text, delimiter, true) : undefined
    if (cells === undefined) continue
    if (cells && !cells.some((cell) => cell.includes('\n') && isRow(cell))) return { cells, taken }
    break
  }
  return { cells: null, taken: 1 }
}
