import type { SourceFile } from '../types.ts'
import { closed } from './closed.ts'
import { fetchSpool, type Spool } from './spool.ts'

/** A stream of small files must not use up descriptors, nor one of large files the disk. */
const MOST_IDLE = 16

interface Entry {
  id: string
  spool: Promise<Spool>
  fetching: AbortController
  fetched: boolean
  users: number
  expiry?: NodeJS.Timeout
}

/** Fetches a file once for all the jobs that need it at about the same time. */
export class Spools {
  readonly #idleMs: number
  readonly #entries = new Map<string, Entry>()
  /** The one that has been idle longest comes first. */
  readonly #idle = new Set<Entry>()
  #closed = false

  constructor(idleMs: number) {
    this.#idleMs = idleMs
  }

  async use<Result>(
    file: SourceFile,
    signal: AbortSignal | undefined,
    work: (spool: Spool) => Promise<Result>,
  ): Promise<Result> {
    signal?.throwIfAborted()
    if (this.#closed) throw closed()
    const entry = this.#entries.get(file.id) ?? this.#fetch(file)
    entry.users++
    this.#wake(entry)
    try {
      return await work(await unlessAborted(entry.spool, [signal, entry.fetching.signal]))
    } finally {
      if (--entry.users === 0) this.#rest(entry)
    }
  }

  async close(): Promise<void> {
    this.#closed = true
    for (const entry of this.#entries.values()) this.#drop(entry)
  }

  #fetch(file: SourceFile): Entry {
    const fetching = new AbortController()
    const spool = fetchSpool(file, fetching.signal)
    const entry: Entry = { id: file.id, spool, fetching, fetched: false, users: 0 }
    this.#entries.set(file.id, entry)
    spool.then(
      () => {
        entry.fetched = true
      },
      () => this.#forget(entry),
    )
    return entry
  }

  #wake(entry: Entry): void {
    clearTimeout(entry.expiry)
    this.#idle.delete(entry)
  }

  #rest(entry: Entry): void {
    if (!entry.fetched || this.#closed) return this.#drop(entry)
    entry.expiry = setTimeout(() => this.#drop(entry), this.#idleMs).unref()
    this.#idle.add(entry)
    const [oldest] = this.#idle
    if (oldest && this.#idle.size > MOST_IDLE) this.#drop(oldest)
  }

  #forget(entry: Entry): void {
    if (this.#entries.get(entry.id) === entry) this.#entries.delete(entry.id)
  }

  #drop(entry: Entry): void {
    this.#wake(entry)
    this.#forget(entry)
    entry.fetching.abort(closed())
    // Its users have been told of a failed fetch, and a failed close loses nothing.
    entry.spool.then((spool) => spool.close()).catch(() => {})
  }
}

function unlessAborted<Result>(
  work: Promise<Result>,
  signals: (AbortSignal | undefined)[],
): Promise<Result> {
  return new Promise((resolve, reject) => {
    const abort = (event: Event): void => reject((event.target as AbortSignal).reason)
    for (const signal of signals) signal?.addEventListener('abort', abort)
    void work.then(resolve, reject).finally(() => {
      for (const signal of signals) signal?.removeEventListener('abort', abort)
    })
  })
}
