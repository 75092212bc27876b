// Lists, newest first, whose cost follows the page and not the table. A table has one index for
// them: the columns that it is filtered by, then (created_at, id). The rows that agree on those
// columns are a stream, already in order, and a page is merged from the streams that are wanted.
// So every combination of filters is as cheap as the next, with no index of its own.
import { isId } from '../core/ids.ts'
import type { Database } from './database.ts'
import { badCursor, fittingLimit, type Page, type PageOptions, pageLimit, toPage } from './page.ts'
import type { Routine } from './routine.ts'

type Place = [createdAt: number, id: string]

/** What a listing routine is given, beside its own filters. */
interface Window {
  limit: number
  since: number
  before: Place
}

export type Listing<Filter> = Routine<Filter & Window, Place[]>

export interface Walk {
  /** Its rows are `q`. */
  table: string
  id: string
  /** SQL that fixes the index's first column, where that is not the tenant. */
  lead?: string
  /** Of the tenant in the index. POSIX sorts as C does, and keeps the planner from an index in C. */
  collation?: 'POSIX'
  /** The index's columns between the tenant and `created_at`. */
  columns: string[]
  /** SQL: whether the stream `s` is wanted. */
  wanted?: string
  /** SQL: what a row must meet that the index cannot tell. */
  check?: string
}

const FIRST_ID = '00000000-0000-0000-0000-000000000000'
const END_OF_TIME = Date.UTC(10_000, 0)
const LIMIT = `(p->'limit')::int`

/** SQL: whether `value` equals the routine's filter of this name, if that was given. */
export const matches = (filter: string, value: string): string =>
  `(p->>'${filter}' IS NULL OR ${value} = p->>'${filter}')`

const inWindow = (id: string): string => `q.created_at >= certeza.at((p->'since')::bigint)
  AND (q.created_at, q.${id}) < (certeza.at((p #> '{before,0}')::bigint), (p #>> '{before,1}')::uuid)`

const tenantOf = ({ collation }: Walk, row: string): string =>
  `${row}.tenant COLLATE "${collation ?? 'C'}"`

const keyOf = (walk: Walk, row: string): string =>
  [tenantOf(walk, row), ...walk.columns.map((column) => `${row}.${column}`)].join(', ')

/** SQL: the wanted streams as `s`, found with one seek each. */
function streams(walk: Walk): string {
  const { table, lead = 'true', wanted = 'true' } = walk
  const key = keyOf(walk, 'q')
  // The test for '' tells the planner what comparing rows does not: that the tenant is not null.
  const first = (from: string): string =>
    `SELECT ${key} FROM ${table} q WHERE ${lead} AND ${from} AND q.tenant <> '' ORDER BY ${key} LIMIT 1`
  return `(WITH RECURSIVE s AS (
      (${first(`${tenantOf(walk, 'q')} >= coalesce(p->>'tenant', '')`)})
      UNION ALL
      SELECT following.* FROM s, LATERAL (${first(`(${key}) > (${keyOf(walk, 's')})`)}) following
      WHERE ${matches('tenant', 's.tenant')})
    SELECT * FROM s WHERE ${matches('tenant', 's.tenant')} AND ${wanted}) s`
}

/** SQL: the newest rows of the stream `s`. A run with two doubts has two rows, hence DISTINCT. */
function top(walk: Walk, limit: string): string {
  const { table, id, lead = 'true', check = 'true' } = walk
  return `LATERAL (
    SELECT DISTINCT q.created_at, q.${id} AS id FROM ${table} q
    WHERE ${lead} AND (${keyOf(walk, 'q')}) = (${keyOf(walk, 's')}) AND ${inWindow(id)} AND ${check}
    ORDER BY 1 DESC, 2 DESC LIMIT ${limit})`
}

/** SQL: rows among which the page is. A stream whose newest row misses the page is not read. */
export const newest = (walk: Walk): string => `
  SELECT found.* FROM (
    SELECT s.* FROM ${streams(walk)}, ${top(walk, '1')} head
    ORDER BY head.created_at DESC, head.id DESC LIMIT ${LIMIT}) s, ${top(walk, LIMIT)} found`

/** SQL: how many rows the walk would have to check, counting no further than `most`. */
export const lengthOf = (walk: Walk, most: number): string => `(
  SELECT count(*) FROM (
    SELECT FROM ${streams(walk)}, ${top({ ...walk, check: 'true' }, String(most))} found LIMIT ${most}) counted)`

/** SQL: a listing routine's answer, from `rows` of (created_at, id). */
export const pageOf = (rows: string): string => `(
  SELECT coalesce(jsonb_agg(jsonb_build_array(certeza.ms(created_at), id) ORDER BY created_at DESC, id DESC), '[]')
  FROM (SELECT * FROM (${rows}) q WHERE ${inWindow('id')} ORDER BY created_at DESC, id DESC LIMIT ${LIMIT}) page)`

/** The ids of one page, of rows created from `since` and before `until`. `bytes` is SQL for the size of the row `asked.id`. */
export async function newestIds<Filter>(
  database: Database,
  listing: Listing<Filter>,
  bytes: string,
  filter: Filter,
  page: PageOptions,
  { since = 0, until = END_OF_TIME }: { since?: number; until?: number } = {},
): Promise<Page<string>> {
  const limit = pageLimit(page)
  const cursor = placeOf(page)
  const before: Place = cursor && cursor[0] < until ? cursor : [until, FIRST_ID]
  const places = await database.patiently(() =>
    database.call(listing, { ...filter, limit: limit + 1, since, before }),
  )
  const sizes = `SELECT n, ${bytes} AS bytes FROM unnest($1::uuid[]) WITH ORDINALITY asked (id, n)`
  const fitting = await fittingLimit(database, limit, sizes, [places.map(([, id]) => id)])
  const { items, next } = toPage(places, fitting, (place) => place.join('_'))
  return { items: items.map(([, id]) => id), next }
}

function placeOf({ cursor }: PageOptions): Place | undefined {
  if (cursor === undefined || cursor === null) return undefined
  const [, createdAt, id] = /^(\d{1,15})_(.{36})$/.exec(String(cursor)) ?? []
  if (!isId(id)) throw badCursor(cursor)
  return [Number(createdAt), id]
}
