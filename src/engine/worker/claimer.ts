import { setImmediate } from 'node:timers/promises'
import { isContention } from '../../store/faults.ts'
import type { RunHost } from '../context/host.ts'
import { type Claimed, claimJobs, MOST_PER_CLAIM } from '../queue/claim.ts'
import { type Absorbed, type NewRun, startRuns } from '../runs/start.ts'
import type { Slots } from './slots.ts'

// A commit can trail its own timestamp by about this much.
const LATE_COMMIT_MS = 1000

/** Keeps a worker's slots filled, with one claim in flight at a time. */
export class Claimer {
  readonly #host: RunHost
  readonly #lanes: string[]
  readonly #slots: Slots
  readonly #take: (job: Claimed, askedAt: number) => void
  #cursor = ''
  #mayBeWork = false
  #mayBeSuspects = false
  #claiming: Promise<void> | undefined
  /**
   * Nothing that became ready before this was left at the last claim. While a long transaction
   * elsewhere keeps old queue rows from being vacuumed, it lets the index skip them unread.
   */
  #since = 0
  /** Whether a job that was running when several workers died is on this one. */
  hasSuspect = false

  constructor(
    host: RunHost,
    lanes: string[],
    slots: Slots,
    take: (job: Claimed, askedAt: number) => void,
  ) {
    this.#host = host
    this.#lanes = lanes
    this.#slots = slots
    this.#take = take
  }

  /** Something may have become ready. */
  hinted(): void {
    this.#mayBeWork = true
    this.fill()
  }

  /** Looks at everything, which finds whatever a lost hint or a late commit has left. */
  poll(): void {
    this.#since = 0
    this.#mayBeSuspects = true
    this.hinted()
  }

  fill(): void {
    if (this.#claiming || !this.#mayBeWork || this.#host.draining) return
    // Slots that come free in the same turn of the event loop are filled by one claim.
    this.#occupy(setImmediate().then(() => this.#claim()))
  }

  /**
   * Creates and claims runs in one statement, if this worker can execute them all at once and
   * nobody is waiting whom they would overtake. Otherwise it does nothing, and gives undefined.
   */
  async startClaimed(runs: NewRun[]): Promise<Absorbed | undefined> {
    const { database, leaseMs } = this.#host
    const plain = ({ lane, at, rule }: NewRun): boolean =>
      this.#lanes.includes(lane) && at === undefined && rule !== 'coalesce'
    if (!runs.every(plain)) return undefined
    await this.#claiming
    if (this.#claiming || this.#mayBeWork || this.#host.draining) return undefined
    if (!this.#slots.reserveAll(runs.length)) return undefined
    const askedAt = performance.now()
    let taken = 0
    const starting = database
      .call(
        startRuns,
        runs.map((run) => ({ ...run, leaseMs })),
      )
      .then((absorbed) => {
        for (const run of runs) {
          if (absorbed[run.id]) continue
          taken++
          this.#take(asClaimed(run), askedAt)
        }
        return absorbed
      })
      .finally(() => this.#slots.free(runs.length - taken))
    this.#occupy(
      starting.then(
        () => true,
        () => true,
      ),
    )
    return starting
  }

  #occupy(claiming: Promise<boolean>): void {
    this.#claiming = claiming.then((again) => {
      this.#claiming = undefined
      if (again) this.fill()
    })
  }

  async settled(): Promise<void> {
    await this.#claiming
  }

  async #claim(): Promise<boolean> {
    const { database, clock, leaseMs, draining } = this.#host
    const wanted = draining ? 0 : this.#slots.reserve(MOST_PER_CLAIM)
    if (wanted === 0) return false
    const suspect = this.#mayBeSuspects && !this.hasSuspect
    const since = this.#since
    const askedAt = performance.now()
    let taken = 0
    this.#mayBeWork = false
    try {
      const request = { lanes: this.#lanes, wanted, leaseMs, cursor: this.#cursor, since, suspect }
      const { now, cursor, jobs } = await database.call(claimJobs, request)
      clock.hear(now)
      taken = jobs.length
      this.#cursor = cursor
      if (taken === wanted) this.#mayBeWork = true
      else if (this.#since === since) this.#since = now - LATE_COMMIT_MS
      for (const job of jobs) this.#take(job, askedAt)
      if (suspect) this.#mayBeSuspects = this.hasSuspect
    } catch (error) {
      // The next poll tries again. If the claim did commit, its leases run out.
      if (!database.waitsOut(error, Infinity) && !isContention(error)) this.#host.onError(error)
    }
    this.#slots.free(wanted - taken)
    return true
  }
}

function asClaimed({ id, tenant, lane, priority, input }: NewRun): Claimed {
  const run = { input, scope: id, rootId: id, rerun: false }
  return { id, tenant, lane, priority, fence: 1, revision: 0, crashes: 0, cancelled: false, run }
}
