import type { Entry } from '../journal/entries.ts'
import { readWhole } from '../journal/load.ts'
import type { Message } from '../journal/messages.ts'
import type { Claimed } from '../queue/claim.ts'
import type { Waits } from './waits.ts'
import type { Writers } from './writers.ts'

const NO_ENTRIES = 2 ** 31 - 1

/** Reads what others have sent a run, and passes it to the run's waits. */
export class Inbox {
  /** The queue row's revision at the last read. Parking must find it unchanged. */
  revision = 0
  /** There may be messages to read. */
  stale = false
  /** The run was paused, or is no longer this worker's, since it was claimed. */
  paused = false
  gone = false
  readonly #job: Claimed
  readonly #reader: Writers['read']
  readonly #waits: Waits
  #lastSeq = 0

  constructor(job: Claimed, reader: Writers['read'], waits: Waits) {
    this.#job = job
    this.#reader = reader
    this.#waits = waits
  }

  /** The first read also gives the journal, which says what earlier passes have consumed. */
  async read(what: 'everything' | 'news'): Promise<Entry[]> {
    this.stale = false
    const afterEntry = what === 'everything' ? 0 : NO_ENTRIES
    const from = { id: this.#job.id, afterEntry, afterMessage: this.#lastSeq }
    const { revision, entries, messages } = await readWhole((part) => this.#reader.add(part), from)
    if (revision === null) this.gone = true
    else this.revision = revision
    this.#lastSeq = messages.at(-1)?.seq ?? this.#lastSeq
    const consumed = new Set(entries.map(({ detail }) => detail?.message))
    for (const message of messages) if (!consumed.has(message.seq)) this.#receive(message)
    return entries
  }

  #receive(message: Message): void {
    const { kind, name, seq } = message
    // The claim has said how the run stood, and a step asks its line again on every pass.
    if (seq <= this.#job.revision && (kind === 'run' || kind === 'capacity')) return
    if (kind !== 'run') this.#waits.receive(message)
    else if (name === 'paused') this.paused = true
    else if (name !== 'resumed') this.gone = true
  }
}
