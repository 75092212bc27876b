import { plain } from '../terminal.ts'

type Cell = string | number | null | undefined

export type Column<Item> = readonly [heading: string, cell: (item: Item) => Cell]

/** As it is once it has been through JSON. */
export type Wire<Shape> = Shape extends Date
  ? string
  : Shape extends object
    ? { [Key in keyof Shape]: Wire<Shape[Key]> }
    : Shape

const WIDEST_CELL = 60
const LONGEST_VALUE = 400

/** Gives the lines for one page of items after another, with the headings above the first. */
export function table<Item>(columns: Column<Item>[]): (items: Item[]) => string[] {
  const widths: number[] = []
  return (items) => {
    if (items.length === 0) return []
    const rows = items.map((item) =>
      columns.map(([, cell]) => clip(plain(String(cell(item) ?? '-')), WIDEST_CELL)),
    )
    if (widths.length === 0) rows.unshift(columns.map(([heading]) => heading.toUpperCase()))
    for (const row of rows) {
      for (const [at, cell] of row.entries()) widths[at] = Math.max(widths[at] ?? 0, cell.length)
    }
    return rows.map((row) =>
      row
        .map((cell, at) => cell.padEnd(widths[at] ?? 0))
        .join('  ')
        .trimEnd(),
    )
  }
}

/** A label and its value on each line, leaving out those that have none. */
export function facts(entries: Record<string, Cell>): string[] {
  const given = Object.entries(entries).filter(([, cell]) => (cell ?? '') !== '')
  const width = Math.max(...given.map(([label]) => label.length))
  return given.map(([label, cell]) => `${label.padEnd(width)}  ${cell}`)
}

/** In UTC, to the second. */
export function time(iso: string | null | undefined): string | undefined {
  return iso?.replace(/\.\d+Z$/, 'Z')
}

export function value(json: unknown): string | undefined {
  return json === undefined || json === null ? undefined : clip(JSON.stringify(json), LONGEST_VALUE)
}

export function failure(
  error: { name: string; message: string } | null | undefined,
): string | undefined {
  return error ? `${error.name}: ${error.message}` : undefined
}

export function words(name: string): string {
  return name.replaceAll('_', ' ')
}

function clip(text: string, longest: number): string {
  return text.length > longest ? `${text.slice(0, longest - 1).toWellFormed()}…` : text
}
