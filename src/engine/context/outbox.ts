import { MOST_BATCH_CHARACTERS } from '../../store/batcher.ts'
import type { Claimed } from '../queue/claim.ts'
import type { Receipt } from '../queue/own.ts'
import type { Unit, Writer } from './writers.ts'

/** This worker is no longer executing the run. It unwinds the engine's own code, never the workflow's. */
export const HALTED = new Error('The execution has halted')

// What an item counts for besides its value, which bounds a batch of many small ones.
const ITEM_CHARACTERS = 2000

// Its `then` is a microtask at a fraction of the cost of queueMicrotask.
const RESOLVED = Promise.resolve()

/** Writes of one kind that follow one another, and so share a commit. */
class Parcel {
  readonly writer: Writer<unknown>
  readonly unit: Unit<unknown>
  resolve!: (receipt: Receipt) => void
  reject!: (error: unknown) => void
  readonly receipt = new Promise<Receipt>((resolve, reject) => {
    this.resolve = resolve
    this.reject = reject
  })

  constructor(writer: Writer<unknown>, { id, fence, tenant }: Claimed, first: unknown) {
    this.writer = writer
    this.unit = { id, fence, tenant, items: [first], size: 0 }
  }

  get full(): boolean {
    return this.unit.size >= MOST_BATCH_CHARACTERS / 4
  }
}

/**
 * One run's writes, committed in the order given. So the journal is always a prefix of what
 * happened, whichever batchers its entries go through.
 */
export class Outbox {
  readonly #job: Claimed
  readonly #onReceipt: (receipt: Receipt) => void
  readonly #parcels: Parcel[] = []
  #sending = false
  #last: Promise<Receipt> | undefined

  constructor(job: Claimed, onReceipt: (receipt: Receipt) => void) {
    this.#job = job
    this.#onReceipt = onReceipt
  }

  /** Rejects with HALTED if the run has another owner. */
  write<Item>(writer: Writer<Item>, item: Item, size = 0): Promise<Receipt> {
    let parcel = this.#parcels.at(-1)
    if (parcel?.writer === writer && !parcel.full) parcel.unit.items.push(item)
    else {
      parcel = new Parcel(writer as Writer<unknown>, this.#job, item)
      this.#parcels.push(parcel)
    }
    parcel.unit.size += size + ITEM_CHARACTERS
    if (!this.#sending) void RESOLVED.then(this.#sendNext)
    this.#sending = true
    this.#last = parcel.receipt
    return parcel.receipt
  }

  /** Resolves once all that has been given so far is committed. */
  async sent(): Promise<void> {
    await this.#last
  }

  readonly #sendNext = (): void => {
    const parcel = this.#parcels.shift()
    this.#sending = parcel !== undefined
    parcel?.writer.place({
      item: parcel.unit,
      resolve: (receipt) => this.#committed(parcel, receipt),
      reject: (error) => this.#failed(parcel, error),
    })
  }

  #committed(parcel: Parcel, receipt: Receipt): void {
    if (receipt.lost[this.#job.id]) return this.#failed(parcel, HALTED)
    this.#onReceipt(receipt)
    parcel.resolve(receipt)
    this.#sendNext()
  }

  // What follows a failed write must not be committed without it.
  #failed(parcel: Parcel, error: unknown): void {
    for (const { reject } of [parcel, ...this.#parcels.splice(0)]) reject(error)
    this.#sending = false
  }
}
