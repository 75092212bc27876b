import { isId } from '../core/ids.ts'
import { checkInteger, invalidOption } from '../core/options.ts'
import type { Database } from './database.ts'

export interface PageOptions {
  /** At most this many items. Default 100, at most 1000. A page of large values has fewer. */
  limit?: number
  /** The `next` of the page before. */
  cursor?: string | null
}

export interface Page<Item> {
  items: Item[]
  /** Pass it as `cursor` for the following page. Null on the last one. */
  next: string | null
}

export function pageLimit({ limit = 100 }: PageOptions): number {
  return checkInteger('limit', limit, 1, 1000)
}

/** `rows` were read with a limit of one more than `limit`, which shows whether more follow. */
export function toPage<Row>(rows: Row[], limit: number, cursorOf: (row: Row) => string): Page<Row> {
  const items = rows.slice(0, limit)
  const last = items.at(-1)
  return { items, next: rows.length > limit && last ? cursorOf(last) : null }
}

/** How much of users' values a page holds. One item always fits. */
export const PAGE_BYTES = 8_000_000

/** `limit`, or as many of the rows as fit a page. `sizes` selects their `bytes`, and `n` for their order. */
export async function fittingLimit(
  database: Database,
  limit: number,
  sizes: string,
  values: unknown[],
): Promise<number> {
  const [over] = await database.read<{ n: number }>(
    `SELECT n FROM (SELECT n, sum(bytes) OVER (ORDER BY n) AS reach FROM (${sizes}) sizes) running
     WHERE reach > ${PAGE_BYTES} ORDER BY n LIMIT 1`,
    values,
  )
  return over ? Math.min(limit, over.n - 1) : limit
}

export function badCursor(cursor: unknown): Error {
  return invalidOption('cursor', cursor, 'the `next` of an earlier page of the same list')
}

export function idCursor({ cursor }: PageOptions): string | undefined {
  if (cursor === undefined || cursor === null) return undefined
  if (!isId(cursor)) throw badCursor(cursor)
  return cursor
}

/** A WHERE clause built from the filters that were given. Values are always parameters. */
export class Conditions {
  readonly values: unknown[] = []
  readonly #clauses = ['true']

  /** Adds the clause, with `?` standing for the value, unless the value is undefined. */
  add(clause: string, value: unknown): this {
    if (value === undefined) return this
    this.values.push(value)
    return this.always(clause.replaceAll('?', () => `$${this.values.length}`))
  }

  always(clause: string): this {
    this.#clauses.push(`(${clause})`)
    return this
  }

  toString(): string {
    return this.#clauses.join(' AND ')
  }
}
