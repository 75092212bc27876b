import type { Backend } from './backend.ts'

const MiB = 1024 * 1024
const LOOK_EVERY_MS = 100

interface Chore {
  /** It is due after this much log has been written, or this long after any has. */
  bytes: number
  waitMs: number
  run(backend: Backend): Promise<unknown>
}

const CHORES: Chore[] = [
  { bytes: MiB, waitMs: 5000, run: vacuum },
  // Also bounds the log on disk, and the time that a start after a crash spends replaying it.
  { bytes: 32 * MiB, waitMs: 60_000, run: (backend) => backend.run('CHECKPOINT') },
]

// Statistics are otherwise published once a second, too seldom for a hot table.
const LOG_POSITION = `SELECT pg_current_wal_insert_lsn() - '0/0', pg_stat_force_next_flush()`

// Thresholds like autovacuum's, so that the cost follows the writing and not the database's size.
// ANALYZE is rationed, since it throws away the cached plans of the hot path.
const DUE_STATEMENTS = `
  SELECT command || oid::regclass FROM pg_class, LATERAL (VALUES
    ('VACUUM (FREEZE) ', greatest(age(relfrozenxid), mxid_age(relminmxid)) > 100000000),
    ('VACUUM ', pg_stat_get_dead_tuples(oid) > 200 + 0.2 * reltuples
             OR pg_stat_get_ins_since_vacuum(oid) > 10000 + 0.5 * reltuples),
    ('ANALYZE ', relkind <> 't' AND relname <> 'pg_statistic'
             AND pg_stat_get_mod_since_analyze(oid) > 200 + 0.2 * reltuples
             AND coalesce(pg_stat_get_last_analyze_time(oid) < now() - interval '30s', true))
  ) AS chore (command, due)
  WHERE relkind IN ('r', 't', 'm') AND due`

async function vacuum(backend: Backend): Promise<void> {
  for (const statement of await firstColumn(backend, DUE_STATEMENTS)) await backend.run(statement)
}

// A chore that fails, on a full disk say, is tried again later. Queries report the cause.
async function firstColumn(backend: Backend, text: string): Promise<string[]> {
  const reply = await backend.run(text)
  return 'table' in reply ? reply.table.rows.map(([cell]) => String(cell)) : []
}

/** PGlite has no background processes. This does their work, between other people's transactions. */
export class Upkeep {
  readonly #backend: Backend
  readonly #wake: () => void
  readonly #chores: (Chore & { dueAt: number; doneAtByte?: number })[] = CHORES.map((chore) => ({
    ...chore,
    dueAt: Infinity,
  }))
  #nextLookAt = 0
  #timer: NodeJS.Timeout | undefined
  #timerAt = Infinity

  /** `wake` must call `tend` as soon as no request is running. */
  constructor(backend: Backend, wake: () => void) {
    this.#backend = backend
    this.#wake = wake
  }

  /** Call it after every request. Once all is tidy and requests stop, it sets no more timers. */
  async tend(): Promise<void> {
    if (this.#backend.inTransaction) return
    if (performance.now() >= this.#nextLookAt) await this.#look()
    else this.#wakeAt(this.#nextLookAt)
  }

  async #look(): Promise<void> {
    let position = await this.#position()
    for (const chore of this.#chores) {
      chore.doneAtByte ??= position
      const written = position - chore.doneAtByte
      if (written > 0) chore.dueAt = Math.min(chore.dueAt, performance.now() + chore.waitMs)
      if (written < chore.bytes && performance.now() < chore.dueAt) continue
      await chore.run(this.#backend)
      // What a chore writes itself is no reason to repeat it.
      position = await this.#position()
      chore.doneAtByte = position
      chore.dueAt = Infinity
    }
    this.#nextLookAt = performance.now() + LOOK_EVERY_MS
    this.#wakeAt(Math.min(...this.#chores.map(({ dueAt }) => dueAt)))
  }

  async #position(): Promise<number> {
    return Number((await firstColumn(this.#backend, LOG_POSITION))[0] ?? 0)
  }

  #wakeAt(time: number): void {
    if (time >= this.#timerAt) return
    clearTimeout(this.#timer)
    this.#timerAt = time
    this.#timer = setTimeout(
      () => {
        this.#timerAt = Infinity
        this.#wake()
      },
      Math.max(0, time - performance.now()),
    )
  }
}
