import type { Client } from '../../index.ts'
import type { Host } from '../../server/module.ts'
import type { Store } from '../../server/route.ts'
import {
  type Change,
  type DocumentRow,
  IN_FLIGHT,
  insertVersion,
  isInFlight,
  readVersion,
  type VersionRow,
} from '../store/documents.ts'
import { freshSection, readSectionRows, type SectionRow, saveSections } from '../store/sections.ts'
import { DOCUMENT, SECTION } from './jobs.ts'
import { settle } from './settle.ts'
import { unlessOver } from './tasks.ts'

// Each of these runs in a transaction that has locked the document's row.

type Reason = Pick<Change, 'cause' | 'by' | 'note'>
type Source = Pick<VersionRow, 'content' | 'names' | 'pipeline' | 'pipelineVersion'>

/** Adds a version with no sections. It withdraws the task about the version before. */
export async function addVersion(
  { database, client }: Store,
  document: DocumentRow,
  change: Change,
): Promise<number> {
  const last = await readVersion(database, document.id, document.version)
  const version = document.version + 1
  await insertVersion(database, document.id, {
    ...last,
    error: null,
    ...change,
    note: change.note ?? null,
    version,
  })
  if (document.reviewRun) await stopRun(client, document.reviewRun, change.by)
  return version
}

/** Adds a version that is read from the start. For a new document, its row must exist with version 0. */
export async function readAnew(
  store: Store,
  document: DocumentRow,
  change: Reason & Source,
): Promise<void> {
  const version = document.version + 1
  const { pipeline, pipelineVersion } = change
  const job = { document: document.id, version, pipeline, pipelineVersion }
  const run = await store.client.start(DOCUMENT, job)
  const fresh = { ...change, status: 'queued', runId: run.id, pages: null, pagesDone: 0 } as const
  if (version === 1) {
    const first = { ...fresh, version, error: null, note: change.note ?? null }
    return insertVersion(store.database, document.id, first)
  }
  await stopReading(store, document, change.by)
  await addVersion(store, document, fresh)
}

/**
 * Adds a version in which some sections differ. Those that are `again` are read again, alone, with
 * their `edits`, by the pipeline that the document is pinned to.
 */
export async function reviseSections(
  host: Host,
  store: Store,
  document: DocumentRow,
  reason: Reason,
  { changed = [], again = [] }: { changed?: SectionRow[]; again?: SectionRow[] },
): Promise<void> {
  const { database, client } = store
  const before = await readSectionRows(database, document.id, document.version)
  const version = await addVersion(store, document, { ...reason, status: 'processing' })
  const { pipeline, pipelineVersion } = await readVersion(database, document.id, version)
  const rows = new Map([...before, ...changed].map((row) => [row.number, row]))
  for (const row of again) {
    const job = { document: document.id, version, pipeline, pipelineVersion, section: row.number }
    const run = await client.start(SECTION, job)
    rows.set(row.number, { ...freshSection(row, version), runId: run.id })
  }
  await saveSections(database, document.id, version, [...rows.values()])
  await settle(host, store, document, version)
}

/** Cancels whatever is reading the newest version, and closes that version. */
export async function stopReading(
  { database, client }: Store,
  { id, status, version }: DocumentRow,
  by: string,
): Promise<void> {
  if (!isInFlight(status)) return
  const error = JSON.stringify({ code: 'cancelled', message: 'A newer version took its place.' })
  const stopped = await database.rows<{ runId: string | null }>(
    `WITH sections AS (
       UPDATE certeza.document_sections SET status = 'failed', error = $3::jsonb
       WHERE document = $1 AND version <= $2 AND status = 'processing' RETURNING run_id),
     versions AS (
       UPDATE certeza.document_versions SET status = 'failed', error = $3::jsonb
       WHERE document = $1 AND version <= $2 AND status IN ${IN_FLIGHT} RETURNING run_id)
     SELECT run_id AS "runId" FROM versions UNION SELECT run_id FROM sections`,
    [id, version, error],
  )
  for (const { runId } of stopped) if (runId) await stopRun(client, runId, by)
}

export async function authorOfRerun({ client }: Store, runId: string): Promise<string> {
  const { items } = await client.runs.history(runId)
  return items.find(({ event }) => event === 'rerun')?.by ?? 'rerun'
}

async function stopRun(client: Client, id: string, by: string): Promise<void> {
  await client.runs.cancel(id, { by, note: 'The document has a newer version' }).catch(unlessOver)
}
