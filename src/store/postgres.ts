import { setTimeout as sleep } from 'node:timers/promises'
import pg from 'pg'
import { CertezaError, toError } from '../core/errors.ts'
import type { Driver, Session } from './driver.ts'
import { parserOf } from './parsers.ts'

const CONNECT_TIMEOUT_MS = 5000
// A connection that a network drops in silence would otherwise hold a batch for many minutes.
const STATEMENT_TIMEOUT_MS = 60_000
const LISTEN_AGAIN_MS = 1000

// Connection faults, shutdowns, a full disk or server, a standby, and a transaction left idle.
const OUTAGE_STATES = /^(08|53|57P|25006|25P03)/

const types = { getTypeParser: parserOf } as pg.CustomTypesConfig

const ignore = (): void => {}

export class PostgresDriver implements Driver {
  readonly #pool: pg.Pool
  readonly #ownsPool: boolean
  readonly #closing = new AbortController()
  #listener: pg.Client | undefined

  constructor(database: string | pg.Pool) {
    this.#ownsPool = typeof database === 'string'
    this.#pool =
      typeof database === 'string'
        ? new pg.Pool({
            connectionString: database,
            connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
            keepAlive: true,
            keepAliveInitialDelayMillis: 10_000,
            fallback_application_name: 'certeza',
          })
        : database
    // An idle connection that drops is replaced at its next use; unheard, it would end the process.
    this.#pool.on('error', ignore)
  }

  async query<Row>(text: string, values?: unknown[]): Promise<{ rows: Row[] }> {
    const session = await this.session(STATEMENT_TIMEOUT_MS)
    try {
      return await session.query<Row>(text, values)
    } finally {
      session.release(false)
    }
  }

  async session(timeoutMs?: number): Promise<Session> {
    const client = await this.#pool.connect().catch((error: unknown) => {
      throw this.#unavailable(error)
    })
    let lost = false
    const onError = (): void => {
      lost = true
    }
    client.on('error', onError)
    return {
      query: async <Row>(text: string, values?: unknown[]) => {
        try {
          const config = { text, values, types, query_timeout: timeoutMs }
          const results = [await client.query(config)].flat()
          return { rows: (results.at(-1)?.rows ?? []) as Row[] }
        } catch (error) {
          if (!isOutage(error)) throw error
          lost = true
          throw this.#unavailable(error)
        }
      },
      release: (broken) => {
        if (!lost) client.off('error', onError)
        client.release(broken || lost)
      },
    }
  }

  listen(channel: string, onPayload: (payload: string) => void): void {
    void this.#keepListening(channel, onPayload)
  }

  async close(): Promise<void> {
    this.#closing.abort()
    await this.#listener?.end().catch(ignore)
    if (this.#ownsPool) await this.#pool.end()
    else this.#pool.off('error', ignore)
  }

  // The listener has its own connection, so that it cannot starve an application's small pool.
  async #keepListening(channel: string, onPayload: (payload: string) => void): Promise<void> {
    const { signal } = this.#closing
    while (!signal.aborted) {
      const client = new pg.Client(this.#pool.options)
      const ended = new Promise<void>((end) => client.on('error', () => end()).on('end', end))
      client.on('notification', ({ payload = '' }) => onPayload(payload))
      try {
        await client.connect()
        this.#listener = client
        await client.query(`LISTEN ${client.escapeIdentifier(channel)}`)
        if (!signal.aborted) await ended
      } catch {
        // Polling carries the work until the listener is back.
      }
      await client.end().catch(ignore)
      await sleep(LISTEN_AGAIN_MS, undefined, { signal }).catch(ignore)
    }
  }

  #unavailable(thrown: unknown): CertezaError {
    const cause = toError(thrown instanceof AggregateError ? thrown.errors[0] : thrown)
    const { host, port, database } = new pg.Client(this.#pool.options)
    return new CertezaError(
      'database_unavailable',
      `PostgreSQL at ${host}:${port}/${database} is unavailable: ${cause.message}. ` +
        'Check that it is running and has room, and that the database URL is right.',
      { cause },
    )
  }
}

function isOutage(error: unknown): boolean {
  const { severity, code = '' } = error as pg.DatabaseError
  // Without a severity it did not come from the server: a TypeError is then a bad parameter.
  return severity === undefined ? !(error instanceof TypeError) : OUTAGE_STATES.test(code)
}
