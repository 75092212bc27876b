import type { Core } from '../../engine/core.ts'
import { clientOf } from '../../engine/surface.ts'

import type { Credential } from '../access/access.ts'
import { credentialOf } from '../access/credentials.ts'
import type { Caller } from '../access/roles.ts'
import { recordTenant } from '../access/tenants.ts'
import type { Seen } from '../metrics/requests.ts'
import type { Host } from '../module.ts'
import {
  type RootRoute,
  type Route,
  type Store,
  successStatus,
  type TenantInput,
  type TenantRoute,
} from '../route.ts'
import { idempotencyKeyOf, once, Repeated } from './idempotency.ts'
import { checkParams, readInput } from './input.ts'
import { toJson } from './json.ts'
import { Problem } from './problem.ts'

export interface Exchange {
  host: Host
  core: Core
  raw: Request
  baseUrl: string
  params: Record<string, string>
  seen: Seen
  hangUp(): void
}

/** Checks who asks and what they sent, and runs the route's handler. */
export function answer(route: Route, exchange: Exchange): Promise<Response> {
  return 'roles' in route ? answerTenant(route, exchange) : answerRoot(route, exchange)
}

async function answerRoot(route: RootRoute, exchange: Exchange): Promise<Response> {
  const { host, raw, baseUrl, params } = exchange
  const caller = route.needsKey ? (await identify(exchange)).caller : null
  const input = await readInput(route, raw, checkParams(params))
  const headers = new Headers()
  const result = await route.handle({ ...input, host, raw, baseUrl, caller, headers } as never)
  return result instanceof Response ? result : respond(route, toJson(result), headers)
}

async function answerTenant(route: TenantRoute, exchange: Exchange): Promise<Response> {
  const { host, core, raw, baseUrl, hangUp } = exchange
  const { caller, credential } = await identify(exchange)
  const { tenant = '', ...params } = checkParams(exchange.params)
  authorize(route, caller, tenant)
  exchange.seen.tenant = tenant
  const key = route.method === 'post' ? idempotencyKeyOf(raw) : undefined
  const { content, ...input } = await readInput(route, raw, params)

  let written = false
  const write: TenantInput['write'] = (work, own) => {
    written = true
    return host.transaction(tenant, (store) => {
      if (key === undefined) return work(store)
      const request = [route.id, params, input.query, own ?? content()]
      const sealWith = route.secret ? credential.secret : undefined
      return once(store.database, { tenant, key, request, sealWith }, () => work(store))
    })
  }
  const stillAllowed = async (): Promise<boolean> => !!(await host.access.identify(credential))
  const given = { ...input, host, raw, baseUrl, tenant, caller, stillAllowed, hangUp, write }
  const handle = (store: Store): Promise<unknown> => route.handle({ ...given, ...store } as never)

  const isRead = route.method === 'get'
  const inTransaction = route.transaction ? route.transaction === 'if keyed' && key : !isRead
  try {
    if (!isRead) await recordTenant(host, tenant)
    const result = await (inTransaction
      ? write(handle)
      : handle({ database: core.database, client: clientOf(core, tenant) }))
    if (result instanceof Response) return result
    // So that the request that started or changed a run is found with the run's own spans.
    if (route.path.startsWith('/runs'))
      exchange.seen.runId = Object(result).runId ?? Object(result).id
    if (key !== undefined && !written) await write(async () => result)
    return respond(route, toJson(result))
  } catch (error) {
    if (!(error instanceof Repeated)) throw error
    // That was a rollback. Only a commit makes sure that a standby has the first answer's work.
    await host.database.transaction(async () => {})
    return respond(route, error.json, new Headers({ 'idempotent-replayed': 'true' }))
  }
}

async function identify(exchange: Exchange): Promise<{ caller: Caller; credential: Credential }> {
  const credential = credentialOf(exchange.raw, exchange.baseUrl)
  const caller = await exchange.host.access.identify(credential)
  exchange.seen.by = caller?.name
  if (caller) return { caller, credential }
  throw new Problem(
    'unauthorized',
    credential.kind === 'key'
      ? 'This key is unknown or has been revoked.'
      : 'This session has ended. Sign in again.',
  )
}

function authorize({ roles }: TenantRoute, caller: Caller, tenant: string): void {
  if (caller.tenant !== null && caller.tenant !== tenant) {
    throw new Problem('forbidden', `This key belongs to the tenant "${caller.tenant}".`)
  }
  if (!roles.includes(caller.role)) {
    const needed = roles.join(' or ')
    throw new Problem('forbidden', `This key's role is ${caller.role}. Use one that is ${needed}.`)
  }
}

function respond(route: Route, json: string, headers = new Headers()): Response {
  const hasBody = route.response !== undefined
  if (hasBody) headers.set('content-type', 'application/json')
  return new Response(hasBody ? json : null, { status: successStatus(route), headers })
}
