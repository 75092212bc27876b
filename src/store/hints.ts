import { randomUUID } from 'node:crypto'
import { EventEmitter } from 'node:events'
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises'
import type { Driver } from './driver.ts'

/** `wake`: these jobs, or unnamed ones, have news. `ended`: these runs have a result. */
export type Topic = 'wake' | 'ended'

// A notification holds 8000 bytes.
const IDS_PER_PAYLOAD = 200
const LAST_HINTS_MS = 1000

/**
 * Tells this process and the others that something changed, so that they need not wait for their
 * next poll. A hint may be lost. It is sent after the commit that it announces, since NOTIFY takes
 * a lock on the whole database that would otherwise be held during the commit's fsync.
 */
export class Hints {
  readonly #driver: Driver
  readonly #channel: string
  readonly #sender = randomUUID()
  readonly #local = new EventEmitter().setMaxListeners(0)
  #unsent = new Map<Topic, Set<string>>()
  #sending: Promise<void> | undefined
  #listening = false

  constructor(driver: Driver, channel: string) {
    this.#driver = driver
    this.#channel = channel
  }

  on(topic: Topic, listener: (ids: string[]) => void): () => void {
    if (!this.#listening) this.#driver.listen?.(this.#channel, (text) => this.#receive(text))
    this.#listening = true
    this.#local.on(topic, listener)
    return () => this.#local.off(topic, listener)
  }

  publish(topic: Topic, ids: string[]): void {
    this.#local.emit(topic, ids)
    if (!this.#driver.listen) return
    const unsent = this.#unsent.get(topic) ?? new Set()
    for (const id of ids.length > 0 ? ids : ['']) unsent.add(id)
    this.#unsent.set(topic, unsent)
    this.#sending ??= this.#send()
  }

  /** The statement that publishes when the transaction that runs it commits. */
  statement(topic: Topic, ids: string[]): [string, unknown[]] {
    return this.#notify(payloads('', topic, ids.length > 0 ? ids : ['']))
  }

  async flush(): Promise<void> {
    if (this.#sending)
      await Promise.race([this.#sending, sleep(LAST_HINTS_MS, undefined, { ref: false })])
  }

  async #send(): Promise<void> {
    while (this.#unsent.size > 0) {
      // Whoever was waiting for the commit in this process goes first.
      await nextTurn()
      const texts = [...this.#unsent].flatMap(([topic, ids]) =>
        payloads(this.#sender, topic, [...ids]),
      )
      this.#unsent = new Map()
      await this.#driver.query(...this.#notify(texts)).catch(() => {})
    }
    this.#sending = undefined
  }

  #notify(texts: string[]): [string, unknown[]] {
    return ['SELECT pg_notify($1, text) FROM unnest($2::text[]) text', [this.#channel, texts]]
  }

  #receive(payload: string): void {
    const [sender, topic, ids = ''] = payload.split(' ')
    if (sender !== this.#sender && (topic === 'wake' || topic === 'ended')) {
      this.#local.emit(topic, ids.split(','))
    }
  }
}

function payloads(sender: string, topic: Topic, ids: string[]): string[] {
  return Array.from({ length: Math.ceil(ids.length / IDS_PER_PAYLOAD) }, (_, page) => {
    const some = ids.slice(page * IDS_PER_PAYLOAD, (page + 1) * IDS_PER_PAYLOAD)
    return `${sender} ${topic} ${some.join(',')}`
  })
}
