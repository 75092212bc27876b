import { CertezaError } from '../../core/errors.ts'

const PATIENCE_MS = 30_000

interface Waiter {
  since: number
  keeps: boolean
  begin(): void
  refuse(error: Error): void
}

/** The line for the one connection: first come, first served, and a session keeps its turn. */
export class Turns {
  readonly #waiting: Waiter[] = []
  #heldSince: number | undefined
  #timer: NodeJS.Timeout | undefined

  /** Calls `use` in its turn. With `keeps`, nobody else has one until `release`. */
  take<Result>(keeps: boolean, use: () => Promise<Result> | Result): Promise<Result> {
    return new Promise((resolve, refuse) => {
      this.#waiting.push({ since: performance.now(), keeps, begin: () => resolve(use()), refuse })
      this.#advance()
    })
  }

  release(): void {
    this.#heldSince = undefined
    this.#advance()
  }

  refuseAll(error: Error): void {
    for (const waiter of this.#waiting.splice(0)) waiter.refuse(error)
    this.release()
  }

  #advance(): void {
    clearTimeout(this.#timer)
    for (let next = this.#waiting[0]; next; next = this.#waiting[0]) {
      if (this.#heldSince === undefined) {
        if (next.keeps) this.#heldSince = performance.now()
        this.#waiting.shift()?.begin()
        continue
      }
      // Only time behind one session counts: a long line that moves is not a deadlock.
      const leftMs = Math.max(next.since, this.#heldSince) + PATIENCE_MS - performance.now()
      if (leftMs > 0) {
        this.#timer = setTimeout(() => this.#advance(), leftMs)
        return
      }
      this.#waiting.shift()?.refuse(heldTooLong())
    }
  }
}

function heldTooLong(): CertezaError {
  return new CertezaError(
    'timeout',
    `A query waited ${PATIENCE_MS / 1000} s for the embedded database, whose one connection is held ` +
      'by an open transaction. This happens when the engine is called inside engine.transaction ' +
      'without passing the transaction: pass it as { transaction }, or make the call afterwards.',
  )
}
