import { createServer } from 'certeza/server'
import { expect, onTestFinished } from 'vitest'
import { coreOf } from '../../src/engine/engine.ts'
import { routesOf } from '../../src/server/routes/index.ts'
import { listen } from './listen.ts'

export const ADMIN_KEY = 'the-admin-key-of-these-tests'

/**
 * Serves an engine (of a stage, or a test engine) over a real socket. `api` is the admin in the
 * tenant `acme`. Every JSON answer is held to its route's schema, and an unexpected error fails the test.
 */
export async function serve(engine, options = {}) {
  const logs = []
  const level = (level) => (fields, message) => logs.push({ level, message, ...fields })
  const logger = { info: level('info'), warn: level('warn'), error: level('error') }
  let server
  const url = await listen((request, response) => server.listener(request, response))
  server = await createServer({
    ...{ engine, adminKey: ADMIN_KEY, publicUrl: url, allowHosts: ['127.0.0.1'], logger },
    ...options,
  })
  onTestFinished(async () => {
    await server.close()
    expect(logs.filter(({ level, error }) => level === 'error' && error?.stack)).toEqual([])
  })
  const routes = routesOf(options.modules)
  const as = (key, tenant = 'acme') => apiClient(url, routes, key, tenant)
  return {
    url,
    server,
    logs,
    database: coreOf(engine).database,
    as,
    api: as(ADMIN_KEY),
    /** Makes a key, and gives a client that uses it. */
    async withRole(role, tenant = 'acme', name = `${role} key`) {
      const { secret } = await as(ADMIN_KEY, tenant).ok('POST', '/keys', { name, role })
      return as(secret, tenant)
    },
  }
}

export function apiClient(url, routes, key, tenant) {
  const base = `${url}/v1/tenants/${encodeURIComponent(tenant)}`

  /** A string or bytes is sent as it is; anything else as JSON. */
  async function send(method, path, body?, headers = {}) {
    const response = await fetch(base + path, {
      method,
      headers: {
        'content-type': 'application/json',
        ...(key && { authorization: `Bearer ${key}` }),
        ...headers,
      },
      body: typeof body === 'string' || ArrayBuffer.isView(body) ? body : JSON.stringify(body),
    })
    const isJson = /json/.test(response.headers.get('content-type') ?? '')
    const reply = await (isJson ? response.json() : response.text())
    const schema = response.ok && routeAt(routes, method, path)?.response
    // Parsing drops fields that the schema lacks, so this also finds those.
    if (typeof schema === 'object') expect(reply).toEqual(pick(schema.parse(reply), reply))
    return { status: response.status, headers: response.headers, body: reply }
  }

  return {
    key,
    base,
    send,
    /** The body of an answer that must be a success. */
    async ok(method, path, body?, headers?) {
      const reply = await send(method, path, body, headers)
      if (reply.status < 300) return reply.body
      throw new Error(`${method} ${path}: ${reply.status} ${JSON.stringify(reply.body)}`)
    },
  }
}

/** `parsed` without the defaults that parsing added. */
function pick(parsed, given) {
  if (typeof parsed !== 'object' || parsed === null || parsed instanceof Date) return given
  if (Array.isArray(parsed)) return parsed.map((item, at) => pick(item, given[at]))
  const keys = Object.keys(parsed).filter((key) => key in Object(given))
  return Object.fromEntries(keys.map((key) => [key, pick(parsed[key], given[key])]))
}

function routeAt(routes, method, path) {
  const matches = ({ path: pattern }) =>
    new RegExp(`^${pattern.replaceAll(/\{\w+\}/g, '[^/]+')}$`).test(path.split('?')[0])
  return routes
    .filter((route) => route.roles && route.method === method.toLowerCase() && matches(route))
    .sort((a, b) => a.path.split('{').length - b.path.split('{').length)[0]
}
