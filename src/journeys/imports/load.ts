import { setImmediate as nextTurn } from 'node:timers/promises'
import type { StepContext } from '../../index.ts'
import type { Host } from '../../server/module.ts'
import type { Sql } from '../../store/database.ts'
import { stayKey } from '../events/guestbook.ts'
import { readProperties } from '../stays/places.ts'
import type { Stay } from '../stays/read.ts'
import { recordStays } from '../stays/record.ts'
import { lockTenant } from '../store/lock.ts'
import { inTransaction, type Recorder } from '../store/transaction.ts'
import type { Cause } from './causes.ts'
import { readPart } from './files.ts'
import { type Plan, rowReader } from './plan.ts'
import type { Settings } from './schemas.ts'

// The tenant's other events wait for one batch at most, and on the embedded database everyone does.
const BATCH_ROWS = 200

interface Job {
  id: string
  tenant: string
  settings: Settings
  plan: Plan
  /** When the file came, which is the latest that its rows can have been true. */
  at: number
}

interface Line {
  line: number
  read: Stay | Cause
}

/** Loads what is left of one part of the file, and says whether another follows. */
export async function loadPart(
  host: Host,
  { tenant, id, part }: { tenant: string; id: string; part: number },
  { abortSignal, heartbeat }: StepContext,
): Promise<boolean> {
  const [job] = await host.database.read<Job & { line: number }>(
    `SELECT id, tenant, settings, plan, line, certeza.ms(created_at)::float8 AS at FROM certeza.imports
     WHERE id = $1 AND tenant = $2 AND status = 'loading'`,
    [id, tenant],
  )
  if (!job) return false
  const read = rowReader(job.settings, job.plan, await readProperties(host.database, tenant))
  const all = await readPart(host.engine.tenant(tenant).blobs, id, part)
  const rows = all.filter(({ line }) => line > job.line)
  for (let from = 0; from < rows.length; from += BATCH_ROWS) {
    await nextTurn()
    abortSignal.throwIfAborted()
    const lines = rows
      .slice(from, from + BATCH_ROWS)
      .map((row) => ({ line: row.line, read: read(row) }))
    const goesOn = await inTransaction(host, tenant, (store) => loadBatch(store, job, lines))
    if (!goesOn) return false
    heartbeat(`Line ${lines.at(-1)?.line}`)
  }
  return part + 1 < job.plan.parts
}

/** The rows and the mark of how far it has come are one commit, so that none is loaded twice. */
async function loadBatch(store: Recorder, job: Job, batch: Line[]): Promise<boolean> {
  const { database } = store
  await lockTenant(database, job.tenant)
  const [mark] = await database.rows<{ line: number }>(
    `SELECT line FROM certeza.imports WHERE id = $1 AND status = 'loading' FOR UPDATE`,
    [job.id],
  )
  if (!mark) return false
  const lines = await withRepeats(
    database,
    job.id,
    batch.filter(({ line }) => line > mark.line),
  )
  const causes = lines.flatMap(({ read }) => ('code' in read ? [read] : []))
  const stays = lines.flatMap(({ line, read }) => {
    if ('code' in read) return []
    const enroll = job.plan.enrolls.includes(read.property.id)
    return [{ ...read, at: job.at, enroll, eventId: `import:${job.id}:${line}` }]
  })
  const results = await recordStays(store, job.tenant, stays)
  const count = (kind: string): number => results.filter(({ change }) => change === kind).length
  await database.rows(
    `WITH errors AS (
       INSERT INTO certeza.import_errors
       SELECT $1, e.* FROM jsonb_to_recordset($2::jsonb) e (line int, code text, field text, "firstLine" int))
     UPDATE certeza.imports SET line = greatest(line, $3), created = created + $4, updated = updated + $5,
       unchanged = unchanged + $6, failed = failed + $7, enrolled = enrolled + $8,
       properties = ARRAY(SELECT DISTINCT unnest(properties || $9::text[]) ORDER BY 1)
     WHERE id = $1`,
    [
      ...[job.id, JSON.stringify(causes), batch.at(-1)?.line],
      ...[count('created'), count('updated'), count('unchanged'), causes.length],
      results.reduce((sum, { enrolled }) => sum + enrolled, 0),
      [...new Set(stays.map(({ property }) => property.id))],
    ],
  )
  return true
}

/** Two rows for one reservation would undo each other at every import, and each time raise events. */
async function withRepeats(sql: Sql, id: string, lines: Line[]): Promise<Line[]> {
  const keyOf = ({ property, reservation }: Stay): string => stayKey(property.id, reservation.id)
  const keys = lines.flatMap(({ line, read }) =>
    'code' in read ? [] : [{ key: keyOf(read), line }],
  )
  const firsts = await sql.rows<{ key: string; line: number }>(
    `INSERT INTO certeza.import_keys AS k
     SELECT $1, key, min(line) FROM jsonb_to_recordset($2::jsonb) r (key text, line int) GROUP BY key
     ON CONFLICT (import, key) DO UPDATE SET line = k.line RETURNING key, line`,
    [id, JSON.stringify(keys)],
  )
  const firstLines = new Map(firsts.map(({ key, line }) => [key, line]))
  return lines.map(({ line, read }) => {
    const firstLine = 'code' in read ? line : (firstLines.get(keyOf(read)) ?? line)
    if (firstLine === line) return { line, read }
    return { line, read: { line, code: 'repeated_reservation', field: 'reservationId', firstLine } }
  })
}
