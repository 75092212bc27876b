/** Something that an operator wants to hear of. It holds ids, names and counts, and no payload. */
export interface Notice {
  level: 'info' | 'warn'
  message: string
  facts: Record<string, string | number | undefined>
}

/** Tells this process's listeners of what it has committed. A crash loses what was not yet told. */
export class Notices {
  readonly #listeners = new Set<(notice: Notice) => void>()

  on(listener: (notice: Notice) => void): void {
    this.#listeners.add(listener)
  }

  publish(notice: Notice): void {
    // Later, so that a listener that throws cannot make a commit look failed.
    for (const listener of this.#listeners) queueMicrotask(() => listener(notice))
  }
}
