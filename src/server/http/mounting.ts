import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http'
import { stringify } from 'node:querystring'
import { getRequestListener } from '@hono/node-server'
import { checkShape } from './body.ts'
import { Problem } from './problem.ts'

type Mounted = IncomingMessage & { originalUrl?: string; body?: unknown; rawBody?: Buffer }

export function listenerOf(
  handler: (request: Request, env: unknown) => Promise<Response>,
): RequestListener {
  const listen = getRequestListener(
    async (request, env) => restoreBody(env.incoming as Mounted) ?? handler(request, env),
    {
      overrideGlobalObjects: false,
      errorHandler: () =>
        new Problem('malformed', "The request's URL or Host is not valid.").toResponse(),
    },
  )
  return (request, response) => void listen(request, response)
}

/** An app's own parser, such as express.json(), has read the body before the request gets here. */
function restoreBody(request: Mounted): Response | undefined {
  const { body } = request
  if (!request.readableEnded || body === undefined || request.rawBody) return undefined
  if (Buffer.isBuffer(body) || typeof body === 'string') {
    request.rawBody = Buffer.from(body)
    return undefined
  }
  try {
    // Writing it out would overflow the stack on deep nesting, and turn a huge number into null.
    checkShape(body, 1, Number.MAX_VALUE)
  } catch (problem) {
    return (problem as Problem).toResponse()
  }
  const isForm = request.headers['content-type']?.startsWith('application/x-www-form-urlencoded')
  request.rawBody = Buffer.from(isForm ? stringify(body as never) : JSON.stringify(body))
  return undefined
}

/** Failing the response's body would cut it too, but the adapter prints that on stderr. */
export function hangUp(env: unknown): void {
  const outgoing: ServerResponse | undefined = Object(env).outgoing
  if (!outgoing?.writableFinished) outgoing?.destroy()
}

/** Express and Hono take a mount's prefix off the path, and the request as it arrived still has it. */
export function baseUrlOf(request: Request, env: unknown): string {
  const url = new URL(request.url)
  const incoming: Mounted | undefined = Object(env).incoming
  const target = incoming?.originalUrl ?? incoming?.url ?? request.url
  // Not resolved against a base, which would read a path that begins with // as another host.
  const whole = URL.parse(target.startsWith('/') ? url.origin + target : target)?.pathname ?? ''
  const prefix = whole.endsWith(url.pathname) ? whole.slice(0, -url.pathname.length) : whole
  const isSecure = request.headers.get('x-forwarded-proto') === 'https'
  return `${isSecure ? 'https:' : url.protocol}//${url.host}${prefix}`
}
