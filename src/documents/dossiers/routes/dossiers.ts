import { z } from 'zod'
import { newId } from '../../../core/ids.ts'
import { ADMINS, EVERYONE, READERS, SENDERS } from '../../../server/access/roles.ts'
import { check } from '../../../server/http/input.ts'
import { Problem } from '../../../server/http/problem.ts'
import { type Route, route } from '../../../server/route.ts'
import { Flag, Name, PageQuery, pageOf, text } from '../../../server/schemas/common.ts'
import { NumberedQuery } from '../../schemas/queries.ts'
import { foldText } from '../../understand/index.ts'
import { eraseDossier } from '../erase.ts'
import { TYPE_KIND } from '../names.ts'
import { keyOf, lockDossier, note, readDossier, unknownIn, unlessErased } from '../rows.ts'
import {
  CHOICES,
  Dossier,
  DossierSummary,
  HistoryEntry,
  NewDossier,
  NewPath,
  VERDICTS,
} from '../schemas.ts'
import { refresh } from '../standing.ts'
import { atOneMoment, listDossiers, listHistory, showDossier, showSummary } from '../views.ts'

export const ownRoutes: Route[] = [
  route({
    id: 'listDossiers',
    method: 'get',
    path: '/dossiers',
    summary: 'List dossiers, newest first',
    description: '`verdict=review&decision=none` gives those that wait for a person.',
    roles: READERS,
    query: PageQuery.extend({
      search: text(200).optional().meta({ description: 'Words of its name or id, in any order' }),
      type: Name.optional(),
      verdict: z.enum([...VERDICTS, 'none']).optional(),
      decision: z.enum([...CHOICES, 'none']).optional(),
      complete: Flag.optional(),
    }),
    response: pageOf(DossierSummary),
    handle: ({ database, tenant, query }) =>
      database.patiently(() => listDossiers(database, tenant, query)),
  }),
  route({
    id: 'getDossier',
    method: 'get',
    path: '/dossiers/{id}',
    summary: 'Read a dossier',
    roles: EVERYONE,
    response: Dossier,
    handle: ({ host, tenant, params: { id } }) =>
      atOneMoment(host, tenant, (store) => showDossier(store, { tenant, id })),
  }),
  route({
    id: 'saveDossier',
    method: 'put',
    path: '/dossiers/{id}',
    summary: 'Create a dossier, or rename it',
    description: '409 if it is there with another type, or was erased.',
    roles: SENDERS,
    body: NewDossier,
    response: DossierSummary,
    async handle({ client, database, tenant, params, body: { type, name }, caller }) {
      const key = { tenant, id: check('The path', 'invalid', NewPath, params).id }
      const { items } = await client.definitions.list({ kind: TYPE_KIND, name: type, limit: 1 })
      if (items.length === 0) {
        const message = `There is no dossier type "${type}". Create it first, or correct the id.`
        throw unknownIn('type', message)
      }
      const [created] = await database.rows(
        `INSERT INTO certeza.dossiers (tenant, id, uid, type, type_version, complete, missing, created_at, updated_at)
         VALUES ($1, $2, $3, $4, 0, false, '[]', certeza.now(), certeza.now()) ON CONFLICT DO NOTHING RETURNING true`,
        [...keyOf(key), newId(), type],
      )
      const dossier = unlessErased(await lockDossier(database, key))
      if (dossier.type !== type) {
        throw new Problem(
          'conflict',
          `Dossier "${key.id}" is of type "${dossier.type}", which cannot change. Use another id.`,
        )
      }
      if (created) await note(database, dossier, { event: 'created', by: caller.name })
      if (dossier.version === 0) await refresh({ client, database }, dossier)
      if (name !== undefined) {
        const rename =
          'UPDATE certeza.dossiers SET name = $3, search = $4 WHERE tenant = $1 AND id = $2'
        await database.rows(rename, [...keyOf(key), name, name && foldText(name)])
      }
      return showSummary(database, key)
    },
  }),
  route({
    id: 'eraseDossier',
    method: 'delete',
    path: '/dossiers/{id}',
    summary: 'Erase a dossier and its documents, for good',
    description: 'A tombstone stays: its id and type, and who erased it when.',
    roles: ADMINS,
    handle: ({ host, client, database, tenant, params: { id }, caller }) =>
      eraseDossier(host, { client, database }, { tenant, id }, caller.name),
  }),
  route({
    id: 'listDossierHistory',
    method: 'get',
    path: '/dossiers/{id}/history',
    summary: 'List what has happened to a dossier, newest first',
    roles: READERS,
    query: NumberedQuery,
    response: pageOf(HistoryEntry),
    handle: async ({ database, tenant, params: { id }, query }) =>
      listHistory(database, await readDossier(database, { tenant, id }), query),
  }),
]
