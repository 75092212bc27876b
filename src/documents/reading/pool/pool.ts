import type { Caps } from '../caps.ts'
import { Child, type Job } from './child.ts'
import { closed } from './closed.ts'

interface Waiter {
  job: Job
  start(child: Child): void
  fail(error: unknown): void
}

export class Pool {
  readonly #size: number
  readonly #caps: Caps
  /** One that has been killed counts until it has gone, so that their memory is capped too. */
  readonly #children = new Set<Child>()
  readonly #idle = new Map<Child, NodeJS.Timeout>()
  readonly #light = new Set<Waiter>()
  readonly #heavy = new Set<Waiter>()
  #closed = false

  constructor(size: number, caps: Caps) {
    this.#size = size
    this.#caps = caps
  }

  run(job: Job): Promise<unknown> {
    return new Promise((resolve, reject) => {
      const { signal, task } = job
      signal?.throwIfAborted()
      if (this.#closed) throw closed()
      const line = task.kind === 'ocr' ? this.#heavy : this.#light
      const abort = (): void => waiter.fail(signal?.reason)
      const leave = (): void => {
        line.delete(waiter)
        signal?.removeEventListener('abort', abort)
      }
      const waiter: Waiter = {
        job,
        start: (child) => {
          leave()
          resolve(child.run(job).finally(() => this.#release(child)))
        },
        fail: (error) => {
          leave()
          reject(error)
        },
      }
      signal?.addEventListener('abort', abort)
      line.add(waiter)
      this.#dispatch()
    })
  }

  endIdle(): void {
    for (const child of this.#idle.keys()) child.kill()
  }

  async close(): Promise<void> {
    this.#closed = true
    for (const waiter of [...this.#light, ...this.#heavy]) waiter.fail(closed())
    for (const child of this.#children) child.kill(closed())
    await Promise.all([...this.#children].map((child) => child.ended))
  }

  #dispatch(): void {
    for (const line of [this.#light, this.#heavy]) {
      for (const waiter of line) {
        try {
          const child = this.#takeIdle(waiter.job) ?? this.#spawn()
          if (!child) return
          waiter.start(child)
        } catch (error) {
          const { code } = error as NodeJS.ErrnoException
          waiter.fail(new Error(`A process to read the file could not be started (${code}).`))
        }
      }
    }
  }

  /** Loading the OCR engine costs most, and opening the file again next. */
  #takeIdle({ task, spool }: Job): Child | undefined {
    const suits = (child: Child): number =>
      2 * Number(child.hasOcr === (task.kind === 'ocr')) + Number(child.lastFile === spool.file.id)
    // Among equals the last one used, so that those that are not needed stay idle and end.
    const usable = [...this.#idle.keys()].filter((child) => child.usable)
    const best = usable.sort((one, other) => suits(one) - suits(other)).at(-1)
    if (best) this.#wake(best)
    return best
  }

  #spawn(): Child | undefined {
    if (this.#children.size >= this.#size) return undefined
    const child = new Child(this.#caps)
    this.#children.add(child)
    void child.ended.then(() => {
      this.#wake(child)
      this.#children.delete(child)
      this.#dispatch()
    })
    return child
  }

  #release(child: Child): void {
    if (!child.usable) return
    this.#idle.set(child, setTimeout(() => child.kill(), this.#caps.idleMs).unref())
    this.#dispatch()
  }

  #wake(child: Child): void {
    clearTimeout(this.#idle.get(child))
    this.#idle.delete(child)
  }
}
