import { raise } from '../../server/events/index.ts'
import type { Host } from '../../server/module.ts'
import type { Store } from '../../server/route.ts'
import { documentEnded, fileDocument } from '../dossiers/filing.ts'
import type { Failure, Status } from '../schemas/documents.ts'
import { type DocumentRow, readDocument, readVersion, setStatus } from '../store/documents.ts'
import { TRIAL } from '../store/pipelines.ts'
import { readSectionRows, type SectionRow } from '../store/sections.ts'
import { REVIEW } from './jobs.ts'

type Locked = Pick<DocumentRow, 'id' | 'tenant'>

/** Ends a version once all of its sections have ended. The document's row must be locked. */
export async function settle(
  host: Host,
  store: Store,
  document: Locked,
  version: number,
): Promise<void> {
  const unfinished = await store.database.rows(
    `SELECT FROM certeza.document_sections WHERE document = $1 AND version = $2 AND status = 'processing' LIMIT 1`,
    [document.id, version],
  )
  if (unfinished.length > 0) return
  const sections = await readSectionRows(store.database, document.id, version)
  const failed = sections.filter(({ status }) => status === 'failed')
  if (failed.length > 0) return end(host, store, document, version, 'failed', failureOf(failed))
  const inReview = sections.some(({ status }) => status === 'in_review')
  await end(host, store, document, version, inReview ? 'in_review' : 'completed')
}

/** Does nothing to a version that has ended. Only the newest one is announced, filed or reviewed. */
export async function end(
  host: Host,
  store: Store,
  { id, tenant }: Locked,
  version: number,
  status: Status,
  error: Failure | null = null,
): Promise<void> {
  const { database, client } = store
  const { status: was, cause, by, pipeline } = await readVersion(database, id, version)
  if (was !== 'queued' && was !== 'processing') return
  await setStatus(database, id, version, status, error)
  const { version: newest, dossier, request } = await readDocument(database, tenant, id)
  if (version !== newest || pipeline === TRIAL) return
  await raise(database, tenant, 'document.finished', {
    document: id,
    version,
    status,
    pipeline,
    dossier,
  })
  if (status === 'in_review') {
    const run = await client.start(REVIEW, { document: id, version })
    await database.rows('UPDATE certeza.documents SET review_run = $2 WHERE id = $1', [id, run.id])
  }
  if (dossier === null) return
  if (status !== 'completed') return documentEnded(host, store, tenant, dossier)
  await database.rows('UPDATE certeza.documents SET filed = $2 WHERE id = $1', [id, version])
  const types = (await readSectionRows(database, id, version)).map(({ type }) => type)
  await fileDocument(host, store, tenant, {
    dossier,
    document: id,
    version,
    types,
    request,
    cause,
    by,
  })
}

function failureOf(failed: SectionRow[]): Failure {
  const [{ number, pages, error }] = failed as [SectionRow & { error: Failure }]
  const span = pages.length > 1 ? `pages ${pages[0]} to ${pages.at(-1)}` : `page ${pages[0]}`
  const others = failed.length > 1 ? `, and ${failed.length - 1} more did too` : ''
  const message = `Section ${number} (${span}) failed${others}: ${error.message}`
  return { ...error, section: String(number), message }
}
