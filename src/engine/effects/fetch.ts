import type { Socket } from 'node:net'
import type { Agent } from 'undici'
import { Exchange, type Limits, type Writes } from './fetch-exchange.ts'
import { type FetchInput, signalOf, toOutgoing, toUrl } from './fetch-message.ts'

export { NeverLeft } from './fetch-exchange.ts'

/** The `fetch` of one attempt, and what it saw. A write is any method but GET, HEAD and OPTIONS. */
export interface Wire {
  fetch: typeof globalThis.fetch
  /** Writes of which a byte may have been sent. */
  readonly writesLeft: number
  /** Writes that left and have no status yet: in flight, or lost. */
  readonly writesUnanswered: number
}

// undici cannot abort a handshake, so this is what frees the socket of one that stalls.
const CONNECT_TIMEOUT_MS = 10_000

/** Keeps an engine's connections. Unlike the built-in `fetch`, it sends a request at most once. */
export class HttpClient {
  // Destroying the agent misses sockets that are still connecting. A shared `signal` would reach
  // them, but Node 20 then keeps every socket in memory for as long as the signal lives.
  readonly #sockets = new Set<Socket>()
  #closed: Error | undefined
  #agent: Promise<Agent> | undefined

  wire(limits: Limits): Wire {
    const wire: Wire & Writes = {
      writesLeft: 0,
      writesUnanswered: 0,
      fetch: (input, init) => {
        const exchange = new Exchange(limits, wire)
        this.#send(exchange, input, init ?? {}).catch((error) => exchange.fail(error))
        return exchange.response
      },
    }
    return wire
  }

  /** Drops every connection, those in use too. */
  async close(): Promise<void> {
    this.#closed = new Error('the engine has closed')
    await (await this.#agent)?.destroy(this.#closed)
    for (const socket of this.#sockets) socket.destroy(this.#closed)
  }

  async #send(exchange: Exchange, input: FetchInput, init: RequestInit): Promise<void> {
    const url = toUrl(input)
    exchange.begin(url, signalOf(input, init))
    const outgoing = await toOutgoing(url, input, init, () => exchange.isOver)
    if (this.#closed) throw this.#closed
    this.#agent ??= this.#open()
    exchange.dispatch(await this.#agent, outgoing)
  }

  async #open(): Promise<Agent> {
    // Loaded late, so that a program which sends nothing does not pay for it.
    const { Agent, buildConnector } = await import('undici')
    const connect = buildConnector({ timeout: CONNECT_TIMEOUT_MS, allowH2: false })
    return new Agent({
      connect: (options, callback) => {
        const socket = connect(options, callback) as unknown as Socket
        this.#sockets.add(socket.once('close', () => this.#sockets.delete(socket)))
      },
      pipelining: 1,
      // The attempt's time budget is the only clock.
      headersTimeout: 0,
      bodyTimeout: 0,
    })
  }
}
