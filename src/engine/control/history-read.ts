import type { Encoded } from '../../core/codec.ts'
import type { Database } from '../../store/database.ts'
import { badCursor, PAGE_BYTES, type Page, type PageOptions, pageLimit } from '../../store/page.ts'
import type { EntryKind } from '../journal/entries.ts'
import type { Message } from '../journal/messages.ts'

export interface HistoryRow {
  at: number
  kind: Exclude<EntryKind, 'now' | 'random'> | 'run'
  step: string | null
  event: string
  value: Encoded | null
  detail: Message['detail']
}

type Row = HistoryRow & { source: number; seq: number; more: boolean }

const MESSAGES = 1
const JOURNAL = 2

// Messages and entries are each committed in the order of their numbers, and not always of their
// times. So each keeps its own order in the merge, and a cursor is a number in each: an event that
// commits late is still ahead of it.
const PAGE = `
  WITH events AS (
    SELECT created_at AS at, 0 AS source, 0 AS seq, 'run' AS kind, NULL AS step, 'started' AS event,
           NULL AS value, NULL::jsonb AS detail
    FROM certeza.runs WHERE id = $1 AND $2
    UNION ALL (
      SELECT at, ${MESSAGES}, seq, kind, CASE WHEN kind = 'signal' THEN name END,
             CASE WHEN kind = 'signal' THEN 'received' WHEN name = 'cancelled' THEN 'cancelling' ELSE name END,
             value, detail
      FROM certeza.messages WHERE run_id = $1 AND seq > $3 AND kind IN ('signal', 'run')
      ORDER BY seq LIMIT $5::int + 1)
    UNION ALL (
      SELECT at, ${JOURNAL}, seq, kind, step, event, value, detail
      FROM certeza.journal WHERE run_id = $1 AND seq > $4 AND event <> 'drawn'
      ORDER BY seq LIMIT $5::int + 1)
    UNION ALL
    SELECT ended_at, 3, 0, 'run', NULL, status, output, jsonb_build_object('error', error)
    FROM certeza.run_ends WHERE run_id = $1),
  timed AS (SELECT *, max(at) OVER (PARTITION BY source ORDER BY seq) AS reached FROM events),
  merged AS (
    SELECT *, row_number() OVER w AS n, count(*) OVER () AS total,
           sum(coalesce(octet_length(value), 0)) OVER w AS bytes
    FROM timed WINDOW w AS (ORDER BY source > 0, source = 3, reached, source, seq))
  SELECT certeza.ms(at) AS at, source, seq, kind, step, event, value, detail, n < total AS more
  FROM merged WHERE n <= $5 AND bytes <= ${PAGE_BYTES} ORDER BY n`

/** A run's start, what was done to it, its journal and its end, merged by time. */
export async function readHistoryRows(
  database: Database,
  id: string,
  { limit = 1000, cursor = null }: PageOptions,
): Promise<Page<HistoryRow>> {
  const [message, entry] = cursor === null ? [0, 0] : positionsIn(cursor)
  const values = [id, cursor === null, message, entry, pageLimit({ limit })]
  const rows = await database.read<Row>(PAGE, values)
  const last = (of: number): number | undefined => rows.findLast(({ source }) => source === of)?.seq
  const next = `${last(MESSAGES) ?? message}-${last(JOURNAL) ?? entry}`
  return { items: rows, next: rows.at(-1)?.more ? next : null }
}

function positionsIn(cursor: string): number[] {
  if (typeof cursor !== 'string' || !/^\d{1,9}-\d{1,9}$/.test(cursor)) throw badCursor(cursor)
  return cursor.split('-').map(Number)
}
