import { context, propagation, SpanKind, SpanStatusCode, trace } from '@opentelemetry/api'
import { Counter, Histogram, Registry } from 'prom-client'
import { type Host, perHost } from '../module.ts'

/** What is learnt of a request while it is answered, and is safe to record. */
export interface Seen {
  /** The pattern, since a path may hold a secret and a query a guest's address. */
  route?: string
  by?: string
  /** Only once the caller has been admitted to it. */
  tenant?: string
  runId?: string
}

const METHODS = ['GET', 'HEAD', 'POST', 'PUT', 'DELETE', 'PATCH', 'OPTIONS']

/** This process's own, for all tenants together. */
export const requestMetrics = perHost(() => {
  const registry = new Registry()
  const registers = [registry]
  return {
    registry,
    count: new Counter({
      name: 'certeza_http_requests_total',
      help: 'Requests that this process has answered',
      labelNames: ['method', 'route', 'status'],
      registers,
    }),
    duration: new Histogram({
      name: 'certeza_http_request_duration_seconds',
      help: "Time until a response's headers were ready",
      labelNames: ['method', 'route'],
      buckets: [0.005, 0.025, 0.1, 0.25, 1, 2.5, 10],
      registers,
    }),
  }
})

/** Answers a request inside a span, and then counts and logs it. */
export function observed(
  host: Host,
  request: Request,
  answer: (seen: Seen) => Promise<Response>,
): Promise<Response> {
  const method = METHODS.includes(request.method) ? request.method : '_OTHER'
  const startedAt = performance.now()
  const active = context.active()
  // An app that instruments its own HTTP server has already continued the caller's trace.
  const isNested = trace.getSpan(active)?.isRecording()
  const parent = isNested ? active : propagation.extract(active, request.headers, HEADERS)
  const kind = isNested ? SpanKind.INTERNAL : SpanKind.SERVER
  const options = { kind, attributes: { 'http.request.method': method } }

  return trace.getTracer('certeza').startActiveSpan(method, options, parent, async (span) => {
    const seen: Seen = {}
    const response = await answer(seen)
    const { status } = response
    const { route, by, tenant, runId } = seen
    const ms = performance.now() - startedAt

    if (route) span.updateName(`${method} ${route}`)
    if (status >= 500) span.setStatus({ code: SpanStatusCode.ERROR })
    span.setAttributes({
      'http.route': route,
      'http.response.status_code': status,
      'certeza.tenant': tenant,
      'certeza.run.id': runId,
    })
    span.end()

    const { count, duration } = requestMetrics(host)
    count.inc({ method, route: route ?? 'other', status })
    duration.observe({ method, route: route ?? 'other' }, ms / 1000)

    // Probes and the console's files would drown the rest.
    if (by !== undefined || !response.ok || method !== 'GET') {
      const ids = span.spanContext()
      const traceId = trace.isSpanContextValid(ids) ? ids.traceId : undefined
      host.log.info(
        { method, route, status, ms: Math.round(ms), tenant, by, runId, traceId },
        'request',
      )
    }
    return response
  })
}

const HEADERS = {
  keys: (headers: Headers): string[] => [...headers.keys()],
  get: (headers: Headers, name: string): string | undefined => headers.get(name) ?? undefined,
}
