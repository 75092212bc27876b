import type { Settler, SettlerHost } from '../effects/settler.ts'
import type { Lease } from '../queue/lease.ts'
import type { Writers } from './writers.ts'

/** What a worker lends to the runs that it executes. */
export interface RunHost extends SettlerHost {
  writers: Writers
  settler: Settler
  clock: DatabaseClock
  leaseMs: number
  /** A wait shorter than this may stay in memory. */
  lingerMs: number
  /** Work that a draining worker waits for. An effect's `lease` is renewed while it lasts. */
  track(work: Promise<unknown>, lease?: Lease): void
}

/** A run's use of one of its worker's slots. */
export interface Seat {
  /** Gives the slot up while the run stays in memory. False if too many already do. */
  stand(): boolean
  /** Takes a slot again. Gives a promise only if it must wait for one. */
  sit(): Promise<void> | undefined
  /** The run has committed something, so it is not what kills its workers. */
  progressed(): void
}

/** The database's time as last heard, carried on by the monotonic clock. It is never ahead. */
export class DatabaseClock {
  #offsetMs = Number.NEGATIVE_INFINITY

  now(): number {
    return Math.floor(performance.now() + this.#offsetMs)
  }

  /** Keeps whichever reading lags least. */
  hear(databaseNow: number): void {
    this.#offsetMs = Math.max(this.#offsetMs, databaseNow - performance.now())
  }

  /** Forgets earlier readings, so that drift cannot add up. */
  set(databaseNow: number): void {
    this.#offsetMs = databaseNow - performance.now()
  }
}
