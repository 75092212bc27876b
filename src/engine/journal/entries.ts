import type { Encoded } from '../../core/codec.ts'
import type { StoredError } from '../../core/stored-error.ts'
import { routine } from '../../store/routine.ts'
import { DECLARE_OWNERS, type Owned, type Receipt, receipt } from '../queue/own.ts'

export type EntryKind =
  'step' | 'effect' | 'sleep' | 'signal' | 'task' | 'child' | 'start' | 'now' | 'random'

/** How a call on `ctx` came out. Replay hands these to the workflow in their recorded order. */
export interface Outcome {
  event: 'completed' | 'failed' | 'cancelled'
  value?: Encoded | null
  detail?: EntryDetail | null
}

/** Something that happened on the way to an outcome. */
export interface Note {
  event: 'began' | 'retrying' | 'deferred' | 'drawn'
  value?: Encoded | null
  detail?: EntryDetail | null
}

export interface EntryDetail {
  error?: StoredError
  attempt?: number
  /** The attempt met the engine's own storage away, and is made again under the same number. */
  outage?: true
  durationMs?: number
  /** A wait that ends this long after the entry's `at`, or at `until`. */
  delayMs?: number
  until?: number
  /** The message that it consumed. */
  message?: number
  signal?: string
  /** The child, detached run, effect or task that it is about. */
  id?: string
  /** The id that a start would have had, had no other run absorbed it. */
  proposed?: string
  inputHash?: string
  certainty?: 'not_started' | 'unknown' | 'confirmed'
  /** The call was made inside `ctx.cleanup`. */
  cleanup?: boolean
  /** Copied from the run that this one reruns. */
  reused?: boolean
}

export type NewEntry = (Outcome | Note) & { kind: EntryKind; step: string }
export type Entry = NewEntry & { seq: number; at: number }

export function isOutcome<Some extends NewEntry>(entry: Some): entry is Some & Outcome {
  return entry.event === 'completed' || entry.event === 'failed' || entry.event === 'cancelled'
}

/** Each kind has its own names, so a signal may share one with a step. */
export function entryKey({ kind, step }: Pick<Entry, 'kind' | 'step'>): string {
  return `${kind}:${step}`
}

/** When the wait that an entry began is over, if it has an end. */
export function endOfWait({ at, detail }: Pick<Entry, 'at' | 'detail'>): number | undefined {
  return detail?.until ?? (detail?.delayMs === undefined ? undefined : at + detail.delayMs)
}

export type Writes<Item = NewEntry> = Owned<{ tenant: string; items: Item[] }>

/** SQL: a row per item of each run in `p` that is still owned, as `run.key`, `run.value` and `item`. */
export const OWNED_ITEMS = `jsonb_each(p) run, jsonb_array_elements(run.value->'items') item
  WHERE NOT lost ? run.key`

/**
 * SQL: stores the items that `from` yields as entries. The owner numbers them, so repeats fall away.
 * Only a repeated flush conflicts, so the usual one is spared the second index probe of ON CONFLICT.
 */
export function insertEntries(from: string): string {
  const insert = `INSERT INTO certeza.journal (run_id, seq, tenant, kind, step, event, value, detail, at)
    SELECT run.key::uuid, (item->'seq')::int, run.value->>'tenant', item->>'kind', item->>'step',
           item->>'event', item->>'value', item->'detail', certeza.now()
    FROM ${from}`
  return `BEGIN ${insert}; EXCEPTION WHEN unique_violation THEN ${insert} ON CONFLICT DO NOTHING; END`
}

export const appendEntries = routine<Writes, Receipt>(
  'append_entries',
  `${DECLARE_OWNERS}
   BEGIN
     ${insertEntries(OWNED_ITEMS)};
     RETURN ${receipt()};
   END`,
)
