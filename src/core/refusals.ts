import { type Duration, toMs } from './duration.ts'
import { checkOptions } from './options.ts'

interface RefusalOptions extends ErrorOptions {
  /** How long the receiver asked us to wait. */
  retryAfter?: Duration
}

/** Thrown from `send` on evidence that this attempt had no effect. Another attempt may follow. */
export class NotStarted extends Error {
  override name = 'NotStarted'
  /** @internal */
  readonly retryAfterMs: number | undefined

  constructor(message = 'The receiver did not start the operation', options: RefusalOptions = {}) {
    super(message, options)
    checkOptions(new.target.name, options, ['retryAfter', 'cause'])
    const { retryAfter } = options
    this.retryAfterMs = retryAfter === undefined ? undefined : toMs('retryAfter', retryAfter)
  }
}

/** The provider has no room. It spends no attempt, and holds the capacity's line for `retryAfter`. */
export class NoCapacity extends NotStarted {
  override name = 'NoCapacity'

  constructor(options: RefusalOptions = {}) {
    super('The provider has no room', options)
  }
}

/** Thrown from `send` when the receiver refused the operation for good, before it began. */
export class Rejected extends Error {
  override name = 'Rejected'
  /** The receiver's HTTP or SMTP status, where a connector threw it. */
  declare status?: number
  /** The provider's own code for the refusal. */
  declare code?: string
  /** These three come from `stripeEffect`. */
  declare declineCode?: string
  declare paymentIntent?: string
  declare requestId?: string
}

/** How long `NoCapacity` holds when the provider does not say, and the least it ever holds. */
export function holdMs(retryAfterMs: number | undefined): number {
  return Math.max(retryAfterMs ?? 1000, 10)
}
