import { createRequire } from 'node:module'
import { OpenApiGeneratorV31, type RouteConfig } from '@asteasolutions/zod-to-openapi'
import { z } from 'zod'
import { ProblemDocument } from './http/problem.ts'
import { fullPath, paramNames, type Route, successStatus } from './route.ts'
import { Name } from './schemas/common.ts'

const { version, description } = createRequire(import.meta.url)('../../package.json')

const IdempotencyKey = z.object({
  'Idempotency-Key': z.string().max(255).optional().meta({
    description: 'For 24 hours, the same request with this key gets the first answer again.',
  }),
})

const BYTES = { schema: { type: 'string', format: 'binary' } } as const

/** What is served, and so promised. */
export function publicDocument(routes: readonly Route[]): object {
  return openApiDocument(routes.filter(({ internal }) => !internal))
}

/** Made from the same schemas that check requests. `x-roles` lists the roles that a route admits. */
export function openApiDocument(routes: readonly Route[], baseUrl = '/'): object {
  const key = { type: 'http', scheme: 'bearer' } as const
  return new OpenApiGeneratorV31([
    { type: 'component', componentType: 'securitySchemes', name: 'key', component: key },
    ...routes.map((route) => ({ type: 'route' as const, route: operation(route) })),
  ]).generateDocument({
    openapi: '3.1.0',
    info: { title: 'Certeza', version, description },
    servers: [{ url: baseUrl }],
  })
}

function operation(route: Route): RouteConfig {
  const { id, method, summary, description, query, response } = route
  const isTenants = 'roles' in route
  const reply = typeof response === 'string' ? { [response]: BYTES } : response && json(response)
  return {
    ...{ method, summary, description, operationId: id, path: fullPath(route) },
    tags: [isTenants ? (route.path.split('/')[1] as string) : 'service'],
    security: isTenants || route.needsKey ? [{ key: [] }] : [],
    ...(isTenants && { 'x-roles': route.roles }),
    request: {
      params: z.object(Object.fromEntries(paramNames(route).map((name) => [name, Name]))),
      query,
      headers: isTenants && method === 'post' ? IdempotencyKey : undefined,
      body: requestBody(route),
    },
    responses: {
      [successStatus(route)]: { description: summary, content: reply },
      default: {
        description: 'What went wrong',
        content: { 'application/problem+json': { schema: ProblemDocument } },
      },
    },
  }
}

function requestBody({ body, upload }: Route): NonNullable<RouteConfig['request']>['body'] {
  if (body) return { required: !body.safeParse({}).success, content: json(body) }
  const described = upload?.form ? { schema: upload.form } : BYTES
  const content = upload && Object.fromEntries(upload.types.map((type) => [type, described]))
  return content && { required: true, content }
}

function json(schema: z.ZodType): Record<string, { schema: z.ZodType }> {
  return { 'application/json': { schema } }
}
