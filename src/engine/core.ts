import { type Duration, toMs } from '../core/duration.ts'
import { CertezaError, toError } from '../core/errors.ts'
import { checkFunction } from '../core/options.ts'
import { type BlobStore, openBlobs } from '../store/blobs/blobs.ts'
import { Database, engineClosed } from '../store/database.ts'
import type { Driver } from '../store/driver.ts'
import { migrate } from '../store/migrate.ts'
import { engineMigrations } from '../store/migrations/index.ts'
import { checkSchemaName, type DatabaseLocation, defaultBlobs } from '../store/open.ts'
import type { Effect } from './effects/definition.ts'
import { Intake } from './intake.ts'
import { Registry } from './registry.ts'
import { Results } from './runs/results.ts'
import { warnIfUnattended } from './runs/unattended.ts'
import type { Workflow } from './runs/workflow.ts'
// Its routines are installed with the schema, which may be before a server is imported.
import './tallies/gauges.ts'
import { LocalWorker, type WorkerSetting, type WorkOptions } from './worker/worker.ts'

export interface EngineOptions {
  /** A `postgres://` URL, a `pg` Pool, or `{ folder }` for the embedded database. */
  database: DatabaseLocation
  /** Every version that this engine's workers should execute. */
  workflows?: readonly Workflow[]
  effects?: readonly Effect[]
  /** Where all its tables live. Default `certeza`. */
  schema?: string
  /** A folder, or an `s3://` URL. The embedded database has a folder of its own by default. */
  blobs?: string
  /** How long ended runs are kept. Default: for ever. */
  retention?: Duration
  /** Hears of background trouble, such as a database outage. Default: a line on stderr. */
  onError?(error: Error): void
}

export const ENGINE_OPTIONS = [
  'database',
  'workflows',
  'effects',
  'schema',
  'blobs',
  'retention',
  'onError',
] as const

const REPEAT_REPORT_MS = 30_000

/** The parts of one engine, and their lifetime. */
export class Core {
  readonly database: Database
  readonly registry: Registry
  readonly blobs: BlobStore
  readonly intake: Intake
  readonly results: Results
  /** Only without `onError`: whoever gives one has their own logs, and metrics on the queue. */
  onStart: ((workflow: Workflow) => void) | undefined
  readonly #setting: WorkerSetting
  readonly #workers = new Set<LocalWorker>()
  #admitting = true
  #admitted = 0
  #onQuiet: (() => void) | undefined
  #closed: Promise<void> | undefined

  /** Checks the options before `connect` is called, and migrates before it resolves. */
  static async open(
    options: Partial<EngineOptions>,
    connect: () => Promise<Driver>,
  ): Promise<Core> {
    const { workflows = [], effects = [], schema = 'certeza', retention, database } = options
    checkSchemaName(schema)
    if (options.onError !== undefined) checkFunction('onError', options.onError)
    const registry = new Registry(workflows, effects)
    const retentionMs = retention === undefined ? undefined : toMs('retention', retention)
    const blobs = openBlobs(options.blobs ?? defaultBlobs(database))
    const onError = reporter(options.onError)
    const core = new Core(new Database(await connect(), schema, onError), registry, blobs, {
      retentionMs,
      onError,
    })
    if (!options.onError) core.onStart = warnIfUnattended(core.database)
    try {
      await migrate(core.database, engineMigrations)
    } catch (error) {
      await core.close()
      throw error
    }
    return core
  }

  private constructor(
    database: Database,
    registry: Registry,
    blobs: BlobStore,
    more: Pick<WorkerSetting, 'retentionMs' | 'onError'>,
  ) {
    this.database = database
    this.registry = registry
    this.blobs = blobs
    this.results = new Results(database)
    this.intake = new Intake(database, this.results, this.#workers)
    const { workflows, effects, lanes } = registry
    this.#setting = { ...more, database, results: this.results, workflows, effects, lanes }
  }

  async work(options: WorkOptions, overrides?: Partial<WorkerSetting>): Promise<LocalWorker> {
    if (this.#closed) throw engineClosed()
    if (this.registry.lanes.length === 0) {
      throw new CertezaError(
        'invalid_option',
        'A worker would have nothing to run. Pass workflows to createEngine.',
      )
    }
    const worker = new LocalWorker({ ...this.#setting, ...overrides }, options)
    await this.admit(async () => {
      await worker.start()
      this.#workers.add(worker)
    })
    return worker
  }

  /** A caller's request that closing waits for. */
  async admit<Result>(request: () => Promise<Result>): Promise<Result> {
    if (!this.#admitting) throw engineClosed()
    this.#admitted++
    try {
      return await request()
    } finally {
      if (--this.#admitted === 0) this.#onQuiet?.()
    }
  }

  close(): Promise<void> {
    this.#closed ??= this.#close()
    return this.#closed
  }

  async #close(): Promise<void> {
    const stopWorkers = (): Promise<unknown> =>
      Promise.all([...this.#workers].map((worker) => worker.stop()))
    // Steps that are draining may still start and signal runs.
    await stopWorkers()
    this.#admitting = false
    if (this.#admitted > 0) {
      await new Promise<void>((resolve) => {
        this.#onQuiet = resolve
      })
    }
    // One may have been starting.
    await stopWorkers()
    this.results.close()
    await Promise.all([this.database.close(), this.blobs.close()])
  }
}

/** An outage fails every loop many times a second; once in a while is enough to hear of it. */
function reporter(
  onError = (error: Error): void => console.error(`certeza: ${error.message}`),
): (error: unknown) => void {
  let reportedAt = Number.NEGATIVE_INFINITY
  const reported = new Set<string>()
  return (thrown) => {
    const error = toError(thrown)
    if (error instanceof CertezaError && error.code === 'closed') return
    if (performance.now() - reportedAt > REPEAT_REPORT_MS) {
      reported.clear()
      reportedAt = performance.now()
    }
    if (reported.has(error.message)) return
    reported.add(error.message)
    // Later, so that a handler that throws cannot break the loop that is reporting.
    queueMicrotask(() => onError(error))
  }
}
