import { newId } from '../../core/ids.ts'
import { storeError } from '../../core/stored-error.ts'
import type { Database } from '../../store/database.ts'
import type { Lines } from '../capacity/lines.ts'
import type { Ticket } from '../capacity/turn.ts'
import type { Lease } from '../queue/lease.ts'
import { revisionOf } from '../queue/own.ts'
import { parkJobs } from '../queue/park.ts'
import { type Evidence, neverSent, type Sent } from './call.ts'
import type { Effect } from './definition.ts'
import type { HttpClient } from './fetch.ts'
import type { Answered, Checked, NewEvent } from './ledger.ts'
import { nextTask, type Progress, type Task, type TaskHost } from './next-task.ts'
import { type EffectRecord, lockEffect, noteEvidence, standingOf } from './record.ts'
import { saveEffect } from './save.ts'
import { type AskedCall, lookupInSpan, sendInSpan } from './spans.ts'

export interface SettlerHost extends TaskHost {
  database: Database
  http: HttpClient
  lines: Lines
  onError(error: unknown): void
  /** Where certeza/testing steps in, once a step's or send's work is done: an error replaces its answer. */
  afterWork?: ((step: string) => Promise<Error | undefined>) | undefined
}

/** Carries out what `decide` says for the effects that this worker has claimed. */
export class Settler {
  readonly #host: SettlerHost

  constructor(host: SettlerHost) {
    this.#host = host
  }

  /** Records `evidence`, then acts on the effect until it has nothing to do now. */
  async drive(lease: Lease, evidence?: Evidence<NewEvent>): Promise<void> {
    const { database, lines } = this.#host
    const token = newId()
    for (let progress: Progress = { evidence, admitted: false }; ; ) {
      const budgetFrom = performance.now()
      const task = await database.persist(() =>
        database.transaction((sql) => nextTask(this.#host, sql, lease, progress)),
      )
      if (!task) return
      const { id, tenant, capacity, job } = task.record
      const ticket: Ticket = { job: id, step: '', tenant, token }
      if (task.do === 'enter line' && capacity) {
        progress = { admitted: await lines.enter(capacity, ticket) }
        if (!progress.admitted && (await this.#park(lease, job?.revision ?? 0))) return
        continue
      }
      const found = await this.#perform(task, lease, budgetFrom)
      if (capacity && (progress.admitted || leavesLine(task))) {
        await lines.leave(capacity, ticket, holdMsOf(found?.event))
      }
      if (!found) return
      progress = { evidence: found, admitted: false }
    }
  }

  /** Makes an attempt that has been committed. An answer that comes too late is still recorded. */
  async send(call: Omit<AskedCall, 'http'>, attempt: number): Promise<Sent> {
    const { database, http, afterWork } = this.#host
    if (!call.lease.live || performance.now() >= call.budgetFrom + call.effect.policy.timeoutMs) {
      const blameless = !call.lease.live || database.lastOutageAt >= call.budgetFrom
      return neverSent(attempt, blameless)
    }
    const sent = await sendInSpan({ ...call, http }, attempt)
    const lost = afterWork && (await afterWork(call.step))
    if (lost)
      return { event: { type: 'answer', attempt, outcome: 'unknown', error: storeError(lost) } }
    sent.late?.then((evidence) => this.#recordLate(call.key, evidence)).catch(this.#host.onError)
    return sent
  }

  async #perform(
    task: Task,
    lease: Lease,
    budgetFrom: number,
  ): Promise<Evidence<Answered | Checked> | undefined> {
    const { effects, http } = this.#host
    const { id: key, name, tenant, input, runId, step, now } = task.record
    const effect = effects.get(name) as Effect
    const call = { effect, key, tenant, input, lease, budgetFrom, runId, step }
    if (task.do === 'send') return this.send(call, task.attempt)
    return task.do === 'lookup' ? lookupInSpan({ ...call, http }, now) : undefined
  }

  async #recordLate(id: string, late: Sent): Promise<void> {
    const { database, effects } = this.#host
    if (late.event.outcome === 'unknown') return
    await database.persist(() =>
      database.transaction(async (sql) => {
        const record = await lockEffect(sql, effects, id)
        if (!record) return
        noteEvidence(record, late)
        await saveEffect(sql, record)
      }),
    )
  }

  /** False if the line called, or anything else changed, before the job could be put away. */
  async #park({ id, fence }: Lease, seen: number): Promise<boolean> {
    const { database } = this.#host
    const receipt = await database.persist(() =>
      database.call(parkJobs, { [id]: { fence, items: [{ seen }] } }),
    )
    return (revisionOf(receipt, id) ?? seen) === seen
  }
}

function holdMsOf(event: Answered | Checked | undefined): number | undefined {
  return event?.type === 'answer' && event.outcome === 'deferred' ? event.retryAfterMs : undefined
}

/** The place in line is the owner's to give up. An effect that waits out "no room" keeps it. */
function leavesLine(task: Task): boolean {
  return (task.do !== 'stop' || task.owned) && !keepsPlace(task.record)
}

function keepsPlace(record: EffectRecord): boolean {
  const { decision, facts } = standingOf(record)
  const sends = ['send', 'replay', 'repeat', 'resume'].includes(decision.next)
  return sends && (facts.attempts.at(-1)?.answer?.outcome ?? 'deferred') === 'deferred'
}
