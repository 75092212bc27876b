import { MOST_BATCH_CHARACTERS } from '../../store/batcher.ts'
import type { Claimed } from '../queue/claim.ts'
import type { Receipt } from '../queue/own.ts'
import type { Unit, Writer } from './writers.ts'

/** This worker is no longer executing the run. It unwinds the engine's own code, never the workflow's. */
export const HALTED = new Error('The execution has halted')

const MOST_ITEMS = 500

interface Parcel {
  writer: Writer<unknown>
  unit: Unit<unknown>
  receipt: Promise<Receipt>
  resolve(receipt: Receipt): void
  reject(error: unknown): void
}

/**
 * One run's writes, committed in the order given. So the journal is always a prefix of what
 * happened, whichever batchers its entries go through.
 */
export class Outbox {
  readonly #job: Claimed
  readonly #onReceipt: (receipt: Receipt) => void
  #parcels: Parcel[] = []
  #sending = false
  #last: Promise<Receipt> | undefined

  constructor(job: Claimed, onReceipt: (receipt: Receipt) => void) {
    this.#job = job
    this.#onReceipt = onReceipt
  }

  /** Rejects with HALTED if the run has another owner. */
  write<Item>(writer: Writer<Item>, item: Item, size = 0): Promise<Receipt> {
    let parcel = this.#parcels.at(-1)
    const full =
      parcel && (parcel.unit.items.length >= MOST_ITEMS || parcel.unit.size > MOST_BATCH_CHARACTERS)
    if (parcel?.writer !== writer || full) {
      parcel = this.#newParcel(writer as Writer<unknown>)
      this.#parcels.push(parcel)
    }
    parcel.unit.items.push(item)
    parcel.unit.size += size + MOST_BATCH_CHARACTERS / (4 * MOST_ITEMS)
    if (!this.#sending) queueMicrotask(() => void this.#send())
    this.#sending = true
    this.#last = parcel.receipt
    return parcel.receipt
  }

  /** Resolves once all that has been given so far is committed. */
  async sent(): Promise<void> {
    await this.#last
  }

  #newParcel(writer: Writer<unknown>): Parcel {
    const { id, fence, tenant } = this.#job
    const parcel = { writer, unit: { id, fence, tenant, items: [], size: 0 } } as unknown as Parcel
    parcel.receipt = new Promise((resolve, reject) => Object.assign(parcel, { resolve, reject }))
    return parcel
  }

  async #send(): Promise<void> {
    for (let parcel = this.#parcels.shift(); parcel; parcel = this.#parcels.shift()) {
      try {
        const receipt = await parcel.writer.add(parcel.unit)
        if (!(this.#job.id in receipt.revisions)) throw HALTED
        this.#onReceipt(receipt)
        parcel.resolve(receipt)
      } catch (error) {
        // What follows a failed write must not be committed without it.
        for (const { reject } of [parcel, ...this.#parcels.splice(0)]) reject(error)
      }
    }
    this.#sending = false
  }
}
