import { z } from 'zod'
import { Problem } from '../http/problem.ts'
import { perHost } from '../module.ts'
import { publicDocument } from '../openapi.ts'
import { type Route, rootRoute } from '../route.ts'

const Health = z.object({ status: z.literal('ok') })

const documentOf = perHost(({ routes }) => publicDocument(routes))

export const healthRoutes: Route[] = [
  rootRoute({
    id: 'getHealth',
    method: 'get',
    path: '/healthz',
    summary: 'Say that the process is alive',
    response: Health,
    handle: async () => ({ status: 'ok' as const }),
  }),
  rootRoute({
    id: 'getReadiness',
    method: 'get',
    path: '/readyz',
    summary: 'Say that the database answers and the server is not stopping',
    response: Health,
    async handle({ host }) {
      if (host.closing.aborted) throw new Problem('unavailable', 'The server is stopping.')
      await host.database.rows('SELECT FROM certeza.migrations LIMIT 1')
      return { status: 'ok' as const }
    },
  }),
  rootRoute({
    id: 'getOpenApi',
    method: 'get',
    path: '/openapi.json',
    summary: 'Describe this API',
    response: 'application/json',
    handle: async ({ host, baseUrl }) =>
      Response.json({ ...documentOf(host), servers: [{ url: baseUrl }] }),
  }),
]
