// How slow a receiver may be when it has promised nothing.
const UNPROMISED_MS = 100_000

/**
 * A receiver as unhelpful as its contract allows. A request reaches it within its attempt's time
 * budget or never, and its key is judged on arrival. Where the contract changed between two
 * requests, only the weaker one is true. It shares no code with the engine.
 */
export class Receiver {
  /** Each is certain to happen, at `doneAt`. */
  operations = []
  #firstSentAt

  /** The key's lifetime starts here, even if this request never arrives. */
  left(sentAt) {
    this.#firstSentAt ??= sentAt
  }

  /** The operation that answers the request: the one that its key names, or a new one. */
  accept({ policy, deadline, fate }, now) {
    const known = this.operations.find((operation) => {
      const lifetimeMs = Math.min(operation.policy.keyLifetimeMs ?? 0, policy.keyLifetimeMs ?? 0)
      return now < this.#firstSentAt + lifetimeMs
    })
    if (known) return known
    const latest = deadline + (policy.visibleAfterMs ?? policy.timeoutMs * 5)
    const doneAt = between(now, latest, fate.processing)
    const operation = { id: `op${this.operations.length + 1}`, policy, deadline, fate, doneAt }
    this.operations.push(operation)
    return operation
  }

  done(now) {
    return this.operations.filter(({ doneAt }) => doneAt <= now).map(({ id }) => id)
  }

  /** What a lookup made under `current` sees. */
  visible(current, now) {
    const shows = ({ policy, deadline, fate, doneAt }) => {
      const lagMs = Math.max(
        policy.visibleAfterMs ?? UNPROMISED_MS,
        current.visibleAfterMs ?? UNPROMISED_MS,
      )
      return between(doneAt, deadline + lagMs, fate.readLag) <= now
    }
    return this.operations.filter(shows).map(({ id }) => id)
  }
}

export const between = (from, to, share) => from + Math.floor((to - from) * share)
