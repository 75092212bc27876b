import { setTimeout as sleep } from 'node:timers/promises'
import { type Duration, toTimerMs } from '../../core/duration.ts'
import { checkInteger, checkOptions } from '../../core/options.ts'
import { loadSpans } from '../../core/spans.ts'
import type { Database } from '../../store/database.ts'
import { Lines } from '../capacity/lines.ts'
import { Execution } from '../context/execution.ts'
import { DatabaseClock, type RunHost } from '../context/host.ts'
import { isRun } from '../context/operation.ts'
import { createWriters, type Writers } from '../context/writers.ts'
import type { Evidence } from '../effects/call.ts'
import { HttpClient } from '../effects/fetch.ts'
import type { NewEvent } from '../effects/ledger.ts'
import type { EffectRegistry } from '../effects/record.ts'
import { Settler } from '../effects/settler.ts'
import type { Claimed } from '../queue/claim.ts'
import { effectLane } from '../queue/lanes.ts'
import { Lease } from '../queue/lease.ts'
import { parkJobs } from '../queue/park.ts'
import { SUSPECT_CRASHES } from '../queue/promote.ts'
import type { Results } from '../runs/results.ts'
import type { Absorbed, NewRun } from '../runs/start.ts'
import type { Workflow } from '../runs/workflow.ts'
import { Claimer } from './claimer.ts'
import { Holdings } from './holdings.ts'
import { Slots } from './slots.ts'
import { Upkeep } from './upkeep.ts'

export interface WorkOptions {
  /** How many runs it executes at once. Default 100. */
  concurrency?: number
  /** How long after its death its runs are taken over. Default 15s. */
  lease?: Duration
}

export interface Worker {
  /**
   * Claims nothing new, lets steps in flight finish, and hands the runs back. Steps that are still
   * going after `timeout` (default 30s) are aborted, and run again elsewhere.
   */
  stop(options?: { timeout?: Duration }): Promise<void>
}

/** What a worker takes from its engine. */
export interface WorkerSetting {
  database: Database
  results: Results
  /** By lane. */
  workflows: ReadonlyMap<string, Workflow>
  effects: EffectRegistry
  lanes: string[]
  retentionMs: number | undefined
  onError(error: unknown): void
  lingerMs?: number
  afterWork?: RunHost['afterWork']
}

const SHORTEST_LEASE_MS = 200
const HAND_BACK_MS = 3000

export function checkWorkOptions(options: WorkOptions): { concurrency: number; leaseMs: number } {
  checkOptions('engine.work', options, ['concurrency', 'lease'])
  return {
    concurrency: checkInteger('concurrency', options.concurrency ?? 100, 1, 100_000),
    leaseMs: toTimerMs('lease', options.lease ?? '15s', SHORTEST_LEASE_MS),
  }
}

export class LocalWorker implements Worker, RunHost {
  readonly database: Database
  readonly effects: EffectRegistry
  readonly onError: (error: unknown) => void
  readonly afterWork: RunHost['afterWork']
  readonly leaseMs: number
  readonly lingerMs: number
  readonly clock = new DatabaseClock()
  readonly http = new HttpClient()
  readonly settler = new Settler(this)
  readonly writers: Writers
  readonly lines: Lines
  draining = false

  readonly #workflows: ReadonlyMap<string, Workflow>
  readonly #holdings = new Holdings(this)
  readonly #slots: Slots
  readonly #claimer: Claimer
  readonly #upkeep: Upkeep
  #stopListening: () => void = () => {}
  #stopped: Promise<void> | undefined

  constructor(setting: WorkerSetting, options: WorkOptions) {
    const { database, effects, workflows, lanes, retentionMs } = setting
    const { concurrency, leaseMs } = checkWorkOptions(options)
    this.leaseMs = leaseMs
    this.lingerMs = setting.lingerMs ?? 1000
    this.database = database
    this.effects = effects
    this.onError = setting.onError
    this.afterWork = setting.afterWork
    this.writers = createWriters(database, setting.results)
    this.lines = new Lines(database, this.leaseMs, this.expect)
    this.#workflows = workflows
    this.#slots = new Slots(concurrency, () => this.#claimer.fill())
    this.#claimer = new Claimer(this, lanes, this.#slots, (job, askedAt) =>
      this.#take(job, askedAt),
    )
    this.#upkeep = new Upkeep(this, {
      lanes,
      concurrency,
      retentionMs,
      claimer: this.#claimer,
      holdings: this.#holdings,
    })
  }

  async start(): Promise<void> {
    await loadSpans()
    await this.#upkeep.start()
    this.#stopListening = this.database.hints.on('wake', (ids) => {
      this.#holdings.hinted(ids)
      this.#claimer.hinted()
    })
  }

  readonly expect = (inMs: number): void => this.#upkeep.expect(inMs)

  startClaimed(runs: NewRun[]): Promise<Absorbed | undefined> {
    return this.#claimer.startClaimed(runs)
  }

  track(work: Promise<unknown>, lease?: Lease): void {
    this.#holdings.add(work, lease)
  }

  async stop(options: { timeout?: Duration } = {}): Promise<void> {
    checkOptions('worker.stop', options, ['timeout'])
    const timeoutMs = toTimerMs('timeout', options.timeout ?? '30s', 0)
    this.#stopped ??= this.#drain(timeoutMs)
    return this.#stopped
  }

  /** Stops as if the process had died, telling the database nothing. For certeza/testing. */
  kill(): Promise<void> {
    this.#letGo()
    this.#stopped ??= this.#claimer.settled().then(() => {
      this.#letGo()
      return this.http.close()
    })
    return this.#stopped
  }

  #letGo(): Lease[] {
    this.draining = true
    this.#stopListening()
    this.#upkeep.stop()
    return this.#holdings.drop('all')
  }

  #take(job: Claimed, askedAt: number): void {
    const lease = new Lease(job, this.leaseMs, askedAt)
    let suspect = job.crashes >= SUSPECT_CRASHES
    if (suspect) this.#claimer.hasSuspect = true
    const acquit = (): void => {
      if (!suspect) return
      suspect = false
      this.#claimer.hasSuspect = false
      this.#claimer.hinted()
    }
    const seat = this.#slots.seat(acquit)
    const execution = isRun(job) ? new Execution(this, job, lease, seat) : undefined
    if (this.draining) execution?.drain()
    const work = execution
      ? execution.run(this.#workflows.get(job.lane) as Workflow)
      : this.settler.drive(lease, suspect ? this.#fatalLookup(job) : undefined)
    const leave = (): void => {
      acquit()
      seat.leave()
    }
    this.#holdings.add(work.finally(leave), lease, execution)
  }

  // Sends that kill their workers use up their attempts; this makes such lookups use up theirs.
  #fatalLookup({ lane }: Claimed): Evidence<NewEvent> | undefined {
    const effect = [...this.effects.values()].find(({ name }) => effectLane(name) === lane)
    const error = {
      name: 'Interrupted',
      message: 'Several workers died while checking this effect',
    }
    return effect?.policy.lookup
      ? { event: { type: 'check', askedAt: this.clock.now(), error } }
      : undefined
  }

  async #drain(timeoutMs: number): Promise<void> {
    this.draining = true
    for (const execution of this.#holdings.executions) execution.drain()
    await atMost(
      timeoutMs,
      this.#claimer.settled().then(() => this.#holdings.allDone()),
    )
    const runs = new Set(this.#holdings.executions.map(({ job }) => job.id))
    // An aborted send gives up its own row, once it has recorded the doubt.
    const unfinished = this.#letGo().filter(({ id }) => runs.has(id))
    await atMost(HAND_BACK_MS, this.#handBack(unfinished).catch(this.onError))
    await this.http.close()
  }

  async #handBack(leases: Lease[]): Promise<void> {
    if (leases.length > 0) {
      await this.database.call(
        parkJobs,
        Object.fromEntries(leases.map(({ id, fence }) => [id, { fence, items: [{}] }])),
      )
      this.database.hint('wake')
    }
    await this.#holdings.allDone()
    await this.#upkeep.signOff()
  }
}

async function atMost(limitMs: number, work: Promise<unknown>): Promise<void> {
  const timer = new AbortController()
  await Promise.race([work, sleep(limitMs, undefined, { signal: timer.signal }).catch(() => {})])
  timer.abort()
}
