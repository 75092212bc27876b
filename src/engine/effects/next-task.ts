import type { Sql } from '../../store/database.ts'
import type { Lease } from '../queue/lease.ts'
import type { Evidence } from './call.ts'
import { inFlight } from './facts.ts'
import { attemptBegun } from './first-attempt.ts'
import type { NewEvent, Purpose } from './ledger.ts'
import {
  type EffectRecord,
  type EffectRegistry,
  lockEffect,
  note,
  noteEvidence,
  standingOf,
} from './record.ts'
import { saveEffect } from './save.ts'

export interface TaskHost {
  effects: EffectRegistry
  readonly draining: boolean
  /** Something falls due in this long. */
  expect(inMs: number): void
}

/** What the owner of an effect's queue row does next. */
export type Task = { record: EffectRecord } & (
  | { do: 'send'; attempt: number }
  | { do: 'lookup' | 'enter line' }
  /** `owned` is false if the row had already become another worker's. */
  | { do: 'stop'; owned: boolean }
)

export interface Progress {
  /** What the task before found out. */
  evidence?: Evidence<NewEvent>
  /** It has a slot of the effect's capacity. */
  admitted: boolean
}

/**
 * Records the evidence and commits what comes next: an attempt before it is made, or giving up the
 * queue row. Safe to repeat. Undefined if retention has deleted the effect.
 */
export async function nextTask(
  host: TaskHost,
  sql: Sql,
  lease: Lease,
  { evidence, admitted }: Progress,
): Promise<Task | undefined> {
  const record = await lockEffect(sql, host.effects, lease.id)
  if (!record) return undefined
  if (evidence) noteEvidence(record, evidence)
  const owned = record.job?.fence === lease.fence
  const { facts, decision } = standingOf(record)

  // Our own attempt, whose commit went through although its acknowledgement was lost.
  const unsent = owned && decision.next === 'answer' && inFlight(facts)
  if (unsent) return { do: 'send', record, attempt: unsent.attempt }

  const dueInMs = 'dueAt' in decision ? decision.dueAt - record.now : Infinity
  if (!owned || !lease.live || host.draining || dueInMs > 0) {
    await saveEffect(sql, record, owned)
    host.expect(dueInMs)
    return { do: 'stop', record, owned }
  }
  if (decision.next === 'lookup' || (record.capacity && !admitted)) {
    // A first attempt that died with its worker becomes a doubt here, and must be listed as one.
    const newlyInDoubt = record.state === 'sending' && facts.certainty === 'unknown'
    if (evidence || newlyInDoubt) await saveEffect(sql, record)
    return { do: decision.next === 'lookup' ? 'lookup' : 'enter line', record }
  }
  const attempt = (facts.attempts.at(-1)?.attempt ?? 0) + 1
  note(record, attemptBegun(record.policy, attempt, decision.next as Purpose, lease.fence))
  await saveEffect(sql, record)
  return { do: 'send', record, attempt }
}
