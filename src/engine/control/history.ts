import { decode, type Encoded } from '../../core/codec.ts'
import { restoreError } from '../../core/stored-error.ts'
import type { Database } from '../../store/database.ts'
import { badCursor, type Page, type PageOptions, pageLimit, toPage } from '../../store/page.ts'
import { type EntryKind, endOfWait } from '../journal/entries.ts'
import type { Message } from '../journal/messages.ts'

export interface HistoryEvent {
  at: Date
  kind: Exclude<EntryKind, 'now' | 'random'> | 'run'
  /** Null for what happened to the run as a whole. */
  step: string | null
  /**
   * Of a step: `began`, `retrying`, `deferred`, `completed`, `failed` or `cancelled`. Of a signal, also
   * `received`. Of the run: `started`, `rerun`, `paused`, `resumed`, `interrupted`, `cancelling` and its ending.
   */
  event: string
  value?: unknown
  error?: Error
  attempt?: number
  durationMs?: number
  /** When the wait that it began is over. */
  until?: Date
  /** The effect, task, child or earlier run that it is about. */
  id?: string
  /** Taken over from the run that this one reruns. */
  reused?: boolean
  by?: string
  note?: string
}

interface Row {
  at: number
  source: number
  seq: number
  kind: HistoryEvent['kind']
  step: string | null
  event: string
  value: Encoded | null
  detail: Message['detail']
}

// The journal's own order is kept even where the database's clock has stepped back.
const EVENTS = `
  SELECT certeza.ms(created_at) AS at, 0 AS source, 0 AS seq, 'run' AS kind, NULL AS step, 'started' AS event,
         NULL AS value, NULL::jsonb AS detail
  FROM certeza.runs WHERE id = $1
  UNION ALL
  SELECT certeza.ms(at), 1, seq, kind, CASE WHEN kind = 'signal' THEN name END,
         CASE WHEN kind = 'signal' THEN 'received' WHEN name = 'cancelled' THEN 'cancelling' ELSE name END, value, detail
  FROM certeza.messages WHERE run_id = $1 AND kind IN ('signal', 'run')
  UNION ALL
  SELECT certeza.ms(max(at) OVER (ORDER BY seq)), 2, seq, kind, step, event, value, detail
  FROM certeza.journal WHERE run_id = $1 AND event <> 'drawn'
  UNION ALL
  SELECT certeza.ms(ended_at), 3, 0, 'run', NULL, status, output, jsonb_build_object('error', error)
  FROM certeza.run_ends WHERE run_id = $1`

export async function readHistory(
  database: Database,
  id: string,
  options: PageOptions,
): Promise<Page<HistoryEvent>> {
  const limit = pageLimit({ limit: 1000, ...options })
  const cursor = options.cursor ?? '0-0-0'
  if (!/^\d{1,15}-\d-\d{1,9}$/.test(cursor)) throw badCursor(cursor)
  const rows = await database.read<Row>(
    `SELECT * FROM (${EVENTS}) events WHERE (at, source, seq) > ($2, $3, $4) ORDER BY at, source, seq LIMIT ${limit + 1}`,
    [id, ...cursor.split('-')],
  )
  const { items, next } = toPage(rows, limit, ({ at, source, seq }) => `${at}-${source}-${seq}`)
  return { items: items.map(historyEvent), next }
}

function historyEvent(row: Row): HistoryEvent {
  const { at, kind, step, event, value } = row
  const { error, attempt, durationMs, id, reused, by, note, cause } = row.detail ?? {}
  const until = endOfWait(row)
  const optional = {
    value: decode(value),
    error: error ? restoreError(error) : undefined,
    until: until === undefined ? undefined : new Date(until),
    ...{ attempt, durationMs, id, reused, by, note: note ?? cause },
  }
  const given = Object.entries(optional).filter(([, field]) => field !== undefined)
  return { at: new Date(at), kind, step, event, ...Object.fromEntries(given) }
}
