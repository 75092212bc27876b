import { PermanentError } from '../../index.ts'
import type { Host } from '../../server/module.ts'
import type { Store } from '../../server/route.ts'
import type { Sql } from '../../store/database.ts'
import type { Failure } from '../schemas/documents.ts'
import {
  type DocumentRow,
  IN_FLIGHT,
  isGone,
  isInFlight,
  readDocument,
  readVersion,
} from '../store/documents.ts'
import { freshSection, readSectionRows, type SectionRow, saveSections } from '../store/sections.ts'
import type { Work } from './plan.ts'
import type { Progress } from './read-pages.ts'
import { endSection } from './section-rows.ts'
import { end, settle } from './settle.ts'
import { addVersion, authorOfRerun } from './versions.ts'

export type Part = Pick<SectionRow, 'pages' | 'error' | 'warnings'>

const ITS_VERSION = `document = $1 AND run_id = $2 AND status IN ${IN_FLIGHT}`

export async function countPages(work: Work, runId: string, signal: AbortSignal): Promise<number> {
  const { desk, tenant, content, job } = work
  const pages = await desk.content(tenant, content).countPages(signal)
  await desk.host.database.read(
    `UPDATE certeza.document_versions SET pages = $3 WHERE ${ITS_VERSION}`,
    [...[job.document, runId, pages]],
  )
  return pages
}

export function progressOf({ desk, job }: Work, runId: string): Progress {
  return async (done) => {
    const { total = 0, more = 0 }: { total?: number; more?: number } = done
    await desk.host.database.read(
      `WITH locked AS (SELECT FROM certeza.documents WHERE id = $1 FOR UPDATE),
       its AS (
         UPDATE certeza.document_versions
         SET status = 'processing', pages_done = least(pages, greatest(pages_done + $3, $4))
         WHERE ${ITS_VERSION} AND EXISTS (SELECT FROM locked) RETURNING version)
       UPDATE certeza.documents d SET status = 'processing', updated_at = certeza.now()
       FROM its WHERE d.id = $1 AND d.version = its.version`,
      [job.document, runId, more, total],
    )
  }
}

/** Safe to repeat. Gives the version that the sections are in. */
export function makeSections(
  work: Work,
  runId: string,
  pages: number,
  parts: Part[],
): Promise<number> {
  const {
    desk: { host },
    tenant,
    content,
    job,
  } = work
  return host.transaction(tenant, async (store) => {
    const { database } = store
    const document = await readDocument(database, tenant, job.document, 'FOR UPDATE')
    const own = await versionOf(database, document.id, runId)
    if (own !== undefined && (await readSectionRows(database, document.id, own)).length > 0)
      return own
    const version = own ?? (await addForRerun(store, document, work, runId))
    const updated = await database.rows(
      `UPDATE certeza.document_versions SET status = 'processing', pages = $3, pages_done = $3
       WHERE ${ITS_VERSION} RETURNING true`,
      [document.id, runId, pages],
    )
    if (updated.length === 0) throw superseded()
    await database.rows(`UPDATE certeza.documents SET status = 'processing' WHERE id = $1`, [
      document.id,
    ])
    const edits = await editsByPages(database, document.id, content)
    const rows = parts.map(({ pages, error, warnings }, index): SectionRow => {
      const row = freshSection(
        { number: index + 1, pages, edits: edits.get(String(pages)) ?? null },
        version,
      )
      return { ...row, warnings, error, status: error ? 'failed' : row.status }
    })
    await saveSections(database, document.id, version, rows)
    await settle(host, store, document, version)
    return version
  })
}

/** Ends what a run has left unfinished: its version, or the sections that never recorded themselves. */
export function failRun(
  host: Host,
  tenant: string,
  id: string,
  runId: string,
  error: Failure,
): Promise<void> {
  return host.transaction(tenant, async (store) => {
    const document = await readDocument(store.database, tenant, id, 'FOR UPDATE')
    const version = await versionOf(store.database, id, runId)
    if (version === undefined) return
    const rows = await readSectionRows(store.database, id, version)
    if (rows.length === 0) return end(host, store, document, version, 'failed', error)
    for (const { number: section, status } of rows) {
      if (status === 'processing')
        await endSection(host, store, document, { version, section }, null, { error })
    }
  })
}

/** Later versions that only change sections keep its run's id. */
async function versionOf(sql: Sql, document: string, runId: string): Promise<number | undefined> {
  const [row] = await sql.rows<{ version: number }>(
    'SELECT version FROM certeza.document_versions WHERE document = $1 AND run_id = $2 ORDER BY version LIMIT 1',
    [document, runId],
  )
  return row?.version
}

/** An operator has rerun the document's run, whose own version has ended. */
async function addForRerun(
  store: Store,
  document: DocumentRow,
  { content, job }: Work,
  runId: string,
): Promise<number> {
  const newest = await readVersion(store.database, document.id, document.version)
  if (isGone(newest.status) || isInFlight(newest.status) || newest.content !== content)
    throw superseded()
  const { pipeline, pipelineVersion } = job
  const by = await authorOfRerun(store, runId)
  return addVersion(store, document, {
    cause: 'reprocessed',
    status: 'processing',
    by,
    runId,
    pipeline,
    pipelineVersion,
  })
}

/** What people last did to the sections of these same files. */
async function editsByPages(
  sql: Sql,
  document: string,
  content: string,
): Promise<Map<string, string | null>> {
  const rows = await sql.rows<Pick<SectionRow, 'pages' | 'edits'>>(
    `SELECT DISTINCT ON (s.pages) s.pages, edits
     FROM certeza.document_sections s JOIN certeza.document_versions USING (document, version)
     WHERE document = $1 AND content = $2 ORDER BY s.pages, version DESC`,
    [document, content],
  )
  return new Map(rows.map(({ pages, edits }) => [String(pages), edits]))
}

function superseded(): PermanentError {
  return new PermanentError('The document has changed since. Reprocess it from its own page.')
}
