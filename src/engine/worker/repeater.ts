const SHORTEST_GAP_MS = 5

/** Runs a chore again and again, never two at once. The chore says how long to wait, or Infinity. */
export class Repeater {
  readonly #chore: () => Promise<number>
  #timer: NodeJS.Timeout | undefined
  #dueAt = Infinity
  #running: Promise<void> | undefined
  #stopped = false

  constructor(chore: () => Promise<number>) {
    this.#chore = chore
  }

  /** Runs it in `delayMs`, unless it is due sooner. */
  runIn(delayMs: number): void {
    const dueAt = performance.now() + delayMs
    if (this.#stopped || dueAt >= this.#dueAt) return
    this.#dueAt = dueAt
    if (!this.#running) this.#arm()
  }

  stop(): void {
    this.#stopped = true
    clearTimeout(this.#timer)
  }

  async settled(): Promise<void> {
    await this.#running
  }

  #arm(): void {
    clearTimeout(this.#timer)
    if (this.#dueAt === Infinity) return
    const delayMs = Math.min(Math.max(this.#dueAt - performance.now(), SHORTEST_GAP_MS), 60_000)
    this.#timer = setTimeout(() => {
      this.#dueAt = Infinity
      this.#running = this.#chore().then((nextInMs) => {
        this.runIn(nextInMs)
        this.#running = undefined
        if (!this.#stopped) this.#arm()
      })
    }, delayMs)
  }
}
