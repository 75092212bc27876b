import { decode } from '../../core/codec.ts'
import { describeMs } from '../../core/duration.ts'
import { CertezaError } from '../../core/errors.ts'
import { restoreError } from '../../core/stored-error.ts'
import { Batcher, MOST_BATCH_CHARACTERS } from '../../store/batcher.ts'
import type { Database } from '../../store/database.ts'
import { routine } from '../../store/routine.ts'
import { REFUSE_STANDBY } from '../../store/standby.ts'
import { IS_RUN } from '../queue/lanes.ts'
import type { Ending } from './finish.ts'
import { type Confinement, checkId, notFound } from './locate.ts'

type Standing = { tenant: string; ending: Ending | null } | null

const readEndings = routine<string[], Standing[]>(
  'read_endings',
  `BEGIN
     ${REFUSE_STANDBY};
     RETURN (SELECT jsonb_agg(coalesce(
       (SELECT jsonb_build_object('tenant', tenant) FROM certeza.queue q
        WHERE q.id = asked.id::uuid AND ${IS_RUN}),
       (SELECT jsonb_build_object('tenant', tenant, 'ending',
                 jsonb_build_object('status', status, 'output', output, 'error', error))
        FROM certeza.run_ends WHERE run_id = asked.id::uuid)))
     FROM jsonb_array_elements_text(p) asked (id));
   END`,
)

interface Waiter {
  tenant: Confinement
  timer?: NodeJS.Timeout
  resolve(output: unknown): void
  reject(error: unknown): void
}

const POLL_MS = 500
// Hints bring nearly every result, so a poll of very many waiters may be spread out.
const POLL_MS_PER_RUN = 0.2
const MOST_PER_READ = 100
const MOST_FRESH = 5000

/** Waits for runs to end, in this process or any other. */
export class Results {
  readonly #database: Database
  readonly #reads: Batcher<string, Standing>
  readonly #waiting = new Map<string, Set<Waiter>>()
  /** The tenant of each run that this process has just started, and has not heard the end of. */
  readonly #fresh = new Map<string, string>()
  #poll: NodeJS.Timeout | undefined
  #stopListening: (() => void) | undefined

  constructor(database: Database) {
    this.#database = database
    this.#reads = new Batcher(database, {
      flush: (ids) => database.call(readEndings, ids),
      // Each answer may hold a value of the largest size.
      size: () => MOST_BATCH_CHARACTERS / MOST_PER_READ,
    })
  }

  wait(tenant: Confinement, runId: string, timeoutMs: number | undefined): Promise<unknown> {
    const id = checkId('run', runId)
    this.#stopListening ??= this.#database.hints.on('ended', (ids) => this.#checkAll(ids))
    return new Promise((resolve, reject) => {
      const waiter: Waiter = { tenant, resolve, reject }
      if (timeoutMs !== undefined) {
        waiter.timer = setTimeout(() => this.#timeOut(id, waiter, timeoutMs), timeoutMs)
      }
      this.#waiting.set(id, (this.#waiting.get(id) ?? new Set<Waiter>()).add(waiter))
      this.#schedulePoll()
      const freshFor = this.#fresh.get(id)
      this.#fresh.delete(id)
      // Hints can be lost, so the first read is skipped only if a poll will come in time.
      const patient = (timeoutMs ?? Infinity) > 4 * this.#pollMs
      if (!patient || freshFor === undefined || freshFor !== (tenant ?? freshFor))
        void this.#check(id)
    })
  }

  /** Call it before the start is written. Waiting for such a run then needs no first read. */
  starting(id: string, tenant: string): void {
    if (!this.#stopListening) return
    if (this.#fresh.size >= MOST_FRESH) this.#fresh.clear()
    this.#fresh.set(id, tenant)
  }

  /** The worker of this process has committed the ending, so there is nothing to read. */
  ended(id: string, tenant: string, ending: Ending): void {
    this.#answer(id, { tenant, ending })
  }

  close(): void {
    this.#stopListening?.()
    for (const id of this.#waiting.keys()) {
      this.#fail(id, new CertezaError('closed', `The engine was closed before run ${id} ended.`))
    }
  }

  #timeOut(id: string, waiter: Waiter, timeoutMs: number): void {
    const message =
      `Run ${id} did not end within ${describeMs(timeoutMs)}. It goes on: ` +
      'see engine.runs.get(id).waitingFor, and check that a worker is running.'
    waiter.reject(new CertezaError('timeout', message))
    this.#remove(id, waiter)
  }

  get #pollMs(): number {
    return Math.max(POLL_MS, this.#waiting.size * POLL_MS_PER_RUN)
  }

  #schedulePoll(): void {
    if (this.#poll || this.#waiting.size === 0) return
    const poll = setTimeout(async () => {
      await Promise.all([...this.#waiting.keys()].map((id) => this.#check(id)))
      if (this.#poll === poll) this.#poll = undefined
      this.#schedulePoll()
    }, this.#pollMs)
    this.#poll = poll
  }

  #checkAll(ids: string[]): void {
    for (const id of ids) {
      this.#fresh.delete(id)
      if (this.#waiting.has(id)) void this.#check(id)
    }
  }

  async #check(id: string): Promise<void> {
    try {
      this.#answer(id, await this.#reads.add(id))
    } catch (error) {
      this.#fail(id, error)
    }
  }

  #answer(id: string, standing: Standing): void {
    for (const waiter of this.#waiting.get(id) ?? []) {
      const visible = standing && (waiter.tenant ?? standing.tenant) === standing.tenant
      if (!visible) waiter.reject(notFound('run', id))
      else if (!standing.ending) continue
      else if (standing.ending.error) waiter.reject(restoreError(standing.ending.error))
      else waiter.resolve(decode(standing.ending.output))
      this.#remove(id, waiter)
    }
  }

  #fail(id: string, error: unknown): void {
    for (const waiter of this.#waiting.get(id) ?? []) {
      waiter.reject(error)
      this.#remove(id, waiter)
    }
  }

  #remove(id: string, waiter: Waiter): void {
    clearTimeout(waiter.timer)
    const waiters = this.#waiting.get(id)
    waiters?.delete(waiter)
    if (waiters?.size === 0) this.#waiting.delete(id)
    if (this.#waiting.size > 0) return
    clearTimeout(this.#poll)
    this.#poll = undefined
  }
}
