import type { AsyncLocalStorage } from 'node:async_hooks'
import { decode } from '../../core/codec.ts'
import { CertezaError } from '../../core/errors.ts'
import { readInput } from '../journal/load.ts'
import { type Activity, MOST_REPORTED } from '../queue/activity.ts'
import type { Lease } from '../queue/lease.ts'
import type { Ending } from '../runs/finish.ts'
import type { Workflow } from '../runs/workflow.ts'
import { type ContextStage, createContext } from './context.ts'
import { commitEnding, completed, failed, refuse } from './ending.ts'
import type { RunHost, Seat } from './host.ts'
import { Inbox } from './inbox.ts'
import { type Flight, Operation, type RunJob } from './operation.ts'
import { HALTED, Outbox } from './outbox.ts'
import { commitPause, PauseRun, replayMismatch, stalled } from './pause-run.ts'
import { type Call, Replay } from './replay.ts'
import { handBack, park, stayMs } from './resting.ts'
import { Waits } from './waits.ts'

const MOST_CALLS = 50_000
// Code that awaits something foreign between its calls gets this long before it counts as changed.
const MISMATCH_GRACE_MS = 500
const STALL_MS = 60_000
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
  readonly #inbox: Inbox
  #leave: () => void = () => {}
  #seq = 0
  #working = 0
  #refusals = 0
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
    this.#inbox = new Inbox(job, host.writers.read, this.waits)
    this.outbox = new Outbox(job, ({ now, revisions }) => {
      host.clock.hear(now)
      seat.progressed()
      this.hear(revisions[job.id] ?? 0)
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
    if (revision <= this.#inbox.revision) return
    this.#inbox.stale = true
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
    return this.#draining || this.#inbox.paused || this.halted || !this.#lease.live
  }

  get insideStep(): boolean {
    return !this.#inWorkflow && this.flights.size > 0
  }

  nextSeq(): number {
    return ++this.#seq
  }

  working(change: 1 | -1): void {
    this.#working += change
    if (change < 0) this.#schedule()
  }

  ask(call: Call): void {
    if (this.replay.calls >= MOST_CALLS) {
      this.fail(tooManyCalls())
      // A call that is awaited just stays pending, but only a throw stops a loop around ctx.now().
      if (!call.settle) throw tooManyCalls()
    } else this.replay.ask(call)
    this.#schedule()
  }

  fail(error: unknown): void {
    this.#end(failed(error))
  }

  async #begin({ name, body }: Workflow): Promise<void> {
    const { id, fence, revision, run } = this.job
    if (fence > 1 || revision > 0 || run.rerun) {
      const entries = await this.#inbox.read('everything')
      this.#seq = entries.at(-1)?.seq ?? 0
      this.replay.load(entries)
    }
    const input = run.input ?? (await readInput(this.host.database, id))
    if (this.halted) return
    this.#inWorkflow = true
    const running = async (): Promise<unknown> =>
      body(createContext(this) as never, decode<never>(input))
    running().then(
      (output) => this.#end(completed(name, output)),
      (error: unknown) => this.fail(error),
    )
  }

  #schedule(): void {
    if (this.#scheduled || this.halted) return
    this.#scheduled = true
    setImmediate(this.#turn)
  }

  #scheduleIn(delayMs: number): void {
    this.#timer = setTimeout(() => this.#schedule(), delayMs)
  }

  readonly #turn = (): void => {
    this.#scheduled = false
    this.#inWorkflow = false
    if (this.halted || this.#blocked) return
    clearTimeout(this.#timer)
    if (this.#inbox.gone) return this.#lease.lose()
    if (this.#inbox.stale) return this.#block(this.#inbox.read('news'))
    if (!this.#ending && this.replay.deliverNext()) {
      this.#enterWorkflow()
      this.#idleSince = undefined
      return this.#schedule()
    }
    const { missing } = this.replay
    if (missing) {
      return this.#pauseAfter(this.#ending ? 0 : MISMATCH_GRACE_MS, () => replayMismatch(missing))
    }
    if (this.#ending) return this.#finish(this.#ending)
    if (!this.stopping && this.#hasWork()) return this.#proceed()
    if (this.#working === 0) this.#rest()
  }

  // The workflow's promises settle before the next tick, and a step's timer or socket after it.
  #enterWorkflow(): void {
    this.#inWorkflow = true
    if (this.flights.size === 0) return
    const leave = (): void => {
      this.#inWorkflow = false
    }
    queueMicrotask(() => process.nextTick(leave))
  }

  #hasWork(): boolean {
    return this.replay.hasUnlaunched || this.waits.anyReady(this.host.clock.now())
  }

  #proceed(): void {
    this.#idleSince = undefined
    const sitting = this.#seat.sit()
    if (sitting) return this.#block(sitting)
    // What the workflow drew is committed before any step can act on it.
    if (this.#launchDraws()) return this.#block(this.outbox.sent())
    const calls = this.replay.takeUnlaunched()
    if (calls.length === 0) this.waits.resumeNext()
    if (this.job.cancelled && calls.some(({ shielded }) => !shielded)) this.#refusals++
    if (this.#refusals > MOST_REFUSALS) return this.#end({ status: 'cancelled' })
    for (const call of calls) this.#launch(call)
    if (this.#hasWork()) this.#schedule()
  }

  #launchDraws(): boolean {
    const draws = this.replay.takeDraws()
    for (const draw of draws) this.#launch(draw)
    return draws.length > 0
  }

  #launch(call: Call): void {
    const operation = new Operation(this, call)
    this.working(1)
    const performing =
      this.job.cancelled && !call.shielded ? refuse(operation) : call.perform(operation)
    performing.then(
      () => this.working(-1),
      (error: unknown) => {
        this.working(-1)
        if (error instanceof PauseRun) this.#pause(error)
        else this.#abandon(error)
      },
    )
  }

  /** Nothing is in flight: stay a moment, or put the run away. */
  #rest(): void {
    if (this.stopping) return this.#block(handBack(this).then(() => this.#close()))
    if (this.waits.size === 0) return this.#pauseAfter(STALL_MS, stalled)
    const forMs = stayMs(this, this.#idleMs())
    if (forMs > 0 && this.#seat.stand()) return this.#scheduleIn(forMs)
    const parking = park(this, { seen: this.#inbox.revision, activity: this.activity() })
    this.#block(parking.then((parked) => parked && this.#close()))
  }

  #idleMs(): number {
    this.#idleSince ??= performance.now()
    return performance.now() - this.#idleSince
  }

  #end(ending: Ending): void {
    this.#ending ??= ending
    this.#schedule()
  }

  #finish(ending: Ending): void {
    // A detached start is the one call that nobody need await.
    for (const call of this.replay.takeUnlaunched()) {
      if (call.kind === 'start') {
        this.#launchDraws()
        this.#launch(call)
      } else if (call.kind === 'effect' && ending.status === 'completed') {
        this.host.onError(neverAwaited(this.job.id, call.step))
      }
    }
    const { open } = this.replay
    if (open.some(({ kind }) => kind === 'start')) {
      if (this.replay.deliverNext()) this.#schedule()
      return
    }
    this.#halt(RUN_ENDED)
    this.#block(commitEnding(this, ending, open.length > 0).then(() => this.#close()))
  }

  #pauseAfter(delayMs: number, why: () => PauseRun): void {
    const leftMs = delayMs - this.#idleMs()
    if (leftMs > 0) this.#scheduleIn(leftMs)
    else this.#pause(why())
  }

  #pause(why: PauseRun): void {
    if (this.halted) return
    this.#halt(new Error('The run was paused'))
    this.#block(commitPause(this, why).then(() => this.#close()))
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

function neverAwaited(runId: string, step: string): Error {
  return new Error(`Run ${runId} returned without awaiting effect "${step}", so it was not sent.`)
}
