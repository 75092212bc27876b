import type { Duration } from '../../core/duration.ts'
import type { RetryOptions } from '../../core/retry.ts'
import type { Capacity } from '../capacity/definition.ts'
import type { Effect } from '../effects/definition.ts'
import type { Started, StartRules } from '../runs/start-options.ts'
import { Workflow, type WorkflowOptions } from '../runs/workflow.ts'
import type { Answer } from '../tasks/close.ts'

export interface StepContext {
  /** Fires when the step times out, or its run is cancelled, ends or is taken over. */
  readonly abortSignal: AbortSignal
  /** From 1. */
  readonly attempt: number
  /** Says that the step is alive, with an optional line of progress for people. */
  readonly heartbeat: (progress?: string) => void
}

export interface StepOptions {
  retry?: RetryOptions
  /** The limit of one attempt. Default 30m. */
  timeout?: Duration
  /** The longest that an attempt may go without calling `heartbeat`. */
  heartbeatTimeout?: Duration
  capacity?: Capacity
}

export interface EffectCallOptions {
  /** Shares one intent among all of a tenant's runs that name it. */
  intent?: string
  /** In place of the effect's own. */
  capacity?: Capacity
}

export interface AskOptions<Choice extends string> {
  title: string
  choices: readonly Choice[]
  /** What the person needs to see. */
  payload?: unknown
  timeout?: Duration
}

export type OptionalStep<Value> =
  { ok: true; value: Value; error?: undefined } | { ok: false; value?: undefined; error: Error }

export type OptionalEffect<Value> =
  | { certainty: 'confirmed'; value: Value; error?: Error }
  | { certainty: 'unknown' | 'not_started'; value?: undefined; error: Error }

export type ReceivedSignal<Payload, Name extends string = string> =
  | { received: true; name: Name; payload: Payload }
  | { received: false; name?: undefined; payload?: undefined }

type Work<Value> = (context: StepContext) => Value | PromiseLike<Value>

/** The input may be left out where the workflow takes none. */
export type InputThen<Input, Options> = undefined extends Input
  ? [input?: Input, options?: Options]
  : [input: Input, options?: Options]

/** Everything that a workflow does goes through here. Code between these calls must be deterministic. */
export interface Context {
  readonly runId: string
  /** Unlike `runId`, the same in every rerun. For names and inputs that must not change. */
  readonly lineageId: string
  readonly tenant: string

  /** Runs `work`, with retries, and never again once it has finished. Unfinished, it may run twice. */
  step<Value>(
    name: string,
    work: Work<Value>,
    options: StepOptions & { optional: true },
  ): Promise<OptionalStep<Value>>
  step<Value>(
    name: string,
    work: Work<Value>,
    options?: StepOptions & { optional?: false },
  ): Promise<Value>

  /** Makes an outside write that is never repeated on a doubt. */
  effect<Input, Output>(
    name: string,
    effect: Effect<Input, Output>,
    input: NoInfer<Input>,
    options: EffectCallOptions & { optional: true },
  ): Promise<OptionalEffect<Output>>
  effect<Input, Output>(
    name: string,
    effect: Effect<Input, Output>,
    ...rest: InputThen<NoInfer<Input>, EffectCallOptions & { optional?: false }>
  ): Promise<Output>

  sleep(name: string, until: Duration | Date): Promise<void>

  /** Takes the oldest signal with one of these names, even if it came before the wait. */
  waitForSignal<Payload = unknown, Name extends string = string>(
    name: Name | readonly Name[],
    options?: { timeout?: Duration },
  ): Promise<ReceivedSignal<Payload, Name>>

  /** Opens a task and waits for a person to decide it. */
  ask<const Choice extends string>(
    name: string,
    options: AskOptions<Choice>,
  ): Promise<Answer<Choice>>

  /** Starts a run and gives its output. It is cancelled if this run is, or ends first. */
  child<Given, Output>(
    name: string,
    workflow: Workflow<Given, Output>,
    ...rest: InputThen<NoInfer<Given>, { priority?: number }>
  ): Promise<Output>

  /** Starts a run that has a life of its own. */
  start<Given>(
    name: string,
    workflow: Workflow<Given, unknown>,
    ...rest: InputThen<NoInfer<Given>, StartRules>
  ): Promise<Started>

  /** Runs `work` now, out of reach of cancellation. For a `catch` or `finally`. */
  cleanup<Value>(work: () => Value | PromiseLike<Value>): Promise<Value>

  /** The database's time, the same on replay. */
  now(): Date
  /** From 0 to 1, the same on replay. */
  random(): number
}

/** Declares a workflow: an async function whose steps are journalled. */
export function workflow<Input = unknown, Output = unknown, Given = Input>(
  options: WorkflowOptions<Given, Input>,
  body: (ctx: Context, input: Input) => Output | PromiseLike<Output>,
): Workflow<Given, Output> {
  return new Workflow(options, body)
}
