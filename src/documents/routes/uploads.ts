import { z } from 'zod'
import { newId } from '../../core/ids.ts'
import { OPERATORS, SENDERS } from '../../server/access/roles.ts'
import { idempotencyKeyOf } from '../../server/http/idempotency.ts'
import { Problem } from '../../server/http/problem.ts'
import { type Route, route, type Store } from '../../server/route.ts'
import { Name } from '../../server/schemas/common.ts'
import { checkDossier } from '../dossiers/filing.ts'
import { unknownIn } from '../dossiers/rows.ts'
import { LIMITS } from '../model/limits.ts'
import { readAnew } from '../run/versions.ts'
import { DocumentSummary } from '../schemas/documents.ts'
import { type DocumentRow, readDocument } from '../store/documents.ts'
import { DEFAULT } from '../store/pipelines.ts'
import { partsOf } from '../uploads/form.ts'
import { receive } from '../uploads/receive.ts'
import { checkReadable, pin } from './checks.ts'
import { showSummary } from './views.ts'

export const Files = z.object({
  file: z
    .array(z.string().meta({ format: 'binary' }))
    .min(1)
    .max(LIMITS.files)
    .meta({ description: 'PDF, PNG, JPEG, WebP or TIFF. Several are the pages of one document' }),
})

export const FORM = ['multipart/form-data']

const REFUSALS =
  'An empty file is a 422, one of another type a 415, and a body over 200 MiB a 413. ' +
  'A damaged or locked file is accepted, and its document fails with the cause.'

export const uploadRoutes: Route[] = [
  route({
    id: 'createDocument',
    method: 'post',
    path: '/documents',
    summary: 'Upload a document',
    description: REFUSALS,
    roles: SENDERS,
    query: z.object({
      pipeline: Name.optional().meta({ description: 'Default: "default"' }),
      dossier: Name.optional().meta({ description: 'To file it in' }),
      request: Name.optional().meta({ description: "The dossier's request that it answers" }),
    }),
    upload: { types: FORM, form: Files },
    transaction: 'manual',
    status: 202,
    response: DocumentSummary,
    async handle(input) {
      const { tenant, query, caller, raw } = input
      const { pipeline = DEFAULT, dossier = null, request = null } = query
      async function checkPlace({ database }: Store): Promise<void> {
        if (dossier !== null) return checkDossier(database, tenant, dossier, query.request)
        if (request !== null) throw unknownIn('request', 'Give the dossier of the request too.')
      }
      const pinned = await pin(input.client, pipeline)
      await checkPlace(input).catch(unlessRepeat(raw))
      return receive(input, partsOf(raw, input.upload), async (store, source) => {
        await checkPlace(store)
        const document = await insertDocument(store, { tenant, pipeline, dossier, request })
        const reason = { cause: 'uploaded', by: caller.name, note: null } as const
        await readAnew(store, document, { ...reason, ...source, ...pinned })
        return showSummary(store.database, tenant, document.id)
      })
    },
  }),
  route({
    id: 'replaceDocument',
    method: 'post',
    path: '/documents/{id}/replace',
    summary: "Give a document other files, and read them with its pipeline's newest version",
    description: REFUSALS,
    roles: OPERATORS,
    upload: { types: FORM, form: Files },
    transaction: 'manual',
    status: 202,
    response: DocumentSummary,
    async handle(input) {
      const { tenant, params, caller, raw, database } = input
      const before = await readDocument(database, tenant, params.id)
      await checkReadable(database, before).catch(unlessRepeat(raw))
      return receive(input, partsOf(raw, input.upload), async (store, source) => {
        const document = await readDocument(store.database, tenant, params.id, 'FOR UPDATE')
        await checkReadable(store.database, document)
        const pinned = await pin(store.client, document.pipeline)
        const reason = { cause: 'replaced', by: caller.name, note: null } as const
        await readAnew(store, document, { ...reason, ...source, ...pinned })
        return showSummary(store.database, tenant, document.id)
      })
    },
  }),
]

/** With no version yet: `readAnew` adds the first. */
export async function insertDocument(
  { database }: Store,
  given: Pick<DocumentRow, 'tenant' | 'pipeline' | 'dossier' | 'request'>,
): Promise<DocumentRow> {
  const { tenant, pipeline, dossier, request } = given
  const id = newId()
  await database.rows(
    `INSERT INTO certeza.documents (id, tenant, pipeline, status, version, dossier, request, created_at, updated_at)
     VALUES ($1, $2, $3, 'queued', 0, $4, $5, certeza.now(), certeza.now())`,
    [id, tenant, pipeline, dossier, request],
  )
  return readDocument(database, tenant, id)
}

/** A conflict may be the doing of this very request, sent before. Only its body can tell. */
function unlessRepeat(raw: Request): (error: unknown) => void {
  return (error) => {
    const isConflict = error instanceof Problem && error.code === 'conflict'
    if (!isConflict || idempotencyKeyOf(raw) === undefined) throw error
  }
}
