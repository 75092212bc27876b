import { type Duration, toTimerMs } from '../core/duration.ts'
import { checkOptions } from '../core/options.ts'
import type { Blobs } from '../store/blobs/blobs.ts'
import { type Definitions, definitionsOf } from '../store/definitions.ts'
import type { Connection } from '../store/driver.ts'
import { joined } from '../store/joined.ts'
import { type Capacities, capacitiesOf } from './capacity/api.ts'
import type { InputThen } from './context/types.ts'
import { type Runs, runsOf } from './control/api.ts'
import { rerunFailed } from './control/rerun.ts'
import type { Core } from './core.ts'
import { type Effects, effectsOf } from './effects/api.ts'
import type { Signalled, SignalOptions, SignalTarget, StartOptions } from './intake.ts'
import { type Confinement, DEFAULT_TENANT } from './runs/locate.ts'
import type { Started } from './runs/start-options.ts'
import type { Workflow } from './runs/workflow.ts'
import { type Schedules, schedulesOf } from './schedules/api.ts'
import { type Tasks, tasksOf } from './tasks/api.ts'

declare const outputType: unique symbol

/** A run's id. The one that `start` gives carries the workflow's output type to `result`. */
export type RunId<Output = unknown> = string & { readonly [outputType]?: Output }

/** What callers can do: for one tenant, or on the engine itself for all of them. */
export interface Client {
  /** Resolves once the run is committed. */
  start<Given, Output>(
    workflow: Workflow<Given, Output>,
    ...rest: InputThen<NoInfer<Given>, StartOptions>
  ): Promise<Started & { id: RunId<Output> }>
  /** By name: the newest version that this engine has registered. */
  start(workflow: string, input?: unknown, options?: StartOptions): Promise<Started>
  /** Resolves once the signal is committed. Throws `RunEnded` if the run has ended. */
  signal(
    target: SignalTarget,
    name: string,
    payload?: unknown,
    options?: SignalOptions,
  ): Promise<Signalled>
  /** The run's output, or its error thrown, from any process. Without `timeout` it waits for ever. */
  result<Output = unknown>(id: RunId<Output>, options?: { timeout?: Duration }): Promise<Output>
  /** A transaction on the engine's database, for your own SQL and for the `transaction` options. */
  transaction<Result>(work: (transaction: Connection) => Promise<Result>): Promise<Result>
  readonly runs: Runs
  readonly effects: Effects
  readonly tasks: Tasks
  readonly capacities: Capacities
  /** On the engine itself, these three are the default tenant's. */
  readonly schedules: Schedules
  readonly definitions: Definitions
  readonly blobs: Blobs
}

/** With a `transaction`, every call but `result` and those of `blobs` takes part in it. */
export function clientOf(core: Core, tenant: Confinement, transaction?: Connection): Client {
  const { registry, intake, results } = core
  const database = transaction ? joined(core.database, transaction) : core.database
  const placed = <Options>(options: Options): Options =>
    transaction ? { ...options, transaction } : options
  const own = tenant ?? DEFAULT_TENANT
  return {
    start: async (given: Workflow | string, input?: unknown, options: StartOptions = {}) =>
      core.admit(() => {
        const workflow = registry.resolve(given)
        core.onStart?.(workflow)
        return intake.start(tenant, workflow, input, placed(options))
      }),
    signal: (target, name, payload, options = {}) =>
      core.admit(() => intake.signal(tenant, target, name, payload, placed(options))),
    async result(id, options = {}) {
      checkOptions('result', options, ['timeout'])
      const timeoutMs =
        options.timeout === undefined ? undefined : toTimerMs('timeout', options.timeout)
      return (await results.wait(tenant, id, timeoutMs)) as never
    },
    transaction: (work) => database.applicationTransaction(work),
    runs: runsOf(database, tenant),
    effects: effectsOf({ database, effects: registry.effects, rerunFailed }, tenant),
    tasks: tasksOf(database, tenant),
    capacities: capacitiesOf(database, tenant),
    schedules: schedulesOf(database, own, registry.resolve),
    definitions: definitionsOf(database, own),
    blobs: core.blobs.forTenant(own),
  }
}
