import type { RunHost } from '../context/host.ts'
import type { Promotion } from '../queue/promote.ts'

// After an outage, writes that were waiting for it get this long before their leases are taken back.
const GRACE_MS = 1000

/** Judges, from how a worker's ticks have fared, what an expired lease means. */
export class Reaping {
  readonly #host: RunHost
  /** A tick that takes longer met a database or network that had stalled without any error. */
  readonly #slowMs: number
  #slowAt = Number.NEGATIVE_INFINITY
  /** Undefined in calm times; Infinity until the database is back. */
  #graceEndsAt: number | undefined

  constructor(host: RunHost) {
    this.#host = host
    this.#slowMs = Math.min(host.leaseMs / 2, 1000)
  }

  /** Makes one tick on the terms that hold now. */
  async during<Result>(tick: (terms: Promotion) => Promise<Result>): Promise<Result> {
    const startedAt = performance.now()
    const first = !Number.isFinite(this.#host.clock.now())
    const reap = startedAt >= (this.#graceEndsAt ?? 0)
    try {
      const result = await tick({ reap, blameUntil: this.#blameUntil(first) })
      this.#graceEndsAt = reap ? undefined : Math.min(this.#graceEndsAt ?? 0, startedAt + GRACE_MS)
      return result
    } catch (error) {
      // One grace between two reapings, or a database that keeps flickering would strand runs.
      this.#graceEndsAt ??= Infinity
      throw error
    } finally {
      if (!first && performance.now() - startedAt > this.#slowMs) this.#slowAt = performance.now()
    }
  }

  #blameUntil(first: boolean): number {
    const { database, clock, leaseMs } = this.#host
    const calmMs = performance.now() - Math.max(database.lastOutageAt, this.#slowAt)
    if (calmMs <= leaseMs + 2 * GRACE_MS) return 0
    // A new worker has not heard the time yet, and must count the death of the one that it replaces.
    return first ? Number.MAX_SAFE_INTEGER : clock.now() + this.#slowMs
  }
}
