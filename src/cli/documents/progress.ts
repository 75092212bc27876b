import { plain, tell } from '../terminal.ts'

/** On a terminal, one line that is rewritten. Elsewhere, a line each time that something changes. */
export class Progress {
  readonly #told = new Map<string, string>()
  #isShowing = false

  /** `detail` changes too often for a log. */
  show(name: string, state: string, detail = ''): void {
    const { stderr } = process
    if (stderr.isTTY) {
      // The state comes first, so that a narrow window cuts only the name. Wrapping is off meanwhile.
      stderr.write(`\r\x1b[K\x1b[?7l${plain(`${state}${detail}: ${name}`)}\x1b[?7h`)
      this.#isShowing = true
    } else if (this.#told.get(name) !== state) {
      this.#told.set(name, state)
      tell(`${name}: ${state}`)
    }
  }

  /** Before anything else is written. */
  clear(): void {
    if (this.#isShowing) process.stderr.write('\r\x1b[K')
    this.#isShowing = false
  }
}
