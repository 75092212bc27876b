import { z } from 'zod'
import { show } from '../../../core/errors.ts'
import { OPERATORS } from '../../../server/access/roles.ts'
import { Problem } from '../../../server/http/problem.ts'
import { type Route, route } from '../../../server/route.ts'
import { Note } from '../../../server/schemas/common.ts'
import type { Sql } from '../../../store/database.ts'
import { cancelRequest, findRequest, openRequest, type RequestRow } from '../requests.ts'
import { type DossierKey, lockDossier, unlessErased } from '../rows.ts'
import { NewRequest, Request } from '../schemas.ts'
import { showRequest } from '../views.ts'

async function readRequest(sql: Sql, key: DossierKey, id: string): Promise<RequestRow> {
  const request = await findRequest(sql, key, id)
  if (request) return request
  throw new Problem('not_found', `Dossier "${key.id}" has no request ${show(id)}.`)
}

export const requestRoutes: Route[] = [
  route({
    id: 'requestDocument',
    method: 'post',
    path: '/dossiers/{id}/requests',
    summary: 'Request a document',
    description: 'The dossier is incomplete until one is filed, or the request is cancelled.',
    roles: OPERATORS,
    body: NewRequest,
    status: 201,
    response: Request,
    async handle({ client, database, tenant, params: { id }, body, caller }) {
      const dossier = unlessErased(await lockDossier(database, { tenant, id }))
      const request = await openRequest({ client, database }, dossier, { ...body, by: caller.name })
      return showRequest(await readRequest(database, dossier, request))
    },
  }),
  route({
    id: 'cancelDocumentRequest',
    method: 'post',
    path: '/dossiers/{id}/requests/{request}/cancel',
    summary: 'Cancel a request for a document',
    description: '409 if it is fulfilled.',
    roles: OPERATORS,
    body: z.strictObject({ note: Note.optional() }),
    response: Request,
    async handle({ client, database, tenant, params, body, caller }) {
      const dossier = unlessErased(await lockDossier(database, { tenant, id: params.id }))
      const request = await readRequest(database, dossier, params.request)
      if (request.status === 'fulfilled') {
        throw new Problem(
          'conflict',
          `Request ${request.id} is already fulfilled, by document ${request.document}.`,
        )
      }
      const author = { by: caller.name, note: body.note || undefined }
      if (request.status === 'open') {
        await cancelRequest({ client, database }, dossier, request, author)
      }
      return showRequest(await readRequest(database, dossier, request.id))
    },
  }),
]
