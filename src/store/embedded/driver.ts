import { resolve } from 'node:path'
import { CertezaError } from '../../core/errors.ts'
import { invalidOption } from '../../core/options.ts'
import type { Driver, Session } from '../driver.ts'
import { Link } from './link.ts'
import type { Request } from './messages.ts'
import { databaseClosed, type Instance, Reopening } from './reopening.ts'
import { Turns } from './turns.ts'
import { toParameter, toRows } from './values.ts'

/** Opens the database in `folder`, creating both if need be. One opener at a time may have it. */
export async function openEmbedded(folder: string): Promise<Driver> {
  const path = resolve(folder)
  return new Reopening(await open(path), () => open(path))
}

/** A new, empty database that is gone once closed. */
export function openInMemory(): Promise<Driver> {
  return open()
}

async function open(folder?: string): Promise<Instance> {
  const link = new Link(folder)
  await link.started
  return new EmbeddedDriver(link)
}

const ignore = (): void => {}

class EmbeddedDriver implements Instance {
  readonly ended: Promise<CertezaError>
  readonly #link: Link
  readonly #turns = new Turns()
  #refusal: CertezaError | undefined
  #closing: Promise<void> | undefined

  constructor(link: Link) {
    this.#link = link
    this.ended = link.ended
    void link.ended.then((reason) => {
      if (!this.#closing) this.#refuse(reason)
    })
  }

  async query<Row>(text: string, values?: unknown[]): Promise<{ rows: Row[] }> {
    if (this.#refusal) throw this.#refusal
    const request = toRequest(text, values, true)
    return { rows: toRows(await this.#turns.take(false, () => this.#link.send(request))) }
  }

  async session(): Promise<Session> {
    if (this.#refusal) throw this.#refusal
    return this.#turns.take(true, () => this.#newSession())
  }

  /** Queries already sent finish, and a transaction that is still open is rolled back. */
  close(): Promise<void> {
    this.#refuse(databaseClosed())
    // The thread's exit is the only answer.
    this.#closing ??= this.#link.send({ kind: 'close' }).then(ignore, ignore)
    return this.#closing
  }

  #newSession(): Session {
    let released = false
    return {
      query: async <Row>(text: string, values?: unknown[]) => {
        if (this.#refusal) throw this.#refusal
        if (released) {
          throw new CertezaError(
            'closed',
            'This database session was released. Await each query before its transaction ends.',
          )
        }
        return { rows: toRows<Row>(await this.#link.send(toRequest(text, values, false))) }
      },
      // Broken or not: the next user's writes would be acknowledged inside an open transaction.
      release: () => {
        if (released || this.#refusal) return
        released = true
        this.#link.send({ kind: 'rollback' }).catch(ignore)
        this.#turns.release()
      },
    }
  }

  #refuse(reason: CertezaError): void {
    this.#refusal = reason
    this.#turns.refuseAll(reason)
  }
}

function toRequest(text: string, values: unknown[] | undefined, alone: boolean): Request {
  // A NUL ends the text early on the wire, and the rest would be read as protocol.
  if (typeof text !== 'string' || text.includes('\0')) {
    throw invalidOption('The query', text, 'SQL as a string without NUL characters')
  }
  if (!Array.isArray(values ?? [])) throw invalidOption("The query's values", values, 'an array')
  return {
    kind: 'query',
    text: text.toWellFormed(),
    values: Array.from(values ?? [], toParameter),
    alone,
  }
}
