import { z } from 'zod'
import { newId } from '../../core/ids.ts'
import { ADMINS } from '../../server/access/roles.ts'
import { type Rich, type Route, route, type TenantInput } from '../../server/route.ts'
import { PageQuery, pageOf } from '../../server/schemas/common.ts'
import { hashOf, newSecret } from '../../server/secrets.ts'
import { pageLimit, toPage } from '../../store/page.ts'
import { checkPlacing, readProperties } from '../stays/places.ts'
import { lockTenant } from '../store/lock.ts'
import { checkNewId } from '../store/problems.ts'
import { checkSource, sealSecret } from './check.ts'
import { HOOK_PATH } from './hook.ts'
import { resolve } from './presets.ts'
import { Source, SourceSettings } from './schemas.ts'
import { findSources, readSource, type StoredSource } from './store.ts'

type Shown = Rich<z.output<typeof Source>>

function show(
  { host, baseUrl }: Pick<TenantInput, 'host' | 'baseUrl'>,
  source: StoredSource,
): Shown {
  const { id, given, secret, token, heardAt, createdAt } = source
  const url = `${baseUrl}${HOOK_PATH}/${host.secrets.unseal(token)}`
  return { ...given, id, url, hasSecret: secret !== null, heardAt, createdAt }
}

const Secret = z
  .string()
  .trim()
  .regex(/^[ -~]{1,4000}$/, 'Give up to 4000 printable ASCII characters')
  .meta({ description: "The request's token, key or password. Left out, the stored one stays" })

export const sourceRoutes: Route[] = [
  route({
    id: 'listSources',
    method: 'get',
    path: '/sources',
    summary: 'List sources, by id',
    roles: ADMINS,
    query: PageQuery,
    response: pageOf(Source),
    async handle(input) {
      const { database, tenant, query } = input
      const limit = pageLimit(query)
      const values = [tenant, query.cursor ?? '', limit + 1]
      const found = await findSources(
        database,
        'tenant = $1 AND id > $2 ORDER BY id LIMIT $3',
        values,
      )
      const shown = found.map((source) => show(input, source))
      return toPage(shown, limit, ({ id }) => String(id))
    },
  }),
  route({
    id: 'getSource',
    method: 'get',
    path: '/sources/{id}',
    summary: 'Read a source, with its URL',
    roles: ADMINS,
    response: Source,
    handle: async (input) => show(input, await readSource(input)),
  }),
  route({
    id: 'saveSource',
    method: 'put',
    path: '/sources/{id}',
    summary: 'Create or replace a source. Its URL stays',
    roles: ADMINS,
    body: SourceSettings.extend({ secret: Secret.optional() }),
    response: Source,
    async handle(input) {
      const { host, database, tenant, params } = input
      const { secret, ...given } = input.body
      const id = checkNewId(params.id)
      const settings = resolve(given)
      checkSource(host, settings)
      await lockTenant(database, tenant)
      checkPlacing(await readProperties(database, tenant), settings)
      const [old] = await findSources(database, 'tenant = $1 AND id = $2', [tenant, id])
      const token = newSecret()
      await database.rows(
        `INSERT INTO certeza.sources VALUES ($1, $2, $3, $4::jsonb, $5, $6, $7, NULL, certeza.now())
         ON CONFLICT (tenant, id) DO UPDATE SET settings = excluded.settings, secret = excluded.secret`,
        [
          ...[tenant, id, newId(), JSON.stringify(given), sealSecret(host, settings, secret, old)],
          ...[host.secrets.seal(token), hashOf(token)],
        ],
      )
      return show(input, await readSource(input))
    },
  }),
  route({
    id: 'rotateSourceUrl',
    method: 'post',
    path: '/sources/{id}/rotate-url',
    summary: 'Give a source a new URL. The old one stops at once',
    roles: ADMINS,
    secret: true,
    response: Source,
    async handle(input) {
      const { host, database, tenant, params } = input
      const token = newSecret()
      await database.rows(
        'UPDATE certeza.sources SET token = $3, token_hash = $4 WHERE tenant = $1 AND id = $2',
        [tenant, params.id, host.secrets.seal(token), hashOf(token)],
      )
      return show(input, await readSource(input))
    },
  }),
  route({
    id: 'deleteSource',
    method: 'delete',
    path: '/sources/{id}',
    summary: 'Delete a source and its deliveries. Reservations stay',
    roles: ADMINS,
    async handle(input) {
      const { uid } = await readSource(input)
      await input.database.rows(
        `WITH gone AS (DELETE FROM certeza.source_deliveries WHERE source = $1)
         DELETE FROM certeza.sources WHERE uid = $1`,
        [uid],
      )
    },
  }),
]
