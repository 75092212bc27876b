import { encode } from '../core/codec.ts'
import { CertezaError } from '../core/errors.ts'
import { newId } from '../core/ids.ts'
import { checkName, checkOptions } from '../core/options.ts'
import { Batcher } from '../store/batcher.ts'
import { CALLER_PATIENCE_MS, type Database, type Sql } from '../store/database.ts'
import type { Connection } from '../store/driver.ts'
import { isOutage } from '../store/faults.ts'
import { together } from '../store/together.ts'
import {
  type Confinement,
  checkId,
  DEFAULT_TENANT,
  notFound,
  runEnded,
  tenantFilter,
} from './runs/locate.ts'
import type { Results } from './runs/results.ts'
import { type Absorbed, type NewRun, startRuns } from './runs/start.ts'
import {
  newRun,
  placement,
  START_RULES,
  type Started,
  type StartRules,
  started,
} from './runs/start-options.ts'
import type { Workflow } from './runs/workflow.ts'
import { type NewSignal, type SignalFate, sendSignals } from './signals/send.ts'

import type { LocalWorker } from './worker/worker.ts'

export interface StartOptions extends StartRules {
  /** Default `'default'`. */
  tenant?: string
  /** Yours: the run exists only if it commits. */
  transaction?: Connection
}

/** A run's id, or the key that it was started with. */
export type SignalTarget = string | { workflow: Workflow | string; key: string; tenant?: string }

export interface SignalOptions {
  /** A signal with the same name and key is delivered to a run once. */
  key?: string
  transaction?: Connection
}

export interface Signalled {
  runId: string
  /** False if its `key` had already been delivered. */
  delivered: boolean
}

/** Starts and signals from callers, committed in groups. */
export class Intake {
  readonly #database: Database
  readonly #results: Results
  readonly #workers: Iterable<LocalWorker>
  readonly #starts: Batcher<NewRun, Absorbed[string] | undefined>
  readonly #signals: Batcher<NewSignal, SignalFate>
  readonly #startWithin = together(
    (connection, runs: NewRun[]) => writeStarts(this.#database.within(connection), runs),
    ({ input }) => input.length,
  )
  readonly #signalWithin = together(
    (connection, signals: NewSignal[]) => writeSignals(this.#database.within(connection), signals),
    ({ value }) => value.length,
  )

  /** Starts that have been written once, perhaps with success. */
  readonly #tried = new WeakSet<NewRun>()

  constructor(database: Database, results: Results, workers: Iterable<LocalWorker>) {
    this.#workers = workers
    this.#database = database
    this.#results = results
    this.#starts = new Batcher(database, {
      flush: async (runs, sql) => (await this.#startHere(runs)) ?? writeStarts(sql, runs),
      size: ({ input }) => input.length,
      patienceMs: CALLER_PATIENCE_MS,
    })
    this.#signals = new Batcher(database, {
      flush: (signals, sql) => writeSignals(sql, signals),
      size: ({ value }) => value.length,
      patienceMs: CALLER_PATIENCE_MS,
    })
  }

  async start(
    confined: Confinement,
    workflow: Workflow,
    input: unknown,
    options: StartOptions,
  ): Promise<Started> {
    checkOptions('start', options, ['tenant', 'transaction', ...START_RULES])
    const tenant = tenantFilter(confined, options.tenant) ?? DEFAULT_TENANT
    const run = await newRun(workflow, input, { tenant, ...placement(options) })
    if (options.transaction !== undefined) {
      return started(run, await this.#startWithin(options.transaction, run))
    }
    this.#results.starting(run.id, tenant)
    try {
      return started(run, await this.#starts.add(run))
    } catch (error) {
      throw inDoubt(
        error,
        `Run ${run.id} may or may not have been started; a start with a key is safe to repeat.`,
      )
    }
  }

  async signal(
    confined: Confinement,
    target: SignalTarget,
    name: string,
    payload: unknown,
    options: SignalOptions,
  ): Promise<Signalled> {
    checkOptions('signal', options, ['key', 'transaction'])
    const signal: NewSignal = {
      ...address(confined, target),
      name: checkName("A signal's name", name),
      key: options.key === undefined ? newId() : checkName('key', options.key),
      value: encode(`The payload of signal "${name}"`, payload),
    }
    const { runId, fate } =
      options.transaction === undefined
        ? await this.#signals.add(signal).catch((error: unknown) => {
            throw inDoubt(
              error,
              'The signal may or may not have been kept; one with a key is safe to repeat.',
            )
          })
        : await this.#signalWithin(options.transaction, signal)
    if (runId === null || fate === 'missing') throw noSuchRun(signal)
    if (fate === 'delivered' || fate === 'repeated') {
      return { runId, delivered: fate === 'delivered' || options.key === undefined }
    }
    throw runEnded(runId, fate, 'signalled')
  }

  /** Offers the runs to this process's workers, which saves their trip through the queue. */
  async #startHere(runs: NewRun[]): Promise<(Absorbed[string] | undefined)[] | undefined> {
    // If an earlier write did commit, the run may be another worker's by now.
    if (runs.some((run) => this.#tried.has(run))) return undefined
    for (const run of runs) this.#tried.add(run)
    for (const worker of this.#workers) {
      const absorbed = await worker.startClaimed(runs)
      if (absorbed) return runs.map(({ id }) => absorbed[id])
    }
    return undefined
  }
}

async function writeStarts(sql: Sql, runs: NewRun[]): Promise<(Absorbed[string] | undefined)[]> {
  const absorbed = await sql.call(startRuns, runs)
  await sql.hint('wake')
  return runs.map(({ id }) => absorbed[id])
}

async function writeSignals(sql: Sql, signals: NewSignal[]): Promise<SignalFate[]> {
  const fates = await sql.call(sendSignals, signals)
  await sql.hint(
    'wake',
    fates.flatMap(({ runId }) => runId ?? []),
  )
  return fates
}

function address(
  confined: Confinement,
  target: SignalTarget,
): Pick<NewSignal, 'tenant' | 'runId' | 'workflow' | 'runKey'> {
  if (typeof target === 'string') return { tenant: confined ?? null, runId: checkId('run', target) }
  checkOptions("A signal's target", target, ['workflow', 'key', 'tenant'])
  const { workflow, key } = target
  return {
    tenant: tenantFilter(confined, target.tenant) ?? DEFAULT_TENANT,
    workflow: checkName(
      "The target's workflow",
      typeof workflow === 'string' ? workflow : workflow?.name,
    ),
    runKey: checkName("The target's key", key),
  }
}

function noSuchRun({ runId, workflow, runKey, tenant }: NewSignal): CertezaError {
  if (runId) return notFound('run', runId)
  return new CertezaError(
    'not_found',
    `Tenant "${tenant}" has no run of "${workflow}" with the key "${runKey}". Start it first.`,
  )
}

// A commit whose acknowledgement never came is a doubt like any other, and the caller must know.
function inDoubt(error: unknown, consequence: string): unknown {
  if (!isOutage(error)) return error
  return new CertezaError('database_unavailable', `${(error as Error).message} ${consequence}`, {
    cause: error,
  })
}
