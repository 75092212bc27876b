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

interface Waiting<Item, Result> {
  item: Item
  giveUpAt: number
  resolve(result: Result): void
  reject(error: unknown): void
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
  #gathering: Waiting<Item, Result>[][] = []
  #lastSize = 0
  #draining = false
  /** How many flushes in a row have had one item. */
  #lone = 0
  /** Items whose rows are held by someone's open transaction. */
  readonly #held: Waiting<Item, Result>[] = []
  #outwaiting = false

  constructor(database: Database, options: BatcherOptions<Item, Result>) {
    this.#database = database
    this.#options = options
  }

  add(item: Item): Promise<Result> {
    const size = this.#options.size?.(item) ?? 0
    let batch = this.#gathering.at(-1)
    if (!batch || batch.length >= MOST_ITEMS || this.#lastSize + size > MOST_BATCH_CHARACTERS) {
      batch = []
      this.#gathering.push(batch)
      this.#lastSize = 0
    }
    this.#lastSize += size
    const giveUpAt = performance.now() + (this.#options.patienceMs ?? Infinity)
    return new Promise((resolve, reject) => {
      batch.push({ item, giveUpAt, resolve, reject })
      if (!this.#draining) void this.#drain()
    })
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
  async #nextBatch(): Promise<Waiting<Item, Result>[]> {
    const batch = this.#gathering[0] ?? []
    const until = performance.now() + LONGEST_GATHERING_MS
    const hasRoom = (): boolean => this.#gathering.length === 1 && batch.length < ENOUGH_ITEMS
    const turns = this.#lone >= LONE_FLUSHES ? 1 : QUIET_TURNS
    for (let quiet = 0; quiet < turns && hasRoom() && performance.now() < until; ) {
      const before = batch.length
      await nextTurn()
      quiet = batch.length > before ? 0 : quiet + 1
    }
    this.#lone = batch.length === 1 ? this.#lone + 1 : 0
    this.#gathering.shift()
    return batch
  }

  async #flush(batch: Waiting<Item, Result>[], sql: Sql): Promise<{ error: unknown } | undefined> {
    for (let failures = 0; ; failures++) {
      try {
        const results = await this.#options.flush(
          batch.map(({ item }) => item),
          sql,
        )
        for (const [index, { resolve }] of batch.entries()) resolve(results[index] as Result)
        return undefined
      } catch (error) {
        if (!this.#database.waitsOut(error, batch.at(-1)?.giveUpAt ?? 0)) return { error }
      }
      await sleep(repeatDelayMs(failures))
    }
  }

  async #isolate(batch: Waiting<Item, Result>[], error: unknown): Promise<void> {
    if (batch.length > 1 && !isOutage(error)) {
      const middle = batch.length >> 1
      await this.#tryAside(batch.slice(0, middle))
      await this.#tryAside(batch.slice(middle))
    } else if (isContention(error)) {
      this.#held.push(...batch)
      if (!this.#outwaiting) void this.#outwait()
    } else {
      for (const { reject } of batch) reject(error)
    }
  }

  async #tryAside(batch: Waiting<Item, Result>[]): Promise<void> {
    const failure = await this.#flush(batch, this.#database.impatient)
    if (failure) await this.#isolate(batch, failure.error)
  }

  // One at a time, so that however many are held, they take up one connection.
  async #outwait(): Promise<void> {
    this.#outwaiting = true
    for (let rounds = 0; this.#held.length > 0; rounds++) {
      await sleep(repeatDelayMs(rounds))
      for (const alone of this.#held.splice(0)) await this.#tryAside([alone])
    }
    this.#outwaiting = false
  }
}
