import type { AsyncLocalStorage } from 'node:async_hooks'
import { decode } from '../../core/codec.ts'
import { CertezaError } from '../../core/errors.ts'
import { pauseOwned } from '../control/pause.ts'
import { readInput, readWhole } from '../journal/load.ts'
import { type Message, outcomeOf } from '../journal/messages.ts'
import { type Activity, MOST_REPORTED } from '../queue/activity.ts'
import type { Lease } from '../queue/lease.ts'
import type { Parking } from '../queue/park.ts'
import type { Ending } from '../runs/finish.ts'
import type { Workflow } from '../runs/workflow.ts'
import { type ContextStage, createContext } from './context.ts'
import { commitEnding, completed, failed } from './ending.ts'
import type { RunHost, Seat } from './host.ts'
import { type Flight, Operation, type RunJob } from './operation.ts'
import { HALTED, Outbox } from './outbox.ts'
import { PauseRun, replayMismatch, stalled } from './pause-run.ts'
import { type Call, Replay } from './replay.ts'
import { topic, Waits } from './waits.ts'

const MOST_CALLS = 50_000
// Code that awaits something foreign between its calls gets this long before it counts as changed.
const MISMATCH_GRACE_MS = 500
const STALL_MS = 60_000
// From this many calls on, a replay costs more than a second's stay in memory.
const COSTLY_CALLS = 50
// A workflow that swallows every Cancelled in a loop is ended after this many rounds of them.
const MOST_REFUSALS = 1000
const RUN_ENDED = new Error('The run has ended')

/**
 * One run's stay on this worker. `#turn` does one thing at a time, and comes again only after the
 * workflow's promises have settled: so the workflow has always got as far as it can, on every pass.
 * To suspend a run, the execution is dropped with its promises pending, which no code can catch.
 */
export class Execution implements ContextStage {
  readonly host: RunHost
  readonly job: RunJob
  readonly replay = new Replay()
  readonly waits = new Waits()
  readonly outbox: Outbox
  readonly flights = new Set<Flight>()
  cleanups: AsyncLocalStorage<true> | undefined
  halted = false

  readonly #lease: Lease
  readonly #seat: Seat
  #leave: () => void = () => {}
  #seq = 0
  #working = 0
  #refusals = 0
  #read = { revision: 0, seq: 0 }
  #mail = false
  #draining = false
  #ending: Ending | undefined
  #inWorkflow = false
  #scheduled = false
  #blocked = false
  #timer: NodeJS.Timeout | undefined
  #idleSince: number | undefined

  constructor(host: RunHost, job: RunJob, lease: Lease, seat: Seat) {
    this.host = host
    this.job = job
    this.#lease = lease
    this.#seat = seat
    this.outbox = new Outbox(job, ({ now, revisions }) => {
      host.clock.hear(now)
      seat.progressed()
      this.hear(revisions[job.id])
    })
  }

  /** Resolves when the run has ended, been put away or been lost. */
  run(workflow: Workflow): Promise<void> {
    return new Promise((resolve) => {
      this.#leave = resolve
      this.#lease.onLost((reason) => this.#close(reason))
      this.#block(this.#begin(workflow))
    })
  }

  /** There may be messages: certainly, if the queue row's `revision` is past what has been read. */
  hear(revision = Infinity): void {
    if (revision <= this.#read.revision) return
    this.#mail = true
    this.#schedule()
  }

  /** Lets the steps in flight finish, then hands the run back. */
  drain(): void {
    this.#draining = true
    this.#schedule()
  }

  activity(): Activity {
    return {
      waits: this.waits.all.slice(0, MOST_REPORTED),
      steps: [...this.flights].slice(0, MOST_REPORTED).map(({ report }) => report),
      idle: this.#idleSince !== undefined && this.waits.size > 0,
    }
  }

  get stopping(): boolean {
    return this.#draining || this.halted || !this.#lease.live
  }

  get insideStep(): boolean {
    return !this.#inWorkflow && this.flights.size > 0
  }

  nextSeq(): number {
    return ++this.#seq
  }

  working(change: 1 | -1): void {
    this.#working += change
    this.#schedule()
  }

  ask(call: Call): void {
    if (this.replay.calls < MOST_CALLS) this.replay.ask(call)
    else this.#end(failed(tooManyCalls()))
    this.#schedule()
  }

  async #begin({ name, body }: Workflow): Promise<void> {
    const { id, fence, revision, run } = this.job
    if (fence > 1 || revision > 0 || run.rerun) await this.#readRecord(0)
    const input = run.input ?? (await readInput(this.host.database, id))
    if (this.halted) return
    this.#inWorkflow = true
    const running = async (): Promise<unknown> =>
      body(createContext(this) as never, decode<never>(input))
    running().then(
      (output) => this.#end(completed(name, output)),
      (error: unknown) => this.#end(failed(error)),
    )
  }

  async #readRecord(afterEntry: number): Promise<void> {
    this.#mail = false
    const from = { id: this.job.id, afterEntry, afterMessage: this.#read.seq }
    const { revision, entries, messages } = await readWhole(
      (part) => this.host.writers.read.add(part),
      from,
    )
    if (revision === null) return this.#lease.lose()
    this.#read = { revision, seq: messages.at(-1)?.seq ?? this.#read.seq }
    this.#seq = entries.at(-1)?.seq ?? this.#seq
    this.replay.load(entries)
    const consumed = new Set(entries.map(({ detail }) => detail?.message))
    for (const message of messages) if (!consumed.has(message.seq)) this.#receive(message)
  }

  #receive(message: Message): void {
    const sinceClaim = message.seq > this.job.revision
    if (message.kind !== 'run') {
      // A step asks its line again on every pass, so earlier calls mean nothing.
      if (sinceClaim || message.kind !== 'capacity') this.waits.receive(message)
    } else if (sinceClaim && message.name === 'paused') this.#draining = true
    else if (sinceClaim && message.name !== 'resumed') this.#lease.lose()
  }

  #schedule(): void {
    if (this.#scheduled) return
    this.#scheduled = true
    setImmediate(() => this.#turn())
  }

  #turn(): void {
    this.#scheduled = false
    this.#inWorkflow = false
    if (this.halted || this.#blocked) return
    clearTimeout(this.#timer)
    if (this.#mail) return this.#block(this.#readRecord(2 ** 31 - 1))
    if (!this.#ending && this.replay.deliverNext()) {
      this.#inWorkflow = true
      this.#idleSince = undefined
      return this.#schedule()
    }
    const { missing } = this.replay
    if (missing)
      return this.#pauseAfter(this.#ending ? 0 : MISMATCH_GRACE_MS, () => replayMismatch(missing))
    if (this.#ending) return this.#finish(this.#ending)
    if (
      !this.stopping &&
      (this.replay.hasUnlaunched || this.waits.anyReady(this.host.clock.now()))
    ) {
      return this.#proceed()
    }
    if (this.#working === 0) this.#rest()
  }

  #proceed(): void {
    this.#idleSince = undefined
    const sitting = this.#seat.sit()
    if (sitting) return this.#block(sitting)
    const calls = this.replay.takeUnlaunched()
    if (calls.length === 0) this.waits.resumeNext()
    else if (
      this.job.cancelled &&
      calls.some(({ shielded }) => !shielded) &&
      ++this.#refusals > MOST_REFUSALS
    ) {
      this.#end({ status: 'cancelled' })
    } else for (const call of calls) this.#launch(call)
  }

  #launch(call: Call): void {
    const operation = new Operation(this, call)
    this.working(1)
    const performing =
      this.job.cancelled && !call.shielded ? this.#refuse(operation) : call.perform(operation)
    performing.then(
      () => this.working(-1),
      (error: unknown) => {
        this.working(-1)
        if (error instanceof PauseRun) this.#pause(error)
        else this.#abandon(error)
      },
    )
  }

  // An effect's verdict or a child's result that came first is still told, so cleanup can undo it.
  #refuse(operation: Operation): Promise<void> {
    const { kind, step } = operation
    const news = (kind === 'effect' || kind === 'child') && this.waits.take(topic(kind, step))
    const told = news && (kind === 'effect' || news.detail?.event === 'completed')
    return operation.finish(told ? outcomeOf(news) : { event: 'cancelled' })
  }

  /** Nothing is in flight: stay a moment, or put the run away. */
  #rest(): void {
    if (this.stopping) return this.#block(this.#putAway({}))
    if (this.waits.size === 0) return this.#pauseAfter(STALL_MS, stalled)
    const { clock, lingerMs } = this.host
    const { nextDueAt } = this.waits
    this.#idleSince ??= performance.now()
    const dueInMs = nextDueAt - clock.now()
    const worthStaying = this.waits.children > 0 || this.replay.calls >= COSTLY_CALLS
    const stayMs =
      dueInMs < lingerMs
        ? Math.max(dueInMs, 1)
        : worthStaying
          ? this.#idleSince + lingerMs - performance.now()
          : 0
    if (stayMs > 0 && this.#seat.stand()) {
      this.#timer = setTimeout(() => this.#schedule(), stayMs)
      return
    }
    const wakeAt = nextDueAt === Infinity ? undefined : nextDueAt
    this.#block(
      this.#putAway({
        seen: this.#read.revision,
        wakeAt,
        children: this.waits.children,
        activity: this.activity(),
      }),
    )
  }

  async #putAway(parking: Parking): Promise<void> {
    const { writers, clock, database, expect } = this.host
    const { revisions } = await this.outbox.write(writers.park, parking)
    if (parking.seen !== undefined && revisions[this.job.id] !== parking.seen) return
    if (parking.seen === undefined) database.hint('wake')
    if (parking.wakeAt !== undefined) expect(parking.wakeAt - clock.now())
    this.#close()
  }

  #end(ending: Ending): void {
    this.#ending ??= ending
    this.#schedule()
  }

  #finish(ending: Ending): void {
    // A detached start is the one call that nobody need await.
    for (const call of this.replay.takeUnlaunched()) if (call.kind === 'start') this.#launch(call)
    const { open } = this.replay
    if (open.some(({ kind }) => kind === 'start')) {
      if (this.replay.deliverNext()) this.#schedule()
      return
    }
    this.#halt(RUN_ENDED)
    this.#block(commitEnding(this, ending, open.length > 0).then(() => this.#close()))
  }

  #pauseAfter(delayMs: number, why: () => PauseRun): void {
    this.#idleSince ??= performance.now()
    const leftMs = this.#idleSince + delayMs - performance.now()
    if (leftMs > 0) this.#timer = setTimeout(() => this.#schedule(), leftMs)
    else this.#pause(why())
  }

  #pause({ pauseCause, message }: PauseRun): void {
    if (this.halted) return
    this.#halt(new Error('The run was paused'))
    // Cancelling is the way out of such a pause, so it must not lead back into one.
    const leaving = this.job.cancelled
      ? commitEnding(this, failed(Object.assign(new Error(message), { name: pauseCause })), true)
      : this.outbox
          .sent()
          .then(() => pauseOwned(this.host.database, this.job, { cause: pauseCause, message }))
    this.#block(leaving.then(() => this.#close()))
  }

  #block(work: Promise<unknown>): void {
    this.#blocked = true
    work.then(
      () => {
        this.#blocked = false
        this.#schedule()
      },
      (error: unknown) => {
        this.#abandon(error)
        this.#close()
      },
    )
  }

  /** The run is another's now, or will be once its lease runs out. */
  #abandon(error: unknown): void {
    if (error !== HALTED) this.host.onError(error)
    if (!this.halted) this.#lease.lose()
  }

  #halt(reason: Error | undefined): void {
    this.halted = true
    clearTimeout(this.#timer)
    if (reason) for (const flight of this.flights) flight.abort(reason)
  }

  #close(reason?: Error): void {
    this.#halt(reason)
    this.cleanups?.disable()
    this.#leave()
  }
}

function tooManyCalls(): CertezaError {
  return new CertezaError(
    'too_large',
    `A run may make ${MOST_CALLS} calls on ctx. Split the work among child runs, or go on in a new run with ctx.start.`,
  )
}
