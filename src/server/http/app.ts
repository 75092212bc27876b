import { Hono } from 'hono'
import type { Core } from '../../engine/core.ts'
import { serveConsole } from '../console.ts'
import { loggable } from '../log.ts'
import { observed, type Seen } from '../metrics/requests.ts'
import type { Host } from '../module.ts'
import { fullPath, paramNames, type Route } from '../route.ts'
import { answer } from './answer.ts'
import { baseUrlOf, hangUp } from './mounting.ts'
import { Problem, toProblem } from './problem.ts'

const honoPath = (route: Route): string => fullPath(route).replaceAll(/\{(\w+)\}/g, ':$1')

export type Handler = (request: Request, env?: unknown) => Promise<Response>

export function createHandler(host: Host, core: Core): Handler {
  const app = createApp(host, core)
  return (request, env) =>
    observed(host, request, async (seen) => {
      const response = await app.fetch(request, { seen, outer: env })
      const { headers } = response
      headers.set('x-content-type-options', 'nosniff')
      headers.set('referrer-policy', 'same-origin')
      if (!headers.has('cache-control')) headers.set('cache-control', 'no-store')
      return response
    })
}

type App = Hono<{ Bindings: { seen: Seen; outer: unknown } }>

function createApp(host: Host, core: Core): App {
  const app: App = new Hono({ strict: false })
  // So that /effects/stats is tried before /effects/{id}.
  const routes = host.routes.toSorted((a, b) => paramNames(a).length - paramNames(b).length)

  for (const route of routes) {
    app.on(route.method, honoPath(route), ({ req, env: { seen, outer } }) => {
      seen.route = fullPath(route)
      const baseUrl = host.publicUrl ?? baseUrlOf(req.raw, outer)
      const request = { raw: req.raw, params: req.param(), hangUp: () => hangUp(outer) }
      return answer(route, { host, core, baseUrl, seen, ...request }).catch((error: unknown) =>
        failure(host, error, req.method),
      )
    })
  }
  for (const path of new Set(routes.map(honoPath))) {
    const methods = routes.filter((route) => honoPath(route) === path).map(({ method }) => method)
    app.all(path, () => wrongMethod(methods.join(', ').toUpperCase()))
  }
  app.get('*', async ({ req, env }) => {
    const baseUrl = host.publicUrl ?? baseUrlOf(req.raw, env.outer)
    return (await serveConsole(req.raw, req.path, baseUrl)) ?? noSuchRoute()
  })
  app.notFound(noSuchRoute)
  app.onError((error, { req }) => failure(host, error, req.method))
  return app
}

function failure({ log, closing }: Host, error: unknown, method: string): Response {
  const problem = toProblem(error, method)
  // Stopping cuts short what is under way, such as a page's image. That is no fault.
  const stopped = closing.aborted && Object(error).code === 'closed'
  if (problem.status >= 500 && problem !== error && !stopped)
    log.error({ error: loggable(error) }, 'request failed')
  return problem.toResponse()
}

function noSuchRoute(): Response {
  return new Problem(
    'not_found',
    'There is no such route. /openapi.json lists them all.',
  ).toResponse()
}

function wrongMethod(allowed: string): Response {
  const response = new Problem('method_not_allowed', `This route takes ${allowed}.`).toResponse()
  response.headers.set('allow', allowed)
  return response
}
