import type { Host } from '../../server/module.ts'
import type { Store } from '../../server/route.ts'
import { eraseDocument } from '../erasure/erase.ts'
import { closeTaskOf, unlessOver } from '../run/tasks.ts'
import { findReview } from './decisions.ts'
import { CHANGED, REVIEW } from './names.ts'
import { readRequests } from './requests.ts'
import { type DossierKey, keyOf, note, OF_DOSSIER, readDossier } from './rows.ts'

const TABLES = ['dossier_documents', 'dossier_requests', 'dossier_reviews', 'dossier_history']

/** Erases a dossier and its documents. What stays is its id, its type, and who erased it when. */
export async function eraseDossier(
  host: Host,
  store: Store,
  key: DossierKey,
  by: string,
): Promise<void> {
  const { client, database } = store
  const lockDocuments = (): Promise<{ id: string }[]> =>
    database.rows(
      `SELECT id FROM certeza.documents WHERE ${OF_DOSSIER} AND status <> 'erased' ORDER BY id FOR UPDATE`,
      keyOf(key),
    )
  await lockDocuments()
  const dossier = await readDossier(database, key, 'UPDATE')
  if (dossier.erased) return

  const taskRuns = [
    (await findReview(database, dossier, dossier.review))?.taskRun,
    ...(await readRequests(database, key)).map(
      ({ status, taskRun }) => status === 'open' && taskRun,
    ),
  ]
  for (const runId of taskRuns) {
    if (runId) await closeTaskOf(client, runId, { by, note: 'Its dossier was erased' })
  }
  for (const table of TABLES) {
    await database.rows(`DELETE FROM certeza.${table} WHERE ${OF_DOSSIER}`, keyOf(key))
  }
  await database.rows(
    `UPDATE certeza.dossiers SET erased_at = certeza.now(), name = NULL, search = NULL, reviewed = revision, complete = false,
       missing = '[]', review = NULL, verdict = NULL, choice = NULL, run_id = NULL
     WHERE tenant = $1 AND id = $2`,
    keyOf(key),
  )
  await note(database, dossier, { event: 'erased', by })
  await client.signal({ workflow: REVIEW, key: key.id }, CHANGED).catch(unlessOver)
  // Again, for uploads that were committed while we waited for the dossier.
  for (const { id } of await lockDocuments()) await eraseDocument(host, store, key.tenant, id, by)
}
