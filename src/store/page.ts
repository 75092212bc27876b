import { isId } from '../core/ids.ts'
import { checkInteger, invalidOption } from '../core/options.ts'

export interface PageOptions {
  /** At most this many items. Default 100, at most 1000. */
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
