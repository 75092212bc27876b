import type { Message, MessageKind } from '../journal/messages.ts'
import type { Awaited } from '../queue/activity.ts'

export interface Wait {
  awaited: Awaited
  topics: string[]
  until: number | undefined
  /** With the message that ended it, or none if its time came first. */
  resume(message: Message | undefined): void
}

interface Ready {
  wait: Wait
  at: number
  message?: Message
}

export const topic = (kind: MessageKind, name: string): string => `${kind}:${name}`

/**
 * A run's unread messages and the calls that wait for one, or for a time. Waits end in the order of
 * the database's times, so a race comes out the same whether or not a worker was there to see it.
 */
export class Waits {
  readonly #unread = new Map<string, Message[]>()
  /** Each with its place in the order in which they began. */
  readonly #waiting = new Map<Wait, number>()
  #begun = 0
  readonly #byTopic = new Map<string, Set<Wait>>()
  /** Those worth looking at again: thousands may wait, and one message concerns few. */
  readonly #touched = new Set<Wait>()
  /** Latest first. */
  #ready: Ready[] = []
  #nextDueAt = Infinity
  /** How many of the waits are for children. */
  children = 0

  get all(): Awaited[] {
    return [...this.#waiting.keys()].map(({ awaited }) => awaited)
  }

  get size(): number {
    return this.#waiting.size
  }

  get nextDueAt(): number {
    return this.#nextDueAt
  }

  receive(message: Message): void {
    const name = topic(message.kind, message.name)
    const unread = this.#unread.get(name)
    if (unread) unread.push(message)
    else this.#unread.set(name, [message])
    for (const wait of this.#byTopic.get(name) ?? []) this.#touched.add(wait)
  }

  take(name: string): Message | undefined {
    const unread = this.#unread.get(name)
    if (unread?.length === 1) this.#unread.delete(name)
    return unread?.shift()
  }

  add(wait: Wait): void {
    this.#waiting.set(wait, this.#begun++)
    if (wait.awaited.kind === 'child') this.children++
    this.#touched.add(wait)
    for (const name of wait.topics) {
      this.#byTopic.set(name, (this.#byTopic.get(name) ?? new Set<Wait>()).add(wait))
    }
  }

  remove(wait: Wait): void {
    if (!this.#waiting.delete(wait)) return
    if (wait.awaited.kind === 'child') this.children--
    this.#touched.delete(wait)
    for (const name of wait.topics) {
      const waits = this.#byTopic.get(name)
      if (waits?.delete(wait) && waits.size === 0) this.#byTopic.delete(name)
    }
    if (wait.until === this.#nextDueAt) this.#nextDueAt = -Infinity
  }

  /** Whether some wait is over. */
  anyReady(now: number): boolean {
    if (this.#touched.size === 0 && now < this.#nextDueAt) return this.#ready.length > 0
    const everyone = now >= this.#nextDueAt
    const before = this.#ready.length
    let nextDueAt = everyone ? Infinity : this.#nextDueAt
    for (const wait of everyone ? this.#waiting.keys() : this.#oldestFirst(this.#touched)) {
      const ready = this.#check(wait, now)
      if (ready) this.#ready.push(ready)
      else nextDueAt = Math.min(nextDueAt, wait.until ?? Infinity)
    }
    this.#touched.clear()
    const found = this.#ready.splice(before)
    for (const { wait } of found) this.remove(wait)
    this.#nextDueAt = nextDueAt
    if (found.length > 0)
      this.#ready = [...found.reverse(), ...this.#ready].sort((a, b) => b.at - a.at)
    return this.#ready.length > 0
  }

  resumeNext(): void {
    const ready = this.#ready.pop()
    ready?.wait.resume(ready.message)
  }

  // Of several waits for one signal, the one that began first takes it.
  #oldestFirst(waits: Set<Wait>): Wait[] {
    const place = (wait: Wait): number => this.#waiting.get(wait) ?? 0
    return [...waits].sort((a, b) => place(a) - place(b))
  }

  #check(wait: Wait, now: number): Ready | undefined {
    const { topics, until = Infinity } = wait
    const [oldest] = topics
      .flatMap((name) => this.#unread.get(name)?.[0] ?? [])
      .sort((a, b) => a.seq - b.seq)
    // One that came after the time ran out stays unread, for a later wait.
    if (oldest && oldest.at <= until) {
      return { wait, at: oldest.at, message: this.take(topic(oldest.kind, oldest.name)) }
    }
    return until <= now ? { wait, at: until } : undefined
  }
}
