import { Socket } from 'node:net'

const GOODBYE_MS = 1000

/** The sockets of an engine's own connections, so that a silent network cannot hold up its closing. */
export class Sockets {
  readonly #open = new Set<Socket>()

  readonly create = (): Socket => {
    const socket = new Socket()
    this.#open.add(socket)
    return socket.once('close', () => this.#open.delete(socket))
  }

  /** Gives them a moment to end in good order, and then cuts them. */
  async closeAfter(goodbye: Promise<unknown>): Promise<void> {
    const timer = setTimeout(() => {
      for (const socket of this.#open) socket.destroy()
    }, GOODBYE_MS)
    await goodbye
    await Promise.all(
      [...this.#open].map((socket) => new Promise((closed) => socket.once('close', closed))),
    )
    clearTimeout(timer)
  }
}
