import { z } from 'zod'
import { isId, newId } from '../../core/ids.ts'
import { idCursor, pageLimit, toPage } from '../../store/page.ts'
import { KEY_PREFIX } from '../access/access.ts'
import { ADMINS, ROLES } from '../access/roles.ts'
import { Problem } from '../http/problem.ts'
import { type Rich, type Route, route } from '../route.ts'
import { Id, Name, PageQuery, pageOf, Time } from '../schemas/common.ts'
import { hashOf, newSecret } from '../secrets.ts'

export const Role = z.enum(ROLES).meta({ id: 'Role' })

const Key = z
  .object({
    id: Id,
    name: z.string(),
    role: Role,
    ending: z.string().meta({ description: 'The last four characters of its secret' }),
    by: z.string(),
    createdAt: Time,
  })
  .meta({ id: 'Key' })

type Key = Rich<z.output<typeof Key>> & { id: string }

const COLUMNS = 'id, name, role, ending, author AS by, created_at AS "createdAt"'

export const keyRoutes: Route[] = [
  route({
    id: 'createKey',
    method: 'post',
    path: '/keys',
    summary: 'Make a key, whose secret is shown only now',
    roles: ADMINS,
    body: z.strictObject({
      name: Name.trim().meta({ description: 'Recorded as the author of what it does' }),
      role: Role,
    }),
    status: 201,
    response: Key.extend({ secret: z.string() }),
    secret: true,
    async handle({ database, tenant, body, caller }) {
      const secret = newSecret(KEY_PREFIX)
      const [key] = await database.rows<Key>(
        `INSERT INTO certeza.api_keys VALUES ($1, $2, $3, $4, $5, $6, $7, certeza.now()) RETURNING ${COLUMNS}`,
        [newId(), tenant, body.name, body.role, hashOf(secret), secret.slice(-4), caller.name],
      )
      return { ...(key as Key), secret }
    },
  }),
  route({
    id: 'listKeys',
    method: 'get',
    path: '/keys',
    summary: 'List the keys that have not been revoked, newest first',
    roles: ADMINS,
    query: PageQuery,
    response: pageOf(Key),
    async handle({ database, tenant, query }) {
      const limit = pageLimit(query)
      const rows = await database.read<Key>(
        `SELECT ${COLUMNS} FROM certeza.api_keys
         WHERE tenant = $1 AND revoked_at IS NULL AND ($2::uuid IS NULL OR id < $2) ORDER BY id DESC LIMIT $3`,
        [tenant, idCursor(query) ?? null, limit + 1],
      )
      return toPage(rows, limit, ({ id }) => id)
    },
  }),
  route({
    id: 'revokeKey',
    method: 'delete',
    path: '/keys/{id}',
    summary: 'Revoke a key, and end its console sessions',
    roles: ADMINS,
    async handle({ database, tenant, params: { id } }) {
      const revoked = await database.rows(
        `UPDATE certeza.api_keys SET revoked_at = coalesce(revoked_at, certeza.now())
         WHERE id = $1 AND tenant = $2 RETURNING true`,
        [isId(id) ? id : null, tenant],
      )
      if (revoked.length === 0)
        throw new Problem('not_found', 'This tenant has no key with that id.')
    },
  }),
]
