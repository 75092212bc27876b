import { hash } from 'node:crypto'
import type { Encoded } from '../../core/codec.ts'
import { newId } from '../../core/ids.ts'
import type { Capacity } from '../capacity/definition.ts'
import { neverSent, type Sent } from '../effects/call.ts'
import type { Effect } from '../effects/definition.ts'
import { attemptBegun, FIRST_FENCE, type Intent } from '../effects/first-attempt.ts'
import { meetIntent } from '../effects/intents.ts'
import type { Outcome } from '../journal/entries.ts'
import { outcomeOf } from '../journal/messages.ts'
import { effectLane } from '../queue/lanes.ts'
import { Lease } from '../queue/lease.ts'
import { ownJob } from '../queue/own.ts'
import type { Operation } from './operation.ts'
import { HALTED } from './outbox.ts'
import { PauseRun } from './pause-run.ts'
import { topic } from './waits.ts'

export interface EffectCall {
  effect: Effect
  input: Encoded
  sharedIntent: string | undefined
  capacity: Capacity | undefined
  optional: boolean
}

/**
 * The run itself makes only an effect's first attempt. All that may follow is the work of the
 * effect's own queue row, and reaches the run as one message.
 */
export async function performEffect(operation: Operation, call: EffectCall): Promise<void> {
  const { step, stage, lastNote, shielded } = operation
  const { effect, input, sharedIntent, optional } = call
  const perCall = call.capacity !== effect.options.capacity
  const capacity = call.capacity ? { ...call.capacity, perCall } : null
  // Only here does running code see these limits. The copy stored with the effect sets none.
  if (call.capacity && perCall) await stage.host.lines.declare(call.capacity)
  const intent: Intent = {
    ...{ id: newId(), name: effect.name, input, policy: effect.policy, optional, shielded },
    intent:
      sharedIntent === undefined
        ? `${stage.job.run.scope}/${operation.acrossReruns(step)}`
        : `:${effect.name.length}:${effect.name}:${operation.acrossReruns(sharedIntent)}`,
    capacity,
  }
  const inputHash = hash('sha1', `${effect.name}\0${input}`, 'base64')
  const met = lastNote
    ? lastNote.detail?.inputHash === inputHash
    : !intent.capacity && (await begin(operation, effect, intent, inputHash))
  if (!met) await meet(operation, intent, inputHash)
  if (operation.finished) return
  const verdict = await operation.message({ kind: 'effect', step }, topic('effect', step))
  await operation.finish(outcomeOf(verdict))
}

/** Commits a new intent with its first attempt, and sets that going. False if it is not new. */
async function begin(
  operation: Operation,
  effect: Effect,
  intent: Intent,
  inputHash: string,
): Promise<boolean> {
  const { stage } = operation
  const { writers, leaseMs } = stage.host
  const { id, name, policy, input } = intent
  const budgetFrom = performance.now()
  const attempt = attemptBegun(policy, 1, 'send', FIRST_FENCE)
  const { receipt } = await operation.write(
    writers.beginEffect,
    { event: 'began', detail: { id, inputHash } },
    { ref: id, effect: { ...intent, lane: effectLane(name), leaseMs, attempt } },
    input.length,
  )
  if (!receipt.results?.[id]) return false
  const lease = new Lease({ id, fence: FIRST_FENCE }, leaseMs, budgetFrom)
  // It goes on beside the run's wait, since a callback may confirm the effect before `send` returns.
  stage.working(1)
  const attempting = firstAttempt(operation, effect, intent, lease, budgetFrom)
  stage.host.track(
    attempting.finally(() => stage.working(-1)),
    lease,
  )
  return true
}

async function firstAttempt(
  operation: Operation,
  effect: Effect,
  { id, input }: Intent,
  lease: Lease,
  budgetFrom: number,
): Promise<void> {
  const { step, stage } = operation
  const { settler } = stage.host
  const { id: runId, tenant } = stage.job
  const sent = stage.halted
    ? neverSent(1, true)
    : await settler.send({ effect, key: id, tenant, input, lease, budgetFrom, runId, step }, 1)
  if (!(await confirm(operation, id, sent))) await settler.drive(lease, sent)
}

async function confirm(
  operation: Operation,
  id: string,
  { event, result }: Sent,
): Promise<boolean> {
  if (event.outcome !== 'confirmed' || result === undefined || operation.finished) return false
  const outcome: Outcome = {
    event: 'completed',
    value: result,
    detail: { id, certainty: 'confirmed' },
  }
  try {
    const { confirmEffect } = operation.stage.host.writers
    const { receipt } = await operation.write(confirmEffect, outcome, {
      ref: id,
      answer: event,
    })
    if (!receipt.results?.[id]) return false
    operation.deliver(outcome)
    return true
  } catch {
    // Whatever became of the run, the answer still goes into the effect's ledger.
    return false
  }
}

async function meet(operation: Operation, intent: Intent, inputHash: string): Promise<void> {
  const { step, stage } = operation
  const { database, effects } = stage.host
  const { id: runId, tenant } = stage.job
  const { id, mismatch } = await database.persist(() =>
    database.transaction(async (sql) => {
      if (!(await ownJob(sql, stage.job))) throw HALTED
      return meetIntent(sql, effects, { runId, tenant, step }, intent)
    }),
  )
  if (mismatch) {
    throw new PauseRun(
      'IntentMismatch',
      `Effect "${step}" (${id}) ${mismatch} with a different input. ` +
        'Make the workflow give the same input and resume the run, or cancel it.',
    )
  }
  await operation.note({ event: 'began', detail: { id, inputHash } })
}
