import type { Seat } from '../context/host.ts'

/** Counts a worker's slots. A run that waits for a moment gives its slot up and stays in memory. */
export class Slots {
  readonly #size: number
  readonly #onFree: () => void
  #used = 0
  #standing = 0
  readonly #returning = new Set<() => void>()

  constructor(size: number, onFree: () => void) {
    this.#size = size
    this.#onFree = onFree
  }

  /** Sets aside free slots for a claim, and says how many. */
  reserve(most: number): number {
    const free = Math.min(this.#size - this.#used, most)
    this.#used += free
    return free
  }

  reserveAll(count: number): boolean {
    return count <= this.#size - this.#used && this.reserve(count) === count
  }

  free(count: number): void {
    this.#used -= count
    // Runs that are already here go before new ones.
    for (const sit of this.#returning) {
      if (this.#used === this.#size) return
      sit()
    }
    if (this.#used < this.#size) this.#onFree()
  }

  /** A seat on one of the reserved slots. */
  seat(progressed: () => void): Seat & { leave(): void } {
    let standing = false
    let seated: (() => void) | undefined
    const sit = (): void => {
      this.#returning.delete(sit)
      this.#used++
      this.#standing--
      standing = false
      seated?.()
    }
    return {
      progressed,
      stand: () => {
        if (standing) return true
        if (this.#standing >= this.#size) return false
        standing = true
        this.#standing++
        this.free(1)
        return true
      },
      sit: () => {
        if (standing && this.#used < this.#size) sit()
        if (!standing) return undefined
        this.#returning.add(sit)
        return new Promise((resolve) => {
          seated = resolve
        })
      },
      leave: () => {
        this.#returning.delete(sit)
        if (standing) this.#standing--
        else this.free(1)
      },
    }
  }
}
