import type { IncomingMessage, ServerResponse } from 'node:http'
import { CertezaError } from '../core/errors.ts'
import { checkFunction, checkOptions, invalidOption } from '../core/options.ts'
import { AddressGuard } from '../engine/effects/guard.ts'
import { coreOf, engineOf } from '../engine/engine.ts'
import { clientOf } from '../engine/surface.ts'
import type { Client } from '../index.ts'
import { joined } from '../store/joined.ts'
import { migrate } from '../store/migrate.ts'
import { Access } from './access/access.ts'
import { createHandler } from './http/app.ts'
import { listenerOf } from './http/mounting.ts'
import { type Logger, quietLogger } from './log.ts'
import type { Host, Module, Parts } from './module.ts'
import { allModules, routesOf } from './routes/index.ts'
import { Secrets } from './secrets.ts'
import { keepSweeping } from './sweeping.ts'

export interface ServerOptions {
  /** The engine's workers also take on the server's own work, such as delivering webhooks. */
  engine: Omit<Client, 'result'>
  modules?: readonly Module[]
  /** Reaches every tenant. By default one is made at the first start; with null there is none. */
  adminKey?: string | null
  /** Encrypts stored credentials. Of several, the first encrypts and the others still decrypt. */
  secret?: string | readonly string[]
  /** Where people and providers reach this server, with the path that it is mounted at. */
  publicUrl?: string
  /** Private hosts that tenants' URLs may reach: names, addresses or CIDR ranges. */
  allowHosts?: readonly string[]
  /** Default: warnings and errors, as JSON lines on stderr. */
  logger?: Logger
}

export interface Server {
  /** For Hono's `app.mount`, or anything else that speaks `Request` and `Response`. */
  fetch(request: Request, env?: unknown): Promise<Response>
  /** For Express's `app.use`, or `http.createServer`. */
  listener(request: IncomingMessage, response: ServerResponse): void
  /** The admin key, if this start has made it. It cannot be read again. */
  readonly newAdminKey: string | undefined
  /** A link that signs the admin in to the console: once, within an hour. */
  signInLink(baseUrl?: string): Promise<string>
  /** Ends event streams and background work. Close the engine afterwards. */
  close(): Promise<void>
}

const SHORTEST_SECRET = 16

/** The HTTP API and the console of an engine. It brings its own tables up to date. */
export async function createServer(options: ServerOptions): Promise<Server> {
  checkServerOptions(options)
  const core = coreOf(options.engine)
  const guard = new AddressGuard(options.allowHosts ?? [])
  const modules = allModules(options.modules)
  const closing = new AbortController()
  const ownWorkflows = new Set<string>()
  const ownEffects = new Set<string>()
  for (const { migrations } of modules) if (migrations) await migrate(core.database, migrations)
  const host: Host = {
    engine: engineOf(core),
    database: core.database,
    transaction: (tenant, work) =>
      core.database.connected((connection) =>
        work({
          database: joined(core.database, connection),
          client: clientOf(core, tenant, connection),
        }),
      ),
    guard,
    secrets: await Secrets.open(core.database, [options.secret ?? []].flat()),
    access: await Access.open(core.database, options.adminKey),
    log: options.logger ?? quietLogger(),
    publicUrl: options.publicUrl && new URL(options.publicUrl).href.replace(/\/+$/, ''),
    modules: options.modules?.map(({ name }) => name) ?? [],
    routes: routesOf(options.modules),
    events: modules.flatMap(({ events = [] }) => events),
    ownWorkflows,
    ownEffects,
    closing: closing.signal,
  }
  let sweeping: Promise<void> | undefined
  const opened: Parts[] = []
  async function close(): Promise<void> {
    closing.abort()
    await Promise.all([sweeping, ...opened.splice(0).map((parts) => parts.close?.())])
  }
  try {
    for (const module of modules) {
      const parts = (await module.open?.(host)) ?? {}
      opened.push(parts)
      core.registry.add(parts.workflows ?? [], parts.effects ?? [])
      for (const { name } of parts.workflows ?? []) ownWorkflows.add(name)
      for (const { name } of parts.effects ?? []) ownEffects.add(name)
    }
  } catch (error) {
    await close()
    await host.access.forgetNewAdminKey()
    throw error
  }
  sweeping = keepSweeping(host, modules)
  const handler = createHandler(host, core)
  return {
    fetch: handler,
    listener: listenerOf(handler),
    newAdminKey: host.access.newAdminKey,
    async signInLink(baseUrl = host.publicUrl) {
      if (baseUrl === undefined) throw invalidOption('baseUrl', baseUrl, 'it, or set publicUrl')
      // After the #, it reaches no log, and a link preview does not spend it.
      return `${baseUrl.replace(/\/+$/, '')}/sign-in#${await host.access.newLinkToken()}`
    },
    close,
  }
}

function checkServerOptions(options: ServerOptions): void {
  checkOptions('createServer', options, [
    'engine',
    'modules',
    'adminKey',
    'secret',
    'publicUrl',
    'allowHosts',
    'logger',
  ])
  const { modules = [], adminKey, secret = [], publicUrl, logger } = options
  if (
    !Array.isArray(modules) ||
    !modules.every((module) => typeof module === 'object' && module?.name)
  ) {
    throw invalidOption('modules', modules, 'an array such as [journeys()]')
  }
  const secrets = { 'The admin key': [adminKey ?? []].flat(), 'The secret': [secret].flat() }
  for (const [what, values] of Object.entries(secrets)) {
    // The value is not shown.
    if (
      !values.every(
        (value) =>
          typeof value === 'string' && /^[!-~]+$/.test(value) && value.length >= SHORTEST_SECRET,
      )
    ) {
      throw new CertezaError(
        'invalid_option',
        `${what} must be at least ${SHORTEST_SECRET} ASCII characters, with no spaces. ` +
          'Make one with "openssl rand -hex 32".',
      )
    }
  }
  if (
    publicUrl !== undefined &&
    !(/^https?:\/\/[^?#@]+$/.test(publicUrl) && URL.canParse(publicUrl))
  ) {
    throw invalidOption('publicUrl', publicUrl, 'a URL such as https://certeza.example.com')
  }
  for (const level of ['info', 'warn', 'error'] as const) {
    if (logger !== undefined) checkFunction(`logger.${level}`, logger?.[level])
  }
}
