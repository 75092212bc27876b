import { newId } from '../../core/ids.ts'
import { storeError } from '../../core/stored-error.ts'
import type { Database, Sql } from '../../store/database.ts'
import type { Lines } from '../capacity/lines.ts'
import type { Ticket } from '../capacity/turn.ts'
import type { Lease } from '../queue/lease.ts'
import { parkJobs } from '../queue/park.ts'
import { type Call, type Evidence, lookup, type Sent, send } from './call.ts'
import type { Effect } from './definition.ts'
import { inFlight } from './facts.ts'
import type { HttpClient } from './fetch.ts'
import { attemptBegun } from './first-attempt.ts'
import type { NewEvent, Purpose } from './ledger.ts'
import { type EffectRecord, type EffectRegistry, lockEffect, note, standingOf } from './record.ts'
import { saveEffect } from './save.ts'

export interface SettlerHost {
  database: Database
  effects: EffectRegistry
  http: HttpClient
  lines: Lines
  readonly draining: boolean
  /** Something falls due in this long. */
  expect(inMs: number): void
  onError(error: unknown): void
  /** Where certeza/testing steps in, once a step's or send's work is done: an error replaces its answer. */
  afterWork?(step: string): Promise<Error | undefined>
}

/** What the owner of an effect's queue row does next. */
type Task =
  | { do: 'stop'; record?: EffectRecord }
  | { do: 'send'; record: EffectRecord; attempt: number }
  | { do: 'lookup' | 'enter line'; record: EffectRecord }

type Sending = Pick<Call, 'effect' | 'key' | 'tenant' | 'input' | 'lease' | 'budgetFrom'> & {
  step: string
}

/** Carries out what `decide` says for the effects that this worker has claimed. */
export class Settler {
  readonly #host: SettlerHost

  constructor(host: SettlerHost) {
    this.#host = host
  }

  /** Records `evidence`, then acts on the effect until it has nothing to do now. */
  async drive(lease: Lease, evidence?: Evidence<NewEvent>): Promise<void> {
    const { database, lines, http } = this.#host
    const token = newId()
    let inside = false
    for (let found = evidence; ; ) {
      const budgetFrom = performance.now()
      const [known, admitted] = [found, inside]
      const task = await database.persist(() =>
        database.transaction((sql) => this.#advance(sql, lease, known, admitted)),
      )
      found = undefined
      if (!task.record) return
      const { id, name, tenant, input, step, capacity, now, job } = task.record
      const ticket: Ticket = { job: id, step: '', tenant, token }
      const call = {
        effect: this.#host.effects.get(name) as Effect,
        key: id,
        tenant,
        input,
        lease,
        budgetFrom,
      }

      if (task.do === 'enter line' && capacity) {
        inside = await lines.enter(capacity, ticket)
        if (!inside && (await this.#park(lease, job?.revision ?? 0))) return
        continue
      }
      let holdMs: number | undefined
      if (task.do === 'lookup') found = await lookup({ ...call, http }, now)
      if (task.do === 'send') {
        const sent = await this.send({ ...call, step }, task.attempt)
        found = sent
        if (sent.event.outcome === 'deferred') holdMs = sent.event.retryAfterMs
      }
      // An effect that waits out "no room" keeps its place; any other gives it up.
      if (capacity && (inside || !keepsPlace(task.record)))
        await lines.leave(capacity, ticket, holdMs)
      inside = false
      if (task.do === 'stop') return
    }
  }

  /** Makes an attempt that has been committed. An answer that comes too late is still recorded. */
  async send({ step, ...call }: Sending, attempt: number): Promise<Sent> {
    const { database, http, afterWork } = this.#host
    if (!call.lease.live || performance.now() >= call.budgetFrom + call.effect.policy.timeoutMs) {
      const blameless = !call.lease.live || database.lastOutageAt >= call.budgetFrom
      return neverSent(attempt, blameless)
    }
    const sent = await send({ ...call, http }, attempt)
    const lost = afterWork && (await afterWork(step))
    if (lost)
      return { event: { type: 'answer', attempt, outcome: 'unknown', error: storeError(lost) } }
    sent.late?.then((evidence) => this.#recordLate(call.key, evidence)).catch(this.#host.onError)
    return sent
  }

  async #recordLate(id: string, { event, result }: Sent): Promise<void> {
    const { database, effects } = this.#host
    if (event.outcome === 'unknown') return
    await database.persist(() =>
      database.transaction(async (sql) => {
        const record = await lockEffect(sql, effects, id)
        if (!record) return
        note(record, event, result)
        await saveEffect(sql, record)
      }),
    )
  }

  async #advance(
    sql: Sql,
    lease: Lease,
    evidence: Evidence<NewEvent> | undefined,
    admitted: boolean,
  ): Promise<Task> {
    const record = await lockEffect(sql, this.#host.effects, lease.id)
    if (!record) return { do: 'stop' }
    if (evidence) note(record, evidence.event, evidence.result)
    const owned = record.job?.fence === lease.fence
    const { facts, decision } = standingOf(record)

    // Our own attempt, whose commit went through although its acknowledgement was lost.
    const unsent = owned && decision.next === 'answer' && inFlight(facts)
    if (unsent) return { do: 'send', record, attempt: unsent.attempt }

    const dueInMs = 'dueAt' in decision ? decision.dueAt - record.now : Infinity
    if (!owned || !lease.live || this.#host.draining || dueInMs > 0) {
      await saveEffect(sql, record, owned)
      this.#host.expect(dueInMs)
      return { do: 'stop', record: owned || admitted ? record : undefined }
    }
    if (decision.next === 'lookup' || (record.capacity && !admitted)) {
      if (evidence) await saveEffect(sql, record)
      return { do: decision.next === 'lookup' ? 'lookup' : 'enter line', record }
    }
    const attempt = (facts.attempts.at(-1)?.attempt ?? 0) + 1
    note(record, attemptBegun(record.policy, attempt, decision.next as Purpose, lease.fence))
    await saveEffect(sql, record)
    return { do: 'send', record, attempt }
  }

  /** False if the line called, or anything else changed, before the job could be put away. */
  async #park({ id, fence }: Lease, seen: number): Promise<boolean> {
    const { database } = this.#host
    const { revisions } = await database.persist(() =>
      database.call(parkJobs, { [id]: { fence, items: [{ seen }] } }),
    )
    return (revisions[id] ?? seen) === seen
  }
}

function keepsPlace(record: EffectRecord): boolean {
  const { decision, facts } = standingOf(record)
  const sends = ['send', 'replay', 'repeat'].includes(decision.next)
  return sends && (facts.attempts.at(-1)?.answer?.outcome ?? 'deferred') === 'deferred'
}

export function neverSent(attempt: number, blameless: boolean): Sent {
  const error = {
    name: 'NotStarted',
    message: blameless
      ? 'Nothing was sent: the worker was interrupted first'
      : "Nothing was sent: the effect's timeout ran out while its attempt was being recorded",
  }
  return {
    event: { type: 'answer', attempt, outcome: blameless ? 'deferred' : 'not_started', error },
  }
}
