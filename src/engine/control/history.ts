import { decode } from '../../core/codec.ts'
import { restoreError } from '../../core/stored-error.ts'
import type { Database } from '../../store/database.ts'
import type { Page, PageOptions } from '../../store/page.ts'
import { endOfWait } from '../journal/entries.ts'
import { type HistoryRow, readHistoryRows } from './history-read.ts'

export interface HistoryEvent {
  at: Date
  kind: HistoryRow['kind']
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

export async function readHistory(
  database: Database,
  id: string,
  options: PageOptions,
): Promise<Page<HistoryEvent>> {
  const { items, next } = await readHistoryRows(database, id, options)
  return { items: items.map(historyEvent), next }
}

function historyEvent(row: HistoryRow): HistoryEvent {
  const { at, kind, step, event, value } = row
  const { error, attempt, durationMs, id, reused, by, note, cause } = row.detail ?? {}
  const until = endOfWait(row)
  const optional = {
    value: decode(value),
    error: error ? restoreError(error) : undefined,
    until: until === undefined ? undefined : new Date(until),
    note: note ?? (cause === 'Requested' ? undefined : cause),
    ...{ attempt, durationMs, id, reused, by },
  }
  const given = Object.entries(optional).filter(([, field]) => field !== undefined)
  return { at: new Date(at), kind, step, event, ...Object.fromEntries(given) }
}
