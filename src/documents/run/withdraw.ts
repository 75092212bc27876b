import type { Host } from '../../server/module.ts'
import type { Store } from '../../server/route.ts'
import { unfileDocument } from '../dossiers/filing.ts'
import type { Change, DocumentRow } from '../store/documents.ts'
import { readSectionRows, saveSections } from '../store/sections.ts'
import { addVersion, stopReading } from './versions.ts'

export type Author = Pick<Change, 'by' | 'note'>

/** Its row must be locked. What had been read of it stays in view. */
export async function withdrawDocument(
  host: Host,
  store: Store,
  document: DocumentRow,
  author: Author,
): Promise<void> {
  const { database } = store
  const reason = { ...author, cause: 'withdrawn' } as const
  await stopReading(store, document, author.by)
  const sections = await readSectionRows(database, document.id, document.version)
  const version = await addVersion(store, document, { ...reason, status: 'withdrawn' })
  await saveSections(database, document.id, version, sections)
  await leaveDossier(host, store, document, reason)
}

/** If it was never filed, this only keeps the dossier's review from waiting for it. */
export async function leaveDossier(
  host: Host,
  store: Store,
  { id, tenant, dossier }: DocumentRow,
  { cause, by }: { cause: 'withdrawn' | 'erased'; by: string },
): Promise<void> {
  if (dossier === null) return
  await store.database.rows('UPDATE certeza.documents SET filed = NULL WHERE id = $1', [id])
  await unfileDocument(host, store, tenant, { dossier, document: id, cause, by })
}
