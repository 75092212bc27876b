import { toError } from '../core/errors.ts'
import { NoCapacity } from '../core/refusals.ts'
import type { AddressGuard } from '../engine/effects/guard.ts'
import type { SmtpServer } from './smtp.ts'
import { mayBeStale, toFailure } from './smtp-failure.ts'
import type { Message } from './smtp-message.ts'
import { Session } from './smtp-session.ts'
import { parseSmtpUrl, type SmtpSettings } from './smtp-url.ts'

// A mail that got its turn with no time left would end in doubt, so it gives way well before that.
const LONGEST_WAIT_MS = 10_000

// Apart for each guard, since a connection that was opened outside it must not be reused inside.
const pools = new Map<AddressGuard | undefined, Map<string, Pool>>()

export function poolFor(server: SmtpServer): Pool {
  const ofGuard = pools.get(server.guard) ?? new Map<string, Pool>()
  const name = `${server.url} ${server.ca ?? ''}`
  const known = ofGuard.get(name)
  if (known) return known
  const pool: Pool = new Pool(server, () => {
    if (ofGuard.get(name) === pool) ofGuard.delete(name)
    if (pools.get(server.guard)?.size === 0) pools.delete(server.guard)
  })
  pools.set(server.guard, ofGuard.set(name, pool))
  return pool
}

/** This process's connections to one server under one login. */
class Pool {
  readonly #server: SmtpServer
  readonly #settings: SmtpSettings
  readonly #onEmpty: () => void
  readonly #waiting = new Set<() => void>()
  #idle: Session[] = []
  #busy = 0

  constructor(server: SmtpServer, onEmpty: () => void) {
    this.#server = server
    this.#settings = parseSmtpUrl("The mail server's URL", server.url)
    this.#onEmpty = onEmpty
  }

  async send(message: Message, abortSignal: AbortSignal): Promise<void> {
    if (this.#busy < this.#settings.maxConnections) this.#busy++
    else await this.#turn(abortSignal)
    let session = this.#idle.pop()
    try {
      if (!session || !(await sendAgain(session, message, abortSignal))) {
        session = new Session()
        await session.open(this.#settings, this.#server, abortSignal)
        await session.send(message, abortSignal)
      }
      this.#idle.push(session)
      session.rest(() => this.#tidy())
    } catch (error) {
      throw toFailure(toError(error), session?.stage ?? 'opening', this.#settings)
    } finally {
      const [next] = this.#waiting
      if (next) next()
      else if (--this.#busy === 0) this.#tidy()
    }
  }

  #turn(abortSignal: AbortSignal): Promise<void> {
    return new Promise((resolve, reject) => {
      const leave = (): void => {
        this.#waiting.delete(take)
        clearTimeout(timer)
        abortSignal.removeEventListener('abort', giveWay)
      }
      const take = (): void => resolve(leave())
      const giveWay = (): void => {
        leave()
        reject(new NoCapacity())
      }
      const timer = setTimeout(giveWay, abortSignal.aborted ? 0 : LONGEST_WAIT_MS)
      abortSignal.addEventListener('abort', giveWay)
      this.#waiting.add(take)
    })
  }

  #tidy(): void {
    this.#idle = this.#idle.filter((session) => !session.isClosed)
    if (this.#busy === 0 && this.#idle.length === 0) this.#onEmpty()
  }
}

/** False if the connection proved stale before a byte of the message was read. */
async function sendAgain(
  session: Session,
  message: Message,
  abortSignal: AbortSignal,
): Promise<boolean> {
  try {
    await session.send(message, abortSignal)
    return true
  } catch (error) {
    if (!abortSignal.aborted && mayBeStale(toError(error), session.stage)) return false
    throw error
  }
}
