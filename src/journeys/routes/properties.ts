import type { z } from 'zod'
import { ADMINS, READERS } from '../../server/access/roles.ts'
import { Problem } from '../../server/http/problem.ts'
import { type Route, route } from '../../server/route.ts'
import { PageQuery, pageOf } from '../../server/schemas/common.ts'
import { pageLimit, toPage } from '../../store/page.ts'
import { propertySchema, slug } from '../model/index.ts'
import { readChannels } from '../store/channels.ts'
import { lockTenant } from '../store/lock.ts'
import { checkNewId, unknownIn } from '../store/problems.ts'
import { readProperty } from '../store/properties.ts'

const Property = propertySchema.extend({ id: slug }).meta({ id: 'Property' })

export const propertyRoutes: Route[] = [
  route({
    id: 'listProperties',
    method: 'get',
    path: '/properties',
    summary: 'List properties, by id',
    roles: READERS,
    query: PageQuery,
    response: pageOf(Property),
    async handle({ database, tenant, query }) {
      const limit = pageLimit(query)
      const rows = await database.read<{ id: string; settings: z.output<typeof propertySchema> }>(
        'SELECT id, settings FROM certeza.properties WHERE tenant = $1 AND id > $2 ORDER BY id LIMIT $3',
        [tenant, query.cursor ?? '', limit + 1],
      )
      const properties = rows.map(({ id, settings }) => ({ ...settings, id }))
      return toPage(properties, limit, ({ id }) => id)
    },
  }),
  route({
    id: 'getProperty',
    method: 'get',
    path: '/properties/{id}',
    summary: 'Read a property',
    roles: READERS,
    response: Property,
    handle: ({ database, tenant, params }) => readProperty(database, tenant, params.id),
  }),
  route({
    id: 'saveProperty',
    method: 'put',
    path: '/properties/{id}',
    summary: 'Create or replace a property',
    description: 'Its settings apply at once, to enrollments under way too.',
    roles: ADMINS,
    body: propertySchema.extend({ id: slug.optional() }),
    response: Property,
    async handle({ database, tenant, params, body: { id: _, ...settings } }) {
      const id = checkNewId(params.id)
      await lockTenant(database, tenant)
      const { channel } = settings
      const channels = channel === undefined ? [] : await readChannels(database, tenant)
      if (channel && !channels.some(({ id, type }) => id === channel && type === 'smtp')) {
        throw unknownIn('channel', 'channel', channel)
      }
      await database.rows(
        `INSERT INTO certeza.properties VALUES ($1, $2, $3::jsonb, certeza.now())
         ON CONFLICT (tenant, id) DO UPDATE SET settings = excluded.settings, updated_at = certeza.now()`,
        [tenant, id, JSON.stringify(settings)],
      )
      return { ...settings, id }
    },
  }),
  route({
    id: 'deleteProperty',
    method: 'delete',
    path: '/properties/{id}',
    summary: 'Delete a property that has no journeys or reservations',
    roles: ADMINS,
    async handle({ database, tenant, params: { id } }) {
      await lockTenant(database, tenant)
      await readProperty(database, tenant, id)
      const deleted = await database.rows(
        `DELETE FROM certeza.properties WHERE tenant = $1 AND id = $2
           AND NOT EXISTS (SELECT FROM certeza.journeys WHERE tenant = $1 AND property = $2)
           AND NOT EXISTS (SELECT FROM certeza.reservations WHERE tenant = $1 AND property = $2) RETURNING true`,
        [tenant, id],
      )
      if (deleted.length > 0) return
      throw new Problem(
        'conflict',
        `Property "${id}" has journeys or reservations, so it stays. To send nothing more, archive its journeys.`,
      )
    },
  }),
]
