import { LRUCache } from 'lru-cache'
import { PermanentError } from '../../index.ts'
import type { Host } from '../../server/module.ts'
import { Batcher } from '../../store/batcher.ts'
import { findStep, type Journey, type MessageStep } from '../model/index.ts'
import { nextTryMs, type Turns } from '../send/turns.ts'
import { KIND } from '../store/journeys.ts'
import { type Next, type Plan, plan, postponed } from './plan.ts'
import { type Progress, writeProgress } from './progress.ts'
import type { Report } from './report.ts'
import { readSituations, type Situation, situationsOf, type Visit } from './situation.ts'

export interface Run {
  tenant: string
  runId: string
  enrollment: string
}

export type Sent = Report & { step: string }

// A first attempt follows its checks by one commit, and need not make them again.
const FRESH_MS = 1000

/** Moves enrollments on. What concurrent runs read and write here is one statement for them all. */
export class Runner {
  readonly turns: Turns
  readonly #host: Host
  readonly #reads: Batcher<string, Situation | undefined>
  readonly #writes: Batcher<Progress, boolean>
  readonly #versions = new LRUCache<string, Promise<Journey>>({ max: 500 })
  /** How each enrollment stood when its message was let go. */
  readonly #sending = new LRUCache<string, { situation: Situation; readAt: number; used?: true }>({
    max: 5000,
  })

  constructor(host: Host, turns: Turns) {
    this.turns = turns
    this.#host = host
    this.#reads = new Batcher(host.database, {
      flush: async (ids, sql) => situationsOf(ids, await sql.call(readSituations, ids)),
    })
    this.#writes = new Batcher(host.database, {
      async flush(items, sql) {
        const written = new Set(await sql.call(writeProgress, items))
        return items.map((_, index) => written.has(index + 1))
      },
    })
  }

  /** Records what became of a message, and takes the enrollment as far as it can go. Safe to repeat. */
  async advance(run: Run, sent?: Sent): Promise<Next> {
    if (sent && (await this.#finish(run, sent))) return { do: 'end', status: 'completed' }
    for (;;) {
      const readAt = performance.now()
      const read = await this.#read(run)
      const reported = sent && (await this.#reported(run, read, sent))
      // Written by itself, since it gives back a place under the cap that `read` has counted.
      if (reported && reported.status !== 'sent') {
        await this.#write(run, read, { ...read, visits: [reported] })
        continue
      }
      const situation = reported ? withVisits(read, [reported]) : read
      const planned = await this.#planInTurn(situation)
      if (reported) planned.visits.push(reported)
      if (!(await this.#write(run, read, planned))) {
        this.turns.giveBack(run.enrollment)
        continue
      }
      if (planned.next.do === 'send') {
        const after = { ...withVisits(situation, planned.visits), revision: read.revision + 1 }
        this.#sending.set(run.enrollment, { situation: after, readAt })
      }
      return planned.next
    }
  }

  /** For a run that was cancelled or has failed, which may have had a message on its way. */
  async abandon(run: Run, status: 'stopped' | 'failed'): Promise<void> {
    for (let written = false; !written; ) {
      const read = await this.#read(run)
      const visits: Visit[] = []
      // After a failure they stay open, for a rerun to go on from.
      for (const visit of status === 'stopped' ? (read.visits ?? []) : []) {
        if (visit.endedAt) continue
        const effect = visit.status === 'sending' ? await this.#effectOf(run, visit.step) : null
        const end = effect
          ? ({ status: 'in_doubt' } as const)
          : ({ status: 'skipped', reason: 'stopped' } as const)
        visits.push({ ...visit, ...end, effect, endedAt: read.now })
      }
      const reason = status === 'stopped' ? 'run_cancelled' : 'run_failed'
      const end = read.status === 'active' ? { status, reason } : read
      written = await this.#write(run, read, { ...end, held: false, visits })
    }
  }

  /** How things stand for an attempt to send. */
  async situationFor(tenant: string, enrollment: string): Promise<Situation | undefined> {
    const kept = this.#sending.get(enrollment)
    const isFresh = kept && !kept.used && performance.now() - kept.readAt < FRESH_MS
    if (kept) kept.used = true
    const situation = isFresh ? kept.situation : await this.#reads.add(enrollment)
    return situation?.tenant === tenant ? situation : undefined
  }

  journeyOf({ tenant, journey, version }: Situation): Promise<Journey> {
    const key = `${journey} ${version} ${tenant}`
    let body = this.#versions.get(key)
    if (!body) {
      const { definitions } = this.#host.engine.tenant(tenant)
      body = definitions.get<Journey>(KIND, journey, version).then(({ body }) => body)
      body.catch(() => this.#versions.delete(key))
      this.#versions.set(key, body)
    }
    return body
  }

  async #planInTurn(situation: Situation): Promise<Plan> {
    const journey = await this.journeyOf(situation)
    const planned = plan(journey, situation, Math.random)
    const { next } = planned
    if (next.do !== 'send') return planned
    const isIt = ({ step }: Visit): boolean => step === next.step
    // One that may have left already cannot go back to waiting.
    if (situation.visits?.find(isIt)?.status === 'sending') return planned
    const step = findStep(journey.steps, next.step) as MessageStep
    if (await this.turns.take(situation, step)) return planned
    const { dueAt } = planned.visits.find(isIt) as Visit
    return postponed(planned, next.step, situation.now + nextTryMs(situation.now - dueAt))
  }

  /** Where nothing follows a message, there is nothing to read before the end is written. */
  async #finish(run: Run, { step, status }: Sent): Promise<boolean> {
    const kept = this.#sending.get(run.enrollment)
    this.#sending.delete(run.enrollment)
    const visit = kept?.situation.visits?.find((visit) => visit.step === step)
    if (!kept || !visit || status !== 'sent') return false
    const tookMs = Math.round(performance.now() - kept.readAt)
    const journey = await this.journeyOf(kept.situation)
    if (tookMs > FRESH_MS || journey.steps.at(-1)?.id !== step) return false
    const done = { ...visit, status, endedAt: kept.situation.now + tookMs }
    const planned = plan(journey, withVisits(kept.situation, [done]), Math.random)
    const isOver = planned.status === 'completed' && planned.visits.length === 0
    return isOver && this.#write(run, kept.situation, { ...planned, visits: [done] })
  }

  async #read({ tenant, enrollment }: Run): Promise<Situation> {
    const situation = await this.#reads.add(enrollment)
    if (situation?.tenant === tenant) return situation
    throw new PermanentError(`There is no enrollment ${enrollment}.`)
  }

  #write(
    { enrollment: id, runId }: Run,
    { revision }: Situation,
    { status, reason, held, capped, visits }: Omit<Plan, 'next'>,
  ): Promise<boolean> {
    return this.#writes.add({ id, revision, runId, status, reason, held, capped, visits })
  }

  async #reported(run: Run, { visits, now }: Situation, sent: Sent): Promise<Visit | undefined> {
    const visit = visits?.find(({ step }) => step === sent.step)
    if (visit?.status !== 'sending' || visit.endedAt) return undefined
    const effect = sent.status === 'sent' ? null : await this.#effectOf(run, sent.step)
    return { ...visit, ...sent, effect, endedAt: now }
  }

  async #effectOf({ tenant, runId }: Run, step: string): Promise<string | null> {
    const { items } = await this.#host.engine.tenant(tenant).effects.list({ runId, limit: 1000 })
    return items.find(({ input }) => Object(input).step === step)?.id ?? null
  }
}

function withVisits(situation: Situation, changed: Visit[]): Situation {
  const kept = situation.visits?.filter(({ step }) => !changed.some((visit) => visit.step === step))
  return { ...situation, visits: [...(kept ?? []), ...changed] }
}
