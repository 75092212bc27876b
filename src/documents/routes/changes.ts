import { ADMINS, OPERATORS } from '../../server/access/roles.ts'
import { Problem } from '../../server/http/problem.ts'
import { type Route, route, type Store } from '../../server/route.ts'
import { eraseDocument } from '../erasure/erase.ts'
import { closeTaskOf } from '../run/tasks.ts'
import { readAnew, reviseSections } from '../run/versions.ts'
import { withdrawDocument } from '../run/withdraw.ts'
import { Remark, Reprocessing } from '../schemas/changes.ts'
import { DocumentSummary } from '../schemas/documents.ts'
import { type DocumentRow, readDocument, readVersion } from '../store/documents.ts'
import { checkChangeable, checkReadable, checkRevisable, pin, sectionToChange } from './checks.ts'
import { showSummary } from './views.ts'

export const changeRoutes: Route[] = [
  route({
    id: 'reprocessDocument',
    method: 'post',
    path: '/documents/{id}/reprocess',
    summary: "Read a document again, with its pipeline's newest version",
    description: 'Results that exist are not made again. A withdrawn document comes back.',
    roles: OPERATORS,
    body: Reprocessing,
    status: 202,
    response: DocumentSummary,
    async handle({ database, client, tenant, params: { id }, body, caller }) {
      const document = await readDocument(database, tenant, id, 'FOR UPDATE')
      await checkReadable(database, document)
      const pinned = await pin(client, body.pipeline ?? document.pipeline)
      const { content, names } = await readVersion(database, id, document.version)
      const reason = { cause: 'reprocessed', by: caller.name, note: body.note } as const
      await readAnew({ database, client }, document, { ...reason, ...pinned, content, names })
      return showSummary(database, tenant, id)
    },
  }),
  route({
    id: 'reprocessSection',
    method: 'post',
    path: '/documents/{id}/sections/{section}/reprocess',
    summary: 'Read one section again, with the version of the pipeline that its document has',
    roles: OPERATORS,
    body: Remark,
    status: 202,
    response: DocumentSummary,
    async handle({ host, database, client, tenant, params: { id, section }, body, caller }) {
      const document = await readDocument(database, tenant, id, 'FOR UPDATE')
      checkRevisable(document)
      const again = [await sectionToChange(database, document, section)]
      const reason = { cause: 'section_reprocessed', by: caller.name, note: body.note } as const
      await reviseSections(host, { database, client }, document, reason, { again })
      return showSummary(database, tenant, id)
    },
  }),
  route({
    id: 'withdrawDocument',
    method: 'post',
    path: '/documents/{id}/withdraw',
    summary: 'Stop reading a document, and take it out of its dossier',
    description: 'Its files and versions stay. Withdrawing it again changes nothing.',
    roles: OPERATORS,
    body: Remark,
    response: DocumentSummary,
    async handle({ host, database, client, tenant, params: { id }, body, caller }) {
      const store = { database, client }
      const document = await readDocument(database, tenant, id, 'FOR UPDATE')
      checkChangeable(document)
      if (document.status !== 'withdrawn') {
        const decided = await decideTask(store, document, 'withdraw', caller.name)
        await withdrawDocument(host, store, decided, { by: caller.name, note: body.note })
      }
      return showSummary(database, tenant, id)
    },
  }),
  route({
    id: 'eraseDocument',
    method: 'delete',
    path: '/documents/{id}',
    summary: "Erase a document's files, text and values, for good",
    description:
      'A tombstone says who erased it and when. A worker deletes the blobs, but for those that another document with the same files still needs.',
    roles: ADMINS,
    response: DocumentSummary,
    async handle({ host, database, client, tenant, params: { id }, caller }) {
      await eraseDocument(host, { database, client }, tenant, id, caller.name)
      return showSummary(database, tenant, id)
    },
  }),
]

/** Leaves a review's task decided, where a new version would withdraw it. */
export async function decideTask(
  { client }: Store,
  document: DocumentRow,
  choice: 'accept' | 'withdraw',
  by: string,
): Promise<DocumentRow> {
  const { id, reviewRun } = document
  const task = reviewRun ? await closeTaskOf(client, reviewRun, { choice, by }) : undefined
  // Its run has yet to act on that decision, and would drop it on finding a newer version.
  if (choice === 'accept' && task?.choice === 'withdraw') {
    throw new Problem('conflict', `Document ${id} was withdrawn by ${task.by}. That stands.`)
  }
  return { ...document, reviewRun: null }
}
