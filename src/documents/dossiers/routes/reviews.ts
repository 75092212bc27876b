import { OPERATORS, READERS } from '../../../server/access/roles.ts'
import { Problem } from '../../../server/http/problem.ts'
import { type Route, route } from '../../../server/route.ts'
import { pageOf } from '../../../server/schemas/common.ts'
import { NumberedQuery } from '../../schemas/queries.ts'
import { decide } from '../decisions.ts'
import { DossierType } from '../dossier-type.ts'
import { examine } from '../review.ts'
import { lockDossier, note, readDossier, unlessErased } from '../rows.ts'
import { DossierSummary, Judgement, NewDecision, Review } from '../schemas.ts'
import { changed, takeStock } from '../standing.ts'
import { atOneMoment, listReviews, showSummary } from '../views.ts'

export const reviewRoutes: Route[] = [
  route({
    id: 'listDossierReviews',
    method: 'get',
    path: '/dossiers/{id}/reviews',
    summary: "List a dossier's reviews, newest first",
    roles: READERS,
    query: NumberedQuery,
    response: pageOf(Review),
    handle: async ({ database, tenant, params: { id }, query }) =>
      listReviews(database, await readDossier(database, { tenant, id }), query),
  }),
  route({
    id: 'reviewDossier',
    method: 'post',
    path: '/dossiers/{id}/reviews',
    summary: 'Review a dossier again, now',
    description:
      "By today's date and its type's newest version, without waiting for documents in flight.",
    roles: OPERATORS,
    status: 202,
    response: DossierSummary,
    async handle({ client, database, tenant, params: { id }, caller: { name: by } }) {
      const dossier = unlessErased(await lockDossier(database, { tenant, id }))
      if (dossier.version === 0) {
        throw new Problem('conflict', `Dossier "${id}" has nothing to review. Upload a document.`)
      }
      await note(database, dossier, { event: 'review_asked', by })
      const why = { by, note: 'Another review was asked for', urgent: true }
      await changed({ client, database }, dossier, why)
      return showSummary(database, dossier)
    },
  }),
  route({
    id: 'decideDossier',
    method: 'post',
    path: '/dossiers/{id}/decision',
    summary: 'Accept or reject a dossier whose verdict is `review`',
    description: 'The same as deciding its task. 409 if it has changed, or has been decided.',
    roles: OPERATORS,
    body: NewDecision,
    response: DossierSummary,
    async handle({ client, database, tenant, params: { id }, body, caller }) {
      const dossier = unlessErased(await lockDossier(database, { tenant, id }))
      await decide({ client, database }, dossier, { ...body, by: caller.name })
      return showSummary(database, dossier)
    },
  }),
  route({
    id: 'tryDossierType',
    internal: true,
    method: 'post',
    path: '/dossiers/{id}/trials',
    summary: 'Judge a dossier by a dossier type that is not saved',
    description: 'Nothing is stored, and no task or event follows.',
    roles: OPERATORS,
    body: DossierType,
    response: Judgement,
    transaction: 'manual',
    async handle({ host, client, database, tenant, params: { id }, body }) {
      const stock = await atOneMoment(host, tenant, async ({ database }) =>
        takeStock(database, unlessErased(await readDossier(database, { tenant, id })), body),
      )
      return examine({ client, database }, body, stock)
    },
  }),
]
