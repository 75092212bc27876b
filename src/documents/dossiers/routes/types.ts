import type { z } from 'zod'
import type { Definition } from '../../../index.ts'
import { ADMINS, READERS } from '../../../server/access/roles.ts'
import { check } from '../../../server/http/input.ts'
import { type Rich, type Route, route } from '../../../server/route.ts'
import { mapPage, PageQuery, pageOf } from '../../../server/schemas/common.ts'
import { versionQuery } from '../../schemas/queries.ts'
import { DossierType } from '../dossier-type.ts'
import { TYPE_KIND } from '../names.ts'
import { checkRuleNames } from '../rule-names.ts'
import { NewPath, StoredDossierType } from '../schemas.ts'

type Stored = Rich<z.output<typeof StoredDossierType>>

function shown({ name, version, by, createdAt, body }: Definition<DossierType>): Stored {
  return { id: name, version, ...body, by, createdAt }
}

export const typeRoutes: Route[] = [
  route({
    id: 'listDossierTypes',
    method: 'get',
    path: '/dossier-types',
    summary: 'List the newest version of each dossier type, by id',
    roles: READERS,
    query: PageQuery,
    response: pageOf(StoredDossierType),
    handle: async ({ client, query }) =>
      mapPage(await client.definitions.list<DossierType>({ kind: TYPE_KIND, ...query }), shown),
  }),
  route({
    id: 'getDossierType',
    method: 'get',
    path: '/dossier-types/{id}',
    summary: 'Read a dossier type',
    roles: READERS,
    query: versionQuery(1),
    response: StoredDossierType,
    handle: async ({ client, params, query }) =>
      shown(await client.definitions.get(TYPE_KIND, params.id, query.version)),
  }),
  route({
    id: 'saveDossierType',
    method: 'put',
    path: '/dossier-types/{id}',
    summary: 'Store the next version of a dossier type',
    description:
      'A dossier takes it up when it next changes or is reviewed. An unchanged body makes no version.',
    roles: ADMINS,
    body: DossierType,
    response: StoredDossierType,
    async handle({ client, params, body, caller }) {
      const { id } = check('The path', 'invalid', NewPath, params)
      await checkRuleNames(client, body)
      return shown(await client.definitions.publish(TYPE_KIND, id, body, { by: caller.name }))
    },
  }),
  route({
    id: 'listDossierTypeVersions',
    method: 'get',
    path: '/dossier-types/{id}/versions',
    summary: "List a dossier type's versions, newest first",
    roles: READERS,
    query: PageQuery,
    response: pageOf(StoredDossierType),
    async handle({ client, params, query }) {
      const { kind, name } = await client.definitions.get(TYPE_KIND, params.id)
      return mapPage(await client.definitions.list<DossierType>({ kind, name, ...query }), shown)
    },
  }),
]
