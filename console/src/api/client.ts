import { forgetSession } from './cache.ts'
import { noteConnection } from './connection.ts'
import { Problem } from './problem.ts'
import type { Method, PartsThen, Path, Reply } from './types.ts'

export type Api = {
  [M in Method]: <P extends Path<M>>(path: P, ...parts: PartsThen<M, P>) => Promise<Reply<M, P>>
}

export interface AnyParts {
  path?: Record<string, string | number>
  query?: object
  body?: unknown
}

const METHODS: Method[] = ['get', 'post', 'put', 'delete']
/** What a proxy answers when the server is down, and the server when its database is. */
const GATEWAY = [502, 503, 504]

/** A route's address, also for a link to a download. */
export function apiUrl(tenant: string, route: string, { path, query }: AnyParts = {}): string {
  const full = route.startsWith('/v1/') ? route : `/v1/tenants/{tenant}${route}`
  const values: AnyParts['path'] = { tenant, ...path }
  const filled = full.replace(/\{(\w+)\}/g, (_, name) => encodeURIComponent(values[name] ?? ''))
  const url = new URL(`.${filled}`, document.baseURI)
  for (const [name, value] of Object.entries(query ?? {})) {
    for (const each of [value ?? []].flat()) url.searchParams.append(name, each)
  }
  return url.href
}

export async function request(
  url: string,
  init: RequestInit,
  send: (url: string, init: RequestInit) => Promise<Response> = fetch,
): Promise<unknown> {
  let response: Response
  let text: string
  try {
    response = await send(url, init)
    text = await response.text()
  } catch (error) {
    if (init.signal?.aborted) throw error
    noteConnection(false)
    throw new Problem(0, { code: 'unreachable' })
  }
  const isJson = /json/.test(response.headers.get('content-type') ?? '')
  const value = isJson && text ? JSON.parse(text) : undefined
  const reached = !GATEWAY.includes(response.status)
  noteConnection(reached)
  if (response.ok) return value
  if (response.status === 401 && !url.endsWith('/v1/session')) forgetSession()
  throw new Problem(response.status, value ?? { code: reached ? 'internal' : 'unreachable' })
}

/** `keyFor` gives a POST its Idempotency-Key, from a text that is the same for the same request. */
export function createApi(tenant: string, keyFor?: (request: string) => string): Api {
  const call =
    (method: Method) =>
    (route: string, parts: AnyParts = {}): Promise<unknown> => {
      const url = apiUrl(tenant, route, parts)
      const given = parts.body ?? (method === 'post' ? {} : undefined)
      const body = given instanceof Blob ? given : JSON.stringify(given)
      const headers = new Headers()
      if (typeof body === 'string') headers.set('content-type', 'application/json')
      if (keyFor && method === 'post') headers.set('idempotency-key', keyFor(`${url} ${sum(body)}`))
      return request(url, { method: method.toUpperCase(), headers, body })
    }
  return Object.fromEntries(METHODS.map((method) => [method, call(method)])) as Api
}

function sum(body: string | Blob): string {
  if (typeof body === 'string') return body
  return body instanceof File ? `${body.name} ${body.size} ${body.lastModified}` : `${body.size}`
}
