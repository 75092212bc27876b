import { hostname } from 'node:os'
import { CertezaError } from '../../core/errors.ts'
import { newId } from '../../core/ids.ts'
import { isContention } from '../../store/faults.ts'
import type { RunHost } from '../context/host.ts'
import { type SweepCursor, sweepRuns } from '../control/retention.ts'
import { runNotice } from '../runs/notices.ts'
import { fireSchedules } from '../schedules/fire.ts'
import { foldTallies } from '../tallies/fold.ts'
import type { Claimer } from './claimer.ts'
import type { Holdings } from './holdings.ts'
import { Reaping } from './reaping.ts'
import { Repeater } from './repeater.ts'
import { type Presence, tick } from './tick.ts'

const POLL_MS = 500
const FOLD_MS = 2000
const FROM_THE_START: SweepCursor = { at: 0, id: '00000000-0000-0000-0000-000000000000' }

interface Charge {
  lanes: string[]
  concurrency: number
  retentionMs: number | undefined
  claimer: Claimer
  holdings: Holdings
}

/** A worker's recurring chores. Each has its own loop, so that a slow one cannot cost a lease. */
export class Upkeep {
  readonly #host: RunHost
  readonly #charge: Charge
  readonly #presence: Presence
  readonly #reaping: Reaping
  readonly #ticks = this.#repeat(() => this.#tick())
  readonly #renewals = this.#repeat(() => this.#renew())
  readonly #sweeps = this.#repeat(() => this.#sweep())
  readonly #firings = this.#repeat(() => this.#fire())
  readonly #folds = this.#repeat(() => this.#fold())
  readonly #chores = [this.#ticks, this.#renewals, this.#sweeps, this.#firings, this.#folds]
  #watch: NodeJS.Timeout | undefined
  #presentAt = Number.NEGATIVE_INFINITY
  #polledAt = Number.NEGATIVE_INFINITY
  #swept = FROM_THE_START

  constructor(host: RunHost, charge: Charge) {
    this.#host = host
    this.#charge = charge
    this.#reaping = new Reaping(host)
    const { lanes, concurrency } = charge
    this.#presence = {
      id: newId(),
      lanes,
      concurrency,
      host: `${hostname()}:${process.pid}`,
      forMs: host.leaseMs + 2 * POLL_MS,
    }
  }

  async start(): Promise<void> {
    const { database, leaseMs } = this.#host
    this.#ticks.runIn(await database.patiently(() => this.#tick()))
    this.#renewals.runIn(0)
    this.#folds.runIn(FOLD_MS)
    if (this.#charge.retentionMs !== undefined) this.#sweeps.runIn(0)
    // Asks nothing of the database, so steps are aborted on time even when it is out of reach.
    this.#watch = setInterval(
      () => this.#charge.holdings.drop('expired'),
      Math.min(leaseMs / 10, 250),
    )
  }

  expect(inMs: number): void {
    this.#ticks.runIn(inMs)
  }

  stop(): void {
    clearInterval(this.#watch)
    for (const chore of this.#chores) chore.stop()
  }

  async signOff(): Promise<void> {
    await Promise.all(this.#chores.map((chore) => chore.settled()))
    await this.#host.database.rows('DELETE FROM certeza.workers WHERE id = $1', [this.#presence.id])
  }

  #repeat(chore: () => Promise<number>): Repeater {
    return new Repeater(() =>
      chore().catch((error: unknown) => {
        const { database, onError, leaseMs } = this.#host
        if (!database.waitsOut(error, Infinity) && !isContention(error)) onError(error)
        if (error instanceof CertezaError && error.code === 'schema_too_new') {
          this.stop()
          this.#charge.holdings.drop('all')
        }
        return Math.min(POLL_MS, leaseMs / 8)
      }),
    )
  }

  async #tick(): Promise<number> {
    const { database, clock, lines, leaseMs, onError } = this.#host
    const startedAt = performance.now()
    const presence = startedAt - this.#presentAt > leaseMs / 3 ? this.#presence : undefined
    const ticked = await this.#reaping.during((terms) =>
      database.call(tick, { ...terms, presence }),
    )
    clock.set(ticked.now)
    if (presence) this.#presentAt = startedAt
    if (startedAt - this.#polledAt > POLL_MS / 2 || ticked.woken > 0) {
      this.#polledAt = startedAt
      this.#charge.claimer.poll()
    }
    if (ticked.woken > 0) database.hint('wake')
    for (const run of ticked.paused ?? []) database.tell(runNotice(run, 'paused', 'CrashLoop'))
    for (const name of ticked.lines) lines.advance(name).catch(onError)
    if (ticked.schedules) this.#firings.runIn(0)
    if (ticked.more) return 0
    return Math.min(POLL_MS, (ticked.nextDueAt ?? Infinity) - clock.now())
  }

  async #fire(): Promise<number> {
    // The tick that follows finds any schedules that are still due.
    const { database, onError } = this.#host
    if ((await database.transaction((sql) => fireSchedules(sql, onError))) > 0) this.#ticks.runIn(0)
    return Infinity
  }

  async #renew(): Promise<number> {
    await Promise.all([this.#charge.holdings.renew(), this.#host.lines.renew()])
    return Math.min(POLL_MS, this.#host.leaseMs / 8)
  }

  async #fold(): Promise<number> {
    return (await this.#host.database.call(foldTallies, { least: 1 })) ? 0 : FOLD_MS
  }

  async #sweep(): Promise<number> {
    const { retentionMs = 0 } = this.#charge
    const next = await this.#host.database.call(sweepRuns, { retentionMs, after: this.#swept })
    this.#swept = next ?? FROM_THE_START
    return next ? 0 : Math.min(Math.max(retentionMs / 10, 1000), 60_000)
  }
}
