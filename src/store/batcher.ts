import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises'
import type { Database, Sql } from './database.ts'
import { isContention, isOutage, repeatDelayMs } from './faults.ts'

// Small enough that, under load, this process prepares one batch while the database writes another.
const MOST_ITEMS = 200
export const MOST_BATCH_CHARACTERS = 4_000_000

const ENOUGH_ITEMS = 64
const QUIET_TURNS = 3
const LONE_FLUSHES = 3
const LONGEST_GATHERING_MS = 50

/** An item, and whom to tell what became of it. */
export interface Order<Item, Result> {
  item: Item
  resolve(result: Result): void
  reject(error: unknown): void
}

interface Batch<Item, Result> {
  orders: Order<Item, Result>[]
  size: number
  /** When its newest item has waited long enough for a database that is away. */
  giveUpAt: number
}

export interface BatcherOptions<Item, Result> {
  /** Writes all the items in one commit and answers for each, in order. Must be safe to repeat. */
  flush(items: Item[], sql: Sql): Promise<Result[]>
  size?(item: Item): number
  /** How long an item waits for a database that is away. Default: until it is back. */
  patienceMs?: number
}

/**
 * Group commit. It flushes as soon as it is idle and gathers while a flush is in flight, so no
 * timer adds latency. A batch that fails is split beside the main lane until the bad item is alone.
 */
export class Batcher<Item, Result> {
  readonly #database: Database
  readonly #options: BatcherOptions<Item, Result>
  readonly #gathering: Batch<Item, Result>[] = []
  #draining = false
  /** How many flushes in a row have had one item. */
  #lone = 0
  /** Items whose rows are held by someone's open transaction. */
  readonly #held: Batch<Item, Result>[] = []
  #outwaiting = false

  constructor(database: Database, options: BatcherOptions<Item, Result>) {
    this.#database = database
    this.#options = options
  }

  add(item: Item): Promise<Result> {
    return new Promise((resolve, reject) => this.place({ item, resolve, reject }))
  }

  /** Like `add`, for a caller that needs no promise. */
  place(order: Order<Item, Result>): void {
    const { patienceMs } = this.#options
    const size = this.#options.size?.(order.item) ?? 0
    let batch = this.#gathering.at(-1)
    if (!batch || batch.orders.length >= MOST_ITEMS || batch.size + size > MOST_BATCH_CHARACTERS) {
      batch = { orders: [], size: 0, giveUpAt: Infinity }
      this.#gathering.push(batch)
    }
    batch.orders.push(order)
    batch.size += size
    if (patienceMs !== undefined) batch.giveUpAt = performance.now() + patienceMs
    if (!this.#draining) void this.#drain()
  }

  async #drain(): Promise<void> {
    this.#draining = true
    while (this.#gathering.length > 0) {
      const batch = await this.#nextBatch()
      const failure = await this.#flush(batch, this.#database)
      if (failure) void this.#isolate(batch, failure.error)
    }
    this.#draining = false
  }

  /**
   * Gathers for as long as items keep coming. Fed by a trickle, such as a provider's answers, a busy
   * process would otherwise spend itself on small statements. Idle, these turns take microseconds.
   */
  async #nextBatch(): Promise<Batch<Item, Result>> {
    const { orders } = this.#gathering[0] as Batch<Item, Result>
    const until = performance.now() + LONGEST_GATHERING_MS
    const hasRoom = (): boolean => this.#gathering.length === 1 && orders.length < ENOUGH_ITEMS
    const turns = this.#lone >= LONE_FLUSHES ? 1 : QUIET_TURNS
    for (let quiet = 0; quiet < turns && hasRoom() && performance.now() < until; ) {
      const before = orders.length
      await nextTurn()
      quiet = orders.length > before ? 0 : quiet + 1
    }
    this.#lone = orders.length === 1 ? this.#lone + 1 : 0
    return this.#gathering.shift() as Batch<Item, Result>
  }

  async #flush(batch: Batch<Item, Result>, sql: Sql): Promise<{ error: unknown } | undefined> {
    const { orders, giveUpAt } = batch
    for (let failures = 0; ; failures++) {
      try {
        const results = await this.#options.flush(
          orders.map(({ item }) => item),
          sql,
        )
        orders.forEach((order, index) => void order.resolve(results[index] as Result))
        return undefined
      } catch (error) {
        if (!this.#database.waitsOut(error, giveUpAt)) return { error }
      }
      await sleep(repeatDelayMs(failures))
    }
  }

  async #isolate(batch: Batch<Item, Result>, error: unknown): Promise<void> {
    const { orders } = batch
    if (orders.length > 1 && !isOutage(error)) {
      const middle = orders.length >> 1
      await this.#tryAside({ ...batch, orders: orders.slice(0, middle) })
      await this.#tryAside({ ...batch, orders: orders.slice(middle) })
    } else if (isContention(error)) {
      this.#held.push(batch)
      if (!this.#outwaiting) void this.#outwait()
    } else {
      for (const order of orders) order.reject(error)
    }
  }

  async #tryAside(batch: Batch<Item, Result>): Promise<void> {
    const failure = await this.#flush(batch, this.#database.impatient)
    if (failure) await this.#isolate(batch, failure.error)
  }

  // One at a time, so that however many are held, they take up one connection.
  async #outwait(): Promise<void> {
    this.#outwaiting = true
    for (let rounds = 0; this.#held.length > 0; rounds++) {
      await sleep(repeatDelayMs(rounds))
      for (const alone of this.#held.splice(0)) await this.#tryAside(alone)
    }
    this.#outwaiting = false
  }
}
