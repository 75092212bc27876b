import { type Duration, toMs, toTimerMs } from '../../core/duration.ts'
import { checkFunction, checkInteger, checkName, checkOptions } from '../../core/options.ts'
import { type RetryOptions, type RetryPolicy, retryPolicy } from '../../core/retry.ts'
import { checkSchema, type Schema } from '../../core/schema.ts'
import { type Capacity, checkCapacity } from '../capacity/definition.ts'

/** What the receiver documents. A promise that it does not keep can cause a duplicate. */
export interface Contract {
  /** How long, from the first send, a repeated key gives the first result instead of a new one. */
  keyLifetime?: Duration
  /** How long after a request ends `lookup` is sure to show it: queueing, processing and read lag. */
  visibleAfter?: Duration
}

export interface EffectContext {
  /** Names the intent. The same on every attempt. */
  key: string
  tenant: string
  /** Knows whether a request left, and never re-sends or follows a redirect. */
  fetch: typeof globalThis.fetch
  abortSignal: AbortSignal
}

export interface EffectOptions<Input, Output> {
  name: string
  contract?: Contract
  /** The time budget of one send or lookup. Default 30s. */
  timeout?: Duration
  /** Bounds all sends, replays included, and paces them and the lookups. */
  retry?: RetryOptions
  capacity?: Capacity
  /** How often to send again while in doubt, where a duplicate costs only money. Default 0. */
  repeatInDoubt?: number
  /** Makes exactly one write. */
  send(input: Input, context: EffectContext): Promise<Output>
  /** Everything at the receiver that carries this key. */
  lookup?(input: Input, context: EffectContext): Promise<readonly NoInfer<Output>[]>
  /** What a person can verify at the receiver. Default: the result's `id`, else the key. */
  reference?(result: Output): string
  /** Checks results that come from people and callbacks. */
  output?: Schema<unknown, Output>
}

/** Everything that deciding needs to know about an effect's definition, as plain data. */
export interface Policy {
  timeoutMs: number
  keyLifetimeMs?: number
  visibleAfterMs?: number
  lookup: boolean
  repeatInDoubt: number
  retry: RetryPolicy
}

declare const types: unique symbol

export class Effect<Input = unknown, Output = unknown> {
  readonly name: string
  /** @internal */
  readonly policy: Policy
  /** @internal */
  readonly options: EffectOptions<Input, Output>
  /** Carries the types; it has no value. */
  declare readonly [types]?: { send(input: Input): Output }

  constructor(options: EffectOptions<Input, Output>) {
    checkOptions('effect', options, [
      'name',
      'contract',
      'timeout',
      'retry',
      'capacity',
      'repeatInDoubt',
      'send',
      'lookup',
      'reference',
      'output',
    ])
    this.name = checkName("An effect's name", options.name)
    const of = (option: string): string => `${option} of effect "${this.name}"`
    const { contract = {}, timeout = '30s', repeatInDoubt = 0, lookup, reference } = options
    checkOptions(of('contract'), contract, ['keyLifetime', 'visibleAfter'])
    checkFunction(of('send'), options.send)
    if (lookup !== undefined) checkFunction(of('lookup'), lookup)
    if (reference !== undefined) checkFunction(of('reference'), reference)
    checkSchema(of('output'), options.output)
    checkCapacity(of('capacity'), options.capacity)
    const { keyLifetime, visibleAfter } = contract
    this.options = options
    this.policy = {
      timeoutMs: toTimerMs(of('timeout'), timeout),
      keyLifetimeMs: keyLifetime === undefined ? undefined : toMs(of('keyLifetime'), keyLifetime),
      visibleAfterMs:
        visibleAfter === undefined ? undefined : toMs(of('visibleAfter'), visibleAfter),
      lookup: lookup !== undefined,
      repeatInDoubt: checkInteger(of('repeatInDoubt'), repeatInDoubt, 0),
      retry: retryPolicy(options.retry),
    }
  }
}

/** Declares an outside write that must not be duplicated. */
export function effect<Input = void, Output = unknown>(
  options: EffectOptions<Input, Output>,
): Effect<Input, Output> {
  return new Effect(options)
}
