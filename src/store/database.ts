import { setTimeout as sleep } from 'node:timers/promises'
import { CertezaError } from '../core/errors.ts'
import { invalidOption } from '../core/options.ts'
import { callRoutine } from './call.ts'
import type { Connection, Driver } from './driver.ts'
import { isContention, isOutage, repeatDelayMs } from './faults.ts'
import { Hints, type Topic } from './hints.ts'
import { type Notice, Notices } from './notices.ts'
import type { Routine } from './routine.ts'
import { AWAIT_STANDBY } from './standby.ts'

/** Runs the engine's own SQL, in which `certeza.` stands for the configured schema. */
export interface Sql {
  rows<Row>(text: string, values?: unknown[]): Promise<Row[]>
  call<Argument, Result>(routine: Routine<Argument, Result>, argument: Argument): Promise<Result>
  /** Published once what has been written is committed. */
  hint(topic: Topic, ids?: string[]): Promise<void> | void
  /** Published after the commit too, to this process alone. */
  tell(notice: Notice): void
}

/** How long a caller's request waits for a database that is away, before it fails. */
export const CALLER_PATIENCE_MS = 5000

// A process that freezes inside a transaction must not keep its runs locked against take-over,
// and one that waits for a lock must not keep a pooled connection from everyone else.
const BEGIN_OWN = `BEGIN ISOLATION LEVEL READ COMMITTED;
  SET LOCAL idle_in_transaction_session_timeout = '10s'; SET LOCAL lock_timeout = '1s';
  SET LOCAL jit = off`

const LOCK_TIMEOUT_MS = 250
const IMPATIENT_LOCK_TIMEOUT_MS = 20

export class Database implements Sql {
  readonly schema: string
  readonly hints: Hints
  readonly notices = new Notices()
  /** When, on the monotonic clock, the database was last found to be away. */
  lastOutageAt = Number.NEGATIVE_INFINITY
  /** For work that has met a held row before, and should not sit on a connection waiting for it. */
  readonly impatient: Sql = {
    rows: (text, values) => this.rows(text, values),
    call: (routine, argument) =>
      callRoutine(this.#query, routine, argument, IMPATIENT_LOCK_TIMEOUT_MS),
    hint: (topic, ids) => this.hint(topic, ids),
    tell: (notice) => this.tell(notice),
  }
  readonly #driver: Driver
  readonly #onError: (error: unknown) => void
  readonly #opened = new WeakMap<Connection, Sql>()
  #closed = false

  constructor(driver: Driver, schema: string, onError: (error: unknown) => void) {
    this.#driver = driver
    this.schema = schema
    this.#onError = onError
    this.hints = new Hints(driver, schema)
  }

  async rows<Row>(text: string, values?: unknown[]): Promise<Row[]> {
    return (await this.#query<Row>(text, values)).rows
  }

  /** Gives up on a held row quickly, so that one open transaction cannot stall a whole batch. */
  call<Argument, Result>(routine: Routine<Argument, Result>, argument: Argument): Promise<Result> {
    return callRoutine(this.#query, routine, argument, LOCK_TIMEOUT_MS)
  }

  hint(topic: Topic, ids: string[] = []): void {
    this.hints.publish(topic, ids)
  }

  tell(notice: Notice): void {
    this.notices.publish(notice)
  }

  /** A read that outlasts a dropped connection. */
  read<Row>(text: string, values?: unknown[]): Promise<Row[]> {
    return this.patiently(() => this.rows<Row>(text, values))
  }

  /** For a caller's request that is safe to repeat. */
  patiently<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.persist(work, CALLER_PATIENCE_MS)
  }

  /** Runs in the caller's transaction, or in one of our own that is repeated if it loses a deadlock. */
  async transaction<Result>(
    work: (sql: Sql) => Promise<Result>,
    callers?: Connection,
  ): Promise<Result> {
    if (callers !== undefined) return work(this.within(callers))
    return this.connected((_, sql) => work(sql))
  }

  /** Like `transaction`, for work that needs the connection too. */
  connected<Result>(work: (connection: Connection, sql: Sql) => Promise<Result>): Promise<Result> {
    const commit = `${this.#qualify(AWAIT_STANDBY)}; COMMIT`
    return this.persist(() => this.#transact(BEGIN_OWN, false, work, commit), 0)
  }

  /** A transaction of our own whose statements may take as long as a table is large. */
  lengthyTransaction<Result>(work: (sql: Sql) => Promise<Result>): Promise<Result> {
    return this.persist(() => this.#transact(BEGIN_OWN, true, (_, sql) => work(sql)), 0)
  }

  /** An application's transaction. Its function runs once, and may take as long as it likes. */
  applicationTransaction<Result>(work: (tx: Connection) => Promise<Result>): Promise<Result> {
    return this.#transact('BEGIN', true, (connection) => work(connection))
  }

  /** The engine's SQL inside a caller's transaction, whose commit is then the acknowledgement. */
  within(connection: Connection): Sql {
    // Each query of a Pool commits by itself, whatever becomes of the caller's transaction.
    if ('totalCount' in Object(connection)) {
      throw new CertezaError(
        'invalid_option',
        'transaction is a Pool. Give the client from pool.connect() on which you have run BEGIN.',
      )
    }
    if (typeof connection?.query !== 'function') {
      throw invalidOption(
        'transaction',
        connection,
        "a pg client, or engine.transaction's argument",
      )
    }
    return (
      this.#opened.get(connection) ??
      this.#bind(connection, async (topic, ids = []) => {
        await connection.query(...this.hints.statement(topic, ids))
      })
    )
  }

  /** Repeats `work`, which must be safe to repeat, through contention and outages. */
  async persist<Result>(work: () => Promise<Result>, patienceMs = Infinity): Promise<Result> {
    const giveUpAt = performance.now() + patienceMs
    for (let failures = 0; ; failures++) {
      try {
        return await work()
      } catch (error) {
        if (!isContention(error) && !this.waitsOut(error, giveUpAt)) throw error
      }
      await sleep(repeatDelayMs(failures))
    }
  }

  /** Whether `error` is an outage that is still worth waiting for. */
  waitsOut(error: unknown, giveUpAt: number): boolean {
    if (!isOutage(error)) return false
    this.lastOutageAt = performance.now()
    if (giveUpAt === Infinity) this.#onError(error)
    return performance.now() < giveUpAt
  }

  async close(): Promise<void> {
    if (this.#closed) return
    this.#closed = true
    await this.hints.flush()
    await this.#driver.close()
  }

  async #transact<Result>(
    begin: string,
    lengthy: boolean,
    work: (connection: Connection, sql: Sql) => Promise<Result>,
    commit = 'COMMIT',
  ): Promise<Result> {
    this.#checkOpen()
    const session = await this.#driver.session(lengthy)
    const hints: [Topic, string[]][] = []
    const notices: Notice[] = []
    let open = true
    let failed = false
    const connection: Connection = {
      query: async (text, values) => {
        if (!open) throw new CertezaError('closed', 'This transaction has ended. Await each query.')
        return session.query<never>(text, values).catch((error: unknown) => {
          failed = true
          throw error
        })
      },
    }
    const sql = this.#bind(connection, (topic, ids = []) => void hints.push([topic, ids]), notices)
    this.#opened.set(connection, sql)
    let broken = false
    try {
      await session.query(begin)
      const result = await work(connection, sql)
      open = false
      // After an error that `work` caught, a bare COMMIT would roll back and report success.
      await session.query(failed ? `SELECT 1; ${commit}` : commit)
      for (const [topic, ids] of hints) this.hint(topic, ids)
      for (const notice of notices) this.tell(notice)
      return result
    } catch (error) {
      open = false
      await session.query('ROLLBACK').catch(() => {
        broken = true
      })
      throw error
    } finally {
      session.release(broken)
    }
  }

  /** Nobody sees a caller's own transaction commit, so by default its notices go untold. */
  #bind(connection: Connection, hint: Sql['hint'], notices?: Notice[]): Sql {
    const query: Connection['query'] = (text, values) =>
      connection.query(this.#qualify(text), values)
    return {
      rows: async <Row>(text: string, values?: unknown[]) => (await query<Row>(text, values)).rows,
      call: (routine, argument) => callRoutine(query, routine, argument),
      hint,
      tell: (notice) => void notices?.push(notice),
    }
  }

  readonly #query: Connection['query'] = (text, values) => {
    this.#checkOpen()
    return this.#driver.query(this.#qualify(text), values)
  }

  #qualify(text: string): string {
    return this.schema === 'certeza' ? text : text.replaceAll('certeza.', `"${this.schema}".`)
  }

  #checkOpen(): void {
    if (this.#closed) throw engineClosed()
  }
}

export function engineClosed(): CertezaError {
  return new CertezaError('closed', 'This engine is closed. Create another.')
}
