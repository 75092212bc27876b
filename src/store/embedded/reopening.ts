import { CertezaError, toError } from '../../core/errors.ts'
import type { Driver, Session } from '../driver.ts'

export type Instance = Driver & { readonly ended: Promise<CertezaError> }

// Each start costs a second or more of a core, and fails again for as long as the disk is full.
const REST_MS = 3000

/**
 * PostgreSQL stops when it cannot write its log, as on a full disk. A server would be restarted by
 * whatever supervises it; here the next call does that, and the start recovers as after a crash.
 */
export class Reopening implements Driver {
  readonly #open: () => Promise<Instance>
  #current: Promise<Instance> | undefined
  #closed = false

  constructor(first: Instance, open: () => Promise<Instance>) {
    this.#open = open
    void this.#follow(Promise.resolve(first))
  }

  async query<Row>(text: string, values?: unknown[]): Promise<{ rows: Row[] }> {
    return (await this.#instance()).query(text, values)
  }

  async session(): Promise<Session> {
    return (await this.#instance()).session()
  }

  async close(): Promise<void> {
    this.#closed = true
    await this.#current?.then(
      (instance) => instance.close(),
      () => {},
    )
  }

  #instance(): Promise<Instance> {
    if (this.#current) return this.#current
    if (this.#closed) throw databaseClosed()
    // Whatever keeps it from opening, even another process that has taken the folder, may pass.
    return this.#follow(
      this.#open().catch((cause: unknown) => {
        throw new CertezaError('database_unavailable', toError(cause).message, { cause })
      }),
    )
  }

  #follow(opening: Promise<Instance>): Promise<Instance> {
    const rest = (): void => {
      setTimeout(() => {
        this.#current = undefined
      }, REST_MS).unref()
    }
    this.#current = opening
    opening.then(({ ended }) => ended).then(rest, rest)
    return opening
  }
}

export function databaseClosed(): CertezaError {
  return new CertezaError('closed', 'The embedded database is closed. Open it again.')
}
