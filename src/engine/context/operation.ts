import type { Entry, EntryKind, NewEntry, Note, Outcome } from '../journal/entries.ts'
import type { Message } from '../journal/messages.ts'
import type { Awaited, StepInFlight } from '../queue/activity.ts'
import type { Claimed, ClaimedRun } from '../queue/claim.ts'
import type { Receipt } from '../queue/own.ts'
import type { RunHost } from './host.ts'
import { HALTED, type Outbox } from './outbox.ts'
import type { Call, Replay } from './replay.ts'
import type { Wait, Waits } from './waits.ts'
import type { Writer } from './writers.ts'

export type RunJob = Claimed & { run: ClaimedRun }

export const isRun = (job: Claimed): job is RunJob => job.run !== null

/** A step whose code is running. */
export interface Flight {
  readonly report: StepInFlight
  abort(reason: Error): void
}

/** The part of an execution that its operations share. */
export interface Stage {
  readonly host: RunHost
  readonly job: RunJob
  readonly replay: Replay
  readonly waits: Waits
  readonly outbox: Outbox
  readonly flights: Set<Flight>
  /** Nothing more may be written. */
  readonly halted: boolean
  /** Nothing new may begin: the run is paused, or its worker is draining or unsure of its lease. */
  readonly stopping: boolean
  nextSeq(): number
  /** Counts the operations that are doing something. The run is put away only when none is. */
  working(change: 1 | -1): void
}

/** The work behind one call on `ctx`, written as a plain async function that records and waits. */
export class Operation {
  readonly stage: Stage
  readonly kind: EntryKind
  readonly step: string
  readonly shielded: boolean
  /** What an earlier pass recorded last for it. */
  readonly lastNote: Entry | undefined
  finished = false
  readonly #key: string
  #wait: Wait | undefined

  constructor(stage: Stage, call: Call) {
    this.stage = stage
    this.kind = call.kind
    this.step = call.step
    this.shielded = call.shielded
    this.#key = call.key
    this.lastNote = stage.replay.lastNote(call.key)
  }

  /** A name built from `ctx.runId` must mean the same in a rerun, or its effect would be repeated. */
  acrossReruns(name: string): string {
    const { id, run } = this.stage.job
    return name.replaceAll(id, run.scope)
  }

  async note(note: Note): Promise<Entry> {
    return (await this.write<unknown>(this.stage.host.writers.entries, note)).entry
  }

  async finish(outcome: Outcome): Promise<void> {
    const { outbox, host } = this.stage
    await outbox.write(host.writers.entries, this.#entry(outcome), outcome.value?.length)
    this.deliver(outcome)
  }

  /** Commits an entry together with whatever `writer` does with `extra`. */
  async write<Extra>(
    writer: Writer<NewEntry & Extra>,
    content: Note | Outcome,
    extra?: Extra,
    extraSize = 0,
  ): Promise<{ entry: Entry; receipt: Receipt }> {
    const entry = this.#entry(content)
    const item = { ...entry, ...extra } as NewEntry & Extra
    const size = (content.value?.length ?? 0) + extraSize
    const receipt = await this.stage.outbox.write(writer, item, size)
    return { entry: { ...entry, at: receipt.now }, receipt }
  }

  /** Call it straight after the write, so that outcomes are lined up in the order of their entries. */
  deliver(outcome: Outcome): void {
    this.finished = true
    this.stage.replay.committed(this.#key, outcome)
    if (this.#wait) this.stage.waits.remove(this.#wait)
  }

  /** Ends with a message on one of the topics, or with none at `awaited.until`; or never, if the run is put away. */
  wait(awaited: Awaited, topics: string[] = []): Promise<Message | undefined> {
    const { stage } = this
    return new Promise((resolve) => {
      const until = 'until' in awaited ? awaited.until : undefined
      const resume = (message: Message | undefined): void => {
        stage.working(1)
        resolve(message)
      }
      this.#wait = { awaited, topics, until, resume }
      stage.waits.add(this.#wait)
      stage.working(-1)
    })
  }

  /** Like `wait`, for what always ends in a message. */
  async message(awaited: Awaited, topic: string): Promise<Message> {
    return (await this.wait(awaited, [topic])) as Message
  }

  #entry({ event, value, detail }: Note | Outcome): NewEntry & { seq: number } {
    const { stage, kind, step, shielded } = this
    if (stage.halted) throw HALTED
    const marked = shielded ? { ...detail, cleanup: true } : detail
    return { kind, step, seq: stage.nextSeq(), event, value, detail: marked }
  }
}
