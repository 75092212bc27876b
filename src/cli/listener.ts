import { once } from 'node:events'
import { createServer, type RequestListener, type Server, type ServerResponse } from 'node:http'
import { type AddressInfo, isIPv6 } from 'node:net'
import { text } from 'node:stream/consumers'
import { CertezaError } from '../core/errors.ts'
import { Problem } from '../server/http/problem.ts'

export interface Address {
  host: string
  /** 0 takes any that is free. */
  port: number
}

const LIMITS = {
  headersTimeout: 20_000,
  // 200 MiB at 1 Mbit/s.
  requestTimeout: 30 * 60_000,
  // Longer than a load balancer's usual minute, so that it never reuses a connection as we close it.
  keepAliveTimeout: 65_000,
  connectionsCheckingInterval: 5000,
}
const SILENT_BODY_MS = 60_000

const FAULTS: Record<string, string> = {
  EADDRINUSE: 'it is already in use. Stop what is using it, or give another --port',
  EACCES: 'this user may not use it. Give a --port above 1023',
  EADDRNOTAVAIL: 'this machine has no such address. Check --host',
  ENOTFOUND: 'that name is not known. Check --host',
}

/** A port that answers 503 until it is given a handler, and again while it closes. */
export class Listener {
  handler: RequestListener | undefined
  readonly #server: Server
  readonly #host: string
  readonly #open = new Set<ServerResponse>()
  #onQuiet: (() => void) | undefined

  static async open({ host, port }: Address): Promise<Listener> {
    const listener = new Listener(host)
    await once(listener.#server.listen(port, host), 'listening').catch((error) => {
      const fault = FAULTS[error.code] ?? error.message
      throw new CertezaError(
        'invalid_option',
        `Cannot listen on port ${port} of ${host}: ${fault}.`,
      )
    })
    return listener
  }

  private constructor(host: string) {
    this.#host = host
    this.#server = createServer(LIMITS, (request, response) => {
      this.#open.add(response)
      response.once('close', () => {
        this.#open.delete(response)
        if (this.#open.size === 0) this.#onQuiet?.()
      })
      response.setTimeout(SILENT_BODY_MS, () => {
        if (!request.complete) request.destroy()
      })
      if (this.handler) this.handler(request, response)
      else refuse(response, new Problem('unavailable', 'The service is starting or stopping.'))
    })
  }

  /** Where this machine reaches it. */
  get url(): string {
    const { port } = this.#server.address() as AddressInfo
    const host = ['0.0.0.0', '::'].includes(this.#host) ? 'localhost' : this.#host
    return `http://${isIPv6(host) ? `[${host}]` : host}:${port}`
  }

  /** Waits only for requests in flight, and for those no longer than `timeoutMs`. */
  async close(timeoutMs: number): Promise<void> {
    this.handler = undefined
    this.#server.close()
    if (this.#open.size > 0) {
      let timer: NodeJS.Timeout | undefined
      await new Promise<void>((resolve) => {
        this.#onQuiet = resolve
        timer = setTimeout(resolve, timeoutMs)
      })
      clearTimeout(timer)
    }
    this.#server.closeAllConnections()
  }
}

export function refuse(response: ServerResponse, problem: Problem): void {
  const { status, headers, body } = problem.toResponse()
  response.writeHead(status, { ...Object.fromEntries(headers), connection: 'close' })
  void text(body as never).then((document) => response.end(document))
}
