import type { Ownership } from './own.ts'

/**
 * A worker's own view of its hold on a job. It is counted on the monotonic clock from before the
 * write that granted it, so it never outlasts the database's.
 */
export class Lease implements Ownership {
  readonly id: string
  readonly fence: number
  readonly durationMs: number
  renewedAt: number
  #lost = false
  #listeners: Set<(reason: Error) => void> | undefined

  constructor({ id, fence }: Ownership, durationMs: number, askedAt: number) {
    this.id = id
    this.fence = fence
    this.durationMs = durationMs
    this.renewedAt = askedAt
  }

  get live(): boolean {
    return !this.#lost && performance.now() < this.renewedAt + this.durationMs
  }

  onLost(listener: (reason: Error) => void): () => void {
    this.#listeners ??= new Set()
    this.#listeners.add(listener)
    return () => this.#listeners?.delete(listener)
  }

  lose(): void {
    if (this.#lost) return
    this.#lost = true
    const reason = new Error('This worker no longer owns the run: it was cancelled or taken over')
    for (const listener of this.#listeners ?? []) listener(reason)
  }
}
