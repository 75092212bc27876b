import { pino } from 'pino'
import type { Duration } from '../core/duration.ts'
import { CertezaError } from '../core/errors.ts'
import type { Module } from '../server/index.ts'
import { onStopSignal } from './interrupt.ts'
import { modules } from './modules.ts'
import { type Service, type ServiceOptions, startService } from './service.ts'
import { describeBlobs } from './shared-blobs.ts'
import { describeLocation, type StorageOptions } from './storage.ts'
import { counted, print } from './terminal.ts'
import { loadWorkflows } from './workflows/load.ts'

export interface ServiceFlags extends StorageOptions {
  workflows?: string[]
  host: string
  port?: number
  publicUrl?: string
  /** False for `--no-worker`. */
  worker?: boolean
  concurrency?: number
  lease?: Duration
  retention?: Duration
  drainTimeout?: Duration
  logLevel: string
}

/** What the flags and the environment ask for. Secrets have no flags, which other users could read. */
export async function serviceOptions(
  flags: ServiceFlags,
  served?: Module[],
): Promise<ServiceOptions> {
  const { database, schema, blobs, retention, host, port, concurrency, lease } = flags
  const { entries, ...code } = await loadWorkflows(flags.workflows ?? [])
  return {
    engine: { database, schema, blobs, retention, ...code },
    server: {
      modules: served ?? modules(process.env, entries),
      adminKey: process.env.CERTEZA_ADMIN_KEY?.trim() || undefined,
      secret: listFrom('CERTEZA_SECRET'),
      allowHosts: listFrom('CERTEZA_ALLOW_HOSTS'),
      publicUrl: flags.publicUrl,
    },
    work: flags.worker === false ? undefined : { concurrency, lease },
    listen: port === undefined ? undefined : { host, port },
    drainTimeout: flags.drainTimeout,
    log: pino({ name: 'certeza', level: flags.logLevel }, process.stderr),
  }
}

function listFrom(variable: string): string[] {
  return process.env[variable]?.split(/[\s,]+/).filter(Boolean) ?? []
}

export async function serve(flags: ServiceFlags): Promise<void> {
  const options = await serviceOptions(flags)
  await runService(options, async (service) => {
    const blobs = await describeBlobs(service, options)
    print(`Certeza is serving at ${service.url}`, ...summary(options, flags), ...blobs)
    await printAccess(service, flags.publicUrl)
  })
}

export async function work(flags: ServiceFlags): Promise<void> {
  const options = await serviceOptions(flags)
  // Left to `serve` to make, where somebody is watching for it.
  options.server.adminKey ??= null
  if (options.listen) options.listen.probesOnly = true
  await runService(options, async (service) => {
    const probes = service.url ? [`  Probes     ${service.url}/healthz, /readyz and /metrics`] : []
    const blobs = await describeBlobs(service, options)
    print('Certeza is working', ...summary(options, flags), ...probes, ...blobs)
  }).catch((error: unknown) => {
    if (!(error instanceof CertezaError && error.code === 'database_locked')) throw error
    throw new CertezaError(
      error.code,
      `${error.message}\n\`certeza serve\` has a worker of its own. For more workers, move the data ` +
        'to PostgreSQL with `certeza export` and `certeza import`.',
    )
  })
}

/** Starts the service, tells `announce`, and drains it once the process is asked to stop. */
export async function runService(
  options: ServiceOptions,
  announce: (service: Service) => Promise<void> | void,
): Promise<void> {
  const stopped = new Promise<string>(onStopSignal)
  // Steps in flight matter more than a log that nobody reads any more.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {})
  const { log } = options
  const service = await startService(options)
  try {
    await announce(service)
    log.info({ url: service.url }, 'started')
    log.info({ signal: await stopped }, 'draining')
  } finally {
    await service.close()
  }
  log.info({}, 'stopped')
}

/** On stdout, and never in the log. */
export async function printAccess({ server, url }: Service, publicUrl?: string): Promise<void> {
  if (server.newAdminKey) {
    print('', 'The admin key is shown only now. Keep it:', `  ${server.newAdminKey}`)
  }
  const link = await server.signInLink(publicUrl ?? url)
  print('', 'Sign in to the console with this link, which works once, within an hour:', `  ${link}`)
}

function summary({ engine, work }: ServiceOptions, { database, schema }: ServiceFlags): string[] {
  const { workflows = [], effects = [] } = engine
  const code = `${counted(workflows.length, 'workflow')} and ${counted(effects.length, 'effect')}`
  return [
    `  Data       ${describeLocation(database)}, schema ${schema}`,
    `  Your code  ${workflows.length + effects.length > 0 ? code : 'none; add it with --workflows FILE'}`,
    ...(work ? [] : ['  Worker     none here; run `certeza worker`']),
  ]
}
