import { capacity, workflow } from 'certeza'
import { vi } from 'vitest'
import { modules } from '../../../src/cli/modules.ts'
import { openApiDocument } from '../../../src/server/openapi.ts'
import { routesOf } from '../../../src/server/routes/index.ts'
import { shop } from '../../effects/carrier.ts'
import { temporaryFolder } from '../../support/engine.ts'
import { listen } from '../../support/listen.ts'
import { serve } from '../../support/server.ts'
import { bearer, exchange, review } from '../support.ts'
import { sampler } from './samples.ts'
import { BODIES, FORM_TYPE, GENERIC, SEEDS } from './seeds.ts'

export const TENANT_PATH = '/v1/tenants/{tenant}'

const scanner = capacity({ name: 'scanner', slots: 1 })
const scan = workflow({ name: 'scan' }, (ctx) => ctx.step('scan', () => 1, { capacity: scanner }))

/** All that `certeza serve` has, with its operations in OpenAPI's terms, the internal ones too. */
export async function openSite(stage) {
  const { engine } = await shop(stage, {
    script: ['lose'],
    workflows: () => [review, scan],
    work: { blobs: temporaryFolder() },
  })
  // Nothing that these tests ask for may reach a real mail server.
  vi.stubEnv('CERTEZA_SMTP_URL', undefined)
  const served = await serve(engine, { modules: modules() })
  const receiver = await listen((_, response) => response.end())
  const document = JSON.parse(JSON.stringify(openApiDocument(routesOf(modules()))))
  const { sample, faults } = sampler(document, receiver)
  const operations = Object.entries(document.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => {
      const local = path.replace(TENANT_PATH, '')
      const { content = {} } = operation.requestBody ?? {}
      return {
        ...{ ...operation, path, local, method: method.toUpperCase() },
        name: `${method.toUpperCase()} ${local}`,
        isTenants: path !== local,
        query: (operation.parameters ?? []).filter((parameter) => parameter.in === 'query'),
        schema: content['application/json']?.schema,
        type: Object.keys(content)[0]
          ?.replace('*/*', 'application/octet-stream')
          .replace('multipart/form-data', FORM_TYPE),
      }
    }),
  )
  const ids = new Map()

  /** A request that the route accepts, but for what `changes` says. */
  function requestFor(
    operation,
    { tenant = 'acme', key = undefined, params = {}, query = {} } = {},
  ) {
    const { method, schema, type, name } = operation
    const path = operation.path.replace(/\{(\w+)\}/g, (whole, param, at) => {
      const place = operation.path.slice(0, at + whole.length).replace(TENANT_PATH, '')
      return params[param] ?? (param === 'tenant' ? tenant : (ids.get(place) ?? 'sample'))
    })
    const required = operation.query
      .filter(({ required }) => required)
      .map(({ name, schema }) => [name, sample(schema, name)])
    const search = Object.entries({ ...Object.fromEntries(required), ...query })
      .map((pair) => pair.join('='))
      .join('&')
    const value = BODIES[name]?.({ ids, receiver }) ?? (schema && sample(schema))
    const headers = { ...(key !== null && bearer(key)), ...(type && { 'content-type': type }) }
    const body = schema ? JSON.stringify(value) : value
    return { method, path: search ? `${path}?${search}` : path, headers, body, value }
  }

  const send = (request) => exchange(served.url, request)

  /** Makes one of a thing: by its seed, or else by the PUT or POST that the API has for it. */
  async function make(place, tenant) {
    const api = served.as(served.api.key, tenant)
    if (SEEDS[place]) return SEEDS[place]({ api, client: engine.tenant(tenant), ids, receiver })
    const maker = [`PUT ${place}`, `POST ${place.replace(/\/\{\w+\}$/, '')}`]
      .map((name) => operations.find((operation) => operation.name === name))
      .find(Boolean)
    const made = maker && (await send(requestFor(maker, { tenant })))
    const id = made?.status < 300 && (maker.method === 'PUT' ? 'sample' : made.body.id)
    if (id) return id
    const why = maker
      ? `${maker.name} gave ${JSON.stringify(made.body)}, so give it a body in BODIES`
      : 'add one to SEEDS'
    throw new Error(
      `The test has no id for ${place}: ${why}, in test/server/generated/seeds.ts. ` +
        'If the parameter names nothing that a tenant owns, add it to GENERIC there.',
    )
  }

  return {
    ...{ ...served, document, operations, faults, requestFor, send },
    /** Gives the tenant one of everything that a path can name. Nothing changes by itself afterwards. */
    async seed(tenant) {
      const places = new Set(
        operations.filter(({ isTenants }) => isTenants).flatMap(({ local }) => placesIn(local)),
      )
      // Seeds may need each other, in the order written.
      for (const place of new Set([...Object.keys(SEEDS), ...places])) {
        if (places.has(place) && !GENERIC.includes(place)) ids.set(place, await make(place, tenant))
      }
      await engine.worker.stop()
    },
  }
}

/** Each parameter of a path, with all that comes before it. */
export function placesIn(path) {
  return [...path.matchAll(/\}/g)].map(({ index }) => path.slice(0, index + 1))
}
