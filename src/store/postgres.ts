import pg from 'pg'
import { CertezaError, toError } from '../core/errors.ts'
import type { Driver, Session } from './driver.ts'
import { sqlState } from './faults.ts'
import { keepListening } from './listener.ts'
import { parserOf } from './parsers.ts'
import { Sockets } from './sockets.ts'

// A connection that a network drops in silence would otherwise hold a batch for many minutes.
const STATEMENT_TIMEOUT_MS = 30_000

const CONNECTING = {
  connectionTimeoutMillis: 5000,
  keepAlive: true,
  keepAliveInitialDelayMillis: 10_000,
  allowExitOnIdle: true,
  fallback_application_name: 'certeza',
}

// Connection faults, shutdowns, a full disk or server, a standby, and a transaction left idle.
const OUTAGE_STATES = /^(08|53|57P|25006|25P03)/

const WAYS_OUT: Record<string, string> = {
  '28000': "Check the user in the database URL, and that the server's pg_hba.conf admits it.",
  '28P01': 'Check the user and password in the database URL.',
  // PgBouncer has this one code for every refusal.
  '08P01': 'Check the user and password in the database URL, and the log of the server or pooler.',
  '3D000': 'Create that database, or correct its name in the database URL.',
  '25006': 'Give the URL of the primary server.',
  '53100': 'Free some space on its disk.',
}

const UNREPLICATED = 'a commit has not reached its synchronous standby'

const types = { getTypeParser: parserOf } as pg.CustomTypesConfig

const ignore = (): void => {}

export class PostgresDriver implements Driver {
  readonly #address: string
  readonly #pool: pg.Pool
  /** Apart, so that an application's slow transactions cannot keep leases from being renewed. */
  readonly #lengthyPool: pg.Pool
  readonly #sockets = new Sockets()
  readonly #closing = new AbortController()

  constructor(database: string | pg.Pool) {
    const open = (): pg.Pool =>
      typeof database === 'string'
        ? new pg.Pool({ ...CONNECTING, connectionString: database, stream: this.#sockets.create })
        : database
    // An idle connection that drops is replaced at its next use; unheard, it would end the process.
    this.#pool = open().on('error', ignore)
    this.#lengthyPool = open().on('error', ignore)
    const where = new pg.Client({ ...this.#pool.options, stream: undefined })
    this.#address = `${where.host}:${where.port}/${where.database}`
  }

  async query<Row>(text: string, values?: unknown[]): Promise<{ rows: Row[] }> {
    const session = await this.session()
    try {
      return await session.query<Row>(text, values)
    } finally {
      session.release(false)
    }
  }

  async session(lengthy = false): Promise<Session> {
    const pool = lengthy ? this.#lengthyPool : this.#pool
    const timeoutMs = lengthy ? undefined : STATEMENT_TIMEOUT_MS
    const client = await pool.connect().catch((error: unknown) => {
      throw this.#unavailable(error)
    })
    let lost: unknown
    const onError = (error: unknown): void => {
      lost ??= error
    }
    // A commit whose wait for the standby is cancelled reports success, with only this warning.
    const onNotice = ({ routine }: { routine?: string }): void => {
      if (routine === 'SyncRepWaitForLSN') onError(new Error(UNREPLICATED))
    }
    client.on('error', onError).on('notice', onNotice)
    return {
      query: async <Row>(text: string, values?: unknown[]) => {
        // A ROLLBACK would only queue behind the statement that got no answer.
        if (lost) throw this.#unavailable(lost)
        try {
          const config = { text, values, types, query_timeout: timeoutMs }
          const results = [await client.query(config)].flat()
          if (Object(lost).message === UNREPLICATED) throw lost
          return { rows: (results.at(-1)?.rows ?? []) as Row[] }
        } catch (error) {
          if (!isOutage(error)) throw error
          onError(error)
          throw this.#unavailable(error)
        }
      },
      release: (broken) => {
        client.off('notice', onNotice)
        if (!lost) client.off('error', onError)
        client.release(broken || lost !== undefined)
      },
    }
  }

  listen(channel: string, onPayload: (payload: string) => void): void {
    void keepListening(this.#pool.options, channel, onPayload, this.#closing.signal)
  }

  async close(): Promise<void> {
    this.#closing.abort()
    const pools = [this.#pool, this.#lengthyPool]
    const borrowed = this.#pool === this.#lengthyPool
    if (borrowed) for (const pool of pools) pool.off('error', ignore)
    else await this.#sockets.closeAfter(Promise.all(pools.map((pool) => pool.end())))
  }

  #unavailable(thrown: unknown): CertezaError {
    const cause = toError(thrown instanceof AggregateError ? thrown.errors[0] : thrown)
    const wayOut =
      WAYS_OUT[sqlState(cause)] ??
      'Check that it is running and has room, and that the database URL is right.'
    return new CertezaError(
      'database_unavailable',
      `PostgreSQL at ${this.#address} is unavailable: ${cause.message}. ${wayOut}`,
      { cause },
    )
  }
}

function isOutage(error: unknown): boolean {
  const { severity, code = '' } = error as pg.DatabaseError
  // Without a severity it did not come from the server: a TypeError is then a bad parameter.
  return severity === undefined ? !(error instanceof TypeError) : OUTAGE_STATES.test(code)
}
