import type { LookupFunction, Socket } from 'node:net'
import type { Agent } from 'undici'
import { toError } from '../../core/errors.ts'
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
  /** A write passed the last check, and was on the socket only after the attempt was over. */
  readonly leftLate: boolean
}

/** Says which addresses a socket may use. */
export interface Fence {
  lookupFor(host: string, port: number): LookupFunction
}

/** The built-in `fetch` reads `dispatcher` too, so it fails on a fence rather than ignore it. */
export function fenced(init: RequestInit | undefined, fence: Fence): RequestInit {
  return { ...init, dispatcher: fence as never }
}

function fenceOf({ dispatcher }: RequestInit): Fence | undefined {
  return dispatcher && 'lookupFor' in dispatcher ? (dispatcher as Fence) : undefined
}

// undici cannot abort a handshake, so this is what frees the socket of one that stalls.
const CONNECT_TIMEOUT_MS = 10_000

/** Keeps an engine's connections. Unlike the built-in `fetch`, it sends a request at most once. */
export class HttpClient {
  // Destroying the agent misses sockets that are still connecting. A shared `signal` would reach
  // them, but Node 20 then keeps every socket in memory for as long as the signal lives.
  readonly #sockets = new Set<Socket>()
  #closed: Error | undefined
  // One for each fence, since a connection that was opened outside it must not be reused inside.
  readonly #agents = new Map<Fence | undefined, Promise<Agent>>()

  wire(limits: Limits): Wire {
    const wire: Wire & Writes = {
      writesLeft: 0,
      writesUnanswered: 0,
      leftLate: false,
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
    for (const agent of this.#agents.values()) await (await agent).destroy(this.#closed)
    for (const socket of this.#sockets) socket.destroy(this.#closed)
  }

  async #send(exchange: Exchange, input: FetchInput, init: RequestInit): Promise<void> {
    const url = toUrl(input)
    exchange.begin(url, signalOf(input, init))
    const outgoing = await toOutgoing(url, input, init, () => exchange.isOver)
    if (this.#closed) throw this.#closed
    const fence = fenceOf(init)
    const agent = this.#agents.get(fence) ?? this.#open(fence)
    this.#agents.set(fence, agent)
    exchange.dispatch(await agent, outgoing)
  }

  async #open(fence: Fence | undefined): Promise<Agent> {
    // Loaded late, so that a program which sends nothing does not pay for it.
    const { Agent, buildConnector } = await import('undici')
    const settings = { timeout: CONNECT_TIMEOUT_MS, allowH2: false }
    const unfenced = buildConnector(settings)
    return new Agent({
      connect: (options, callback) => {
        try {
          const port = Number(options.port) || (options.protocol === 'https:' ? 443 : 80)
          const lookup = fence?.lookupFor(options.hostname, port)
          const connect = lookup ? buildConnector({ ...settings, lookup }) : unfenced
          const socket = connect(options, callback) as unknown as Socket
          this.#sockets.add(socket.once('close', () => this.#sockets.delete(socket)))
        } catch (error) {
          queueMicrotask(() => callback(toError(error), null))
        }
      },
      pipelining: 1,
      // The attempt's time budget is the only clock.
      headersTimeout: 0,
      bodyTimeout: 0,
    })
  }
}
