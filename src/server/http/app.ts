import type { IncomingMessage } from 'node:http'
import { type Context, Hono } from 'hono'
import type { Core } from '../../engine/core.ts'
import { serveConsole } from '../console.ts'
import { loggable } from '../log.ts'
import type { Host } from '../module.ts'
import { fullPath, paramNames, type Route } from '../route.ts'
import { answer, type Exchange } from './answer.ts'
import { Problem, toProblem } from './problem.ts'

const honoPath = (route: Route): string => fullPath(route).replaceAll(/\{(\w+)\}/g, ':$1')

export function createApp(host: Host, core: Core): Hono {
  const app = new Hono({ strict: false })
  // So that /effects/stats is tried before /effects/{id}.
  const routes = host.routes.toSorted((a, b) => paramNames(a).length - paramNames(b).length)

  app.use(async (context, next) => {
    await next()
    const { headers } = context.res
    headers.set('x-content-type-options', 'nosniff')
    headers.set('referrer-policy', 'same-origin')
    if (!headers.has('cache-control')) headers.set('cache-control', 'no-store')
  })
  for (const route of routes) {
    app.on(route.method, honoPath(route), (context) => {
      const params = context.req.param()
      const baseUrl = baseUrlOf(context, host)
      return logged(route, { host, core, raw: context.req.raw, baseUrl, params })
    })
  }
  for (const path of new Set(routes.map(honoPath))) {
    const methods = routes.filter((route) => honoPath(route) === path).map(({ method }) => method)
    app.all(path, () => wrongMethod(methods.join(', ').toUpperCase()))
  }
  app.get('*', async (context) => {
    const page = await serveConsole(context.req.raw, context.req.path, baseUrlOf(context, host))
    return page ?? context.notFound()
  })
  app.notFound(() =>
    new Problem('not_found', 'There is no such route. /openapi.json lists them all.').toResponse(),
  )
  app.onError((error, { req }) => failure(host, error, req.method))
  return app
}

async function logged(route: Route, exchange: Exchange): Promise<Response> {
  const { host, raw, params } = exchange
  const startedAt = performance.now()
  const response = await answer(route, exchange).catch((error) => failure(host, error, raw.method))
  // The route's pattern, since a path may hold a secret and a query a guest's address.
  if (exchange.caller || !response.ok || route.method !== 'get') {
    const { status } = response
    const tenant = exchange.caller && params.tenant?.slice(0, 255)
    const ms = Math.round(performance.now() - startedAt)
    const who = { tenant, by: exchange.caller?.name }
    host.log.info({ method: raw.method, route: fullPath(route), status, ms, ...who }, 'request')
  }
  return response
}

function failure({ log }: Host, error: unknown, method: string): Response {
  const problem = toProblem(error, method)
  if (problem.status >= 500) log.error({ error: loggable(error) }, 'request failed')
  return problem.toResponse()
}

function wrongMethod(allowed: string): Response {
  const response = new Problem('method_not_allowed', `This route takes ${allowed}.`).toResponse()
  response.headers.set('allow', allowed)
  return response
}

/** Express and Hono take a mount's prefix off the path, and the request as it arrived still has it. */
function baseUrlOf({ req, env }: Context, { publicUrl }: Host): string {
  if (publicUrl) return publicUrl
  const url = new URL(req.url)
  const incoming: (IncomingMessage & { originalUrl?: string }) | undefined = env?.incoming
  const whole =
    URL.parse(incoming?.originalUrl ?? incoming?.url ?? req.url, req.url)?.pathname ?? ''
  const prefix = whole.endsWith(url.pathname) ? whole.slice(0, -url.pathname.length) : whole
  const isSecure = req.header('x-forwarded-proto') === 'https'
  return `${isSecure ? 'https:' : url.protocol}//${url.host}${prefix}`
}
