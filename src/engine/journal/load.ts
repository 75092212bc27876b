import type { Encoded } from '../../core/codec.ts'
import type { Database, Sql } from '../../store/database.ts'
import { routine } from '../../store/routine.ts'
import { REFUSE_STANDBY } from '../../store/standby.ts'
import type { Entry } from './entries.ts'
import type { Message } from './messages.ts'

export interface Reading {
  id: string
  /** Only entries and messages after these numbers. */
  afterEntry: number
  afterMessage: number
}

export interface RunRecord {
  /** Null if the run has ended. */
  revision: number | null
  entries: Entry[]
  messages: Message[]
  /** There was too much for one answer: read on from the last of each. */
  more: boolean
}

const PAGE_ROWS = 5000
const PAGE_BYTES = 8_000_000

// Values are measured without being read, so a page of large ones stops at its byte budget.
const page = (table: string, after: string, fields: string): string => `
  SELECT coalesce(jsonb_agg(jsonb_build_object(
           'seq', seq, 'kind', kind, 'value', value, 'detail', detail, 'at', certeza.ms(at), ${fields})
           ORDER BY seq) FILTER (WHERE bytes <= budget OR n = 1), '[]') AS items,
         count(*) = ${PAGE_ROWS} OR coalesce(max(bytes) > budget, false) AS more
  FROM (SELECT *, row_number() OVER w AS n, sum(coalesce(octet_length(value), 0)) OVER w AS bytes
        FROM certeza.${table} WHERE run_id = reading.id AND seq > reading."${after}"
        WINDOW w AS (ORDER BY seq) ORDER BY seq LIMIT ${PAGE_ROWS}) part`

/**
 * Reads what runs have recorded. It must be a later statement than the claim: one that waited for
 * a lock does not see what was committed meanwhile.
 */
export const loadRuns = routine<Reading[], RunRecord[]>(
  'load_runs',
  `DECLARE budget int := ${PAGE_BYTES} / jsonb_array_length(p);
   BEGIN
     ${REFUSE_STANDBY};
     RETURN (
       SELECT jsonb_agg(jsonb_build_object(
         'revision', (SELECT revision FROM certeza.queue WHERE id = reading.id),
         'entries', entries.items, 'messages', messages.items, 'more', entries.more OR messages.more))
       FROM jsonb_to_recordset(p) reading (id uuid, "afterEntry" int, "afterMessage" int),
         LATERAL (${page('journal', 'afterEntry', `'step', step, 'event', event`)}) entries,
         LATERAL (${page('messages', 'afterMessage', `'name', name`)}) messages);
   END`,
)

/** Follows `more` to the end. */
export async function readWhole(
  read: (reading: Reading) => Promise<RunRecord>,
  from: Reading,
): Promise<RunRecord> {
  const whole = await read(from)
  while (whole.more) {
    const part = await read({
      id: from.id,
      afterEntry: whole.entries.at(-1)?.seq ?? from.afterEntry,
      afterMessage: whole.messages.at(-1)?.seq ?? from.afterMessage,
    })
    whole.entries.push(...part.entries)
    whole.messages.push(...part.messages)
    whole.revision = part.revision
    whole.more = part.more
  }
  return whole
}

export function readRun(sql: Sql, id: string): Promise<RunRecord> {
  const read = async (reading: Reading): Promise<RunRecord> =>
    (await sql.call(loadRuns, [reading]))[0] as RunRecord
  return readWhole(read, { id, afterEntry: 0, afterMessage: 0 })
}

export async function readInput(database: Database, id: string): Promise<Encoded | undefined> {
  const [run] = await database.persist(() =>
    database.rows<{ input: Encoded }>('SELECT input FROM certeza.runs WHERE id = $1', [id]),
  )
  return run?.input
}
