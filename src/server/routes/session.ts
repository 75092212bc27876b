import { z } from 'zod'
import { pageLimit } from '../../store/page.ts'
import { SESSION_SECONDS } from '../access/access.ts'
import { cookieOf, refuseCrossSite, sessionCookie } from '../access/credentials.ts'
import type { Caller } from '../access/roles.ts'
import { listTenants } from '../access/tenants.ts'
import { Problem } from '../http/problem.ts'
import { type Route, rootRoute } from '../route.ts'
import { PageQuery, pageOf } from '../schemas/common.ts'
import { Role } from './keys.ts'

const Session = z
  .object({
    name: z.string(),
    role: Role,
    tenant: z.string().nullable().meta({ description: "Null for the installation's admin" }),
    modules: z.array(z.string()).meta({ description: 'What this server has, such as journeys' }),
  })
  .meta({ id: 'Session' })

const Secret = z.string().trim().max(1000)

export const sessionRoutes: Route[] = [
  rootRoute({
    id: 'signIn',
    internal: true,
    method: 'post',
    path: '/v1/session',
    summary: "Exchange a key, or a sign-in link's token, for the console's cookie",
    body: z.union([z.strictObject({ key: Secret }), z.strictObject({ token: Secret })]),
    status: 201,
    response: Session,
    async handle({ host, raw, baseUrl, body, headers }) {
      refuseCrossSite(raw, baseUrl)
      const session = await host.access.signIn(body)
      if (!session) {
        throw new Problem(
          'unauthorized',
          'key' in body
            ? 'This key is unknown or has been revoked.'
            : 'This link has been used or has expired. Sign in with a key.',
        )
      }
      headers.set('set-cookie', sessionCookie(session.cookie, SESSION_SECONDS, baseUrl))
      return { ...session.caller, modules: host.modules }
    },
  }),
  rootRoute({
    id: 'getSession',
    method: 'get',
    path: '/v1/session',
    summary: 'Say whose key or cookie this is',
    needsKey: true,
    response: Session,
    handle: async ({ caller, host }) => ({ ...(caller as Caller), modules: host.modules }),
  }),
  rootRoute({
    id: 'signOut',
    internal: true,
    method: 'delete',
    path: '/v1/session',
    summary: 'End the console session',
    async handle({ host, raw, baseUrl, headers }) {
      refuseCrossSite(raw, baseUrl)
      await host.access.signOut(cookieOf(raw) ?? '')
      headers.set('set-cookie', sessionCookie('', 0, baseUrl))
    },
  }),
  rootRoute({
    id: 'listTenants',
    method: 'get',
    path: '/v1/tenants',
    summary: 'List the tenants that this key reaches',
    needsKey: true,
    query: PageQuery,
    response: pageOf(z.object({ name: z.string() })),
    async handle({ host, caller, query }) {
      if (caller?.tenant) return { items: [{ name: caller.tenant }], next: null }
      return listTenants(host.database, pageLimit(query), query.cursor)
    },
  }),
]
