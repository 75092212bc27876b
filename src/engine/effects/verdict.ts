import { EffectInDoubt } from '../../core/errors.ts'
import { type StoredError, storeError } from '../../core/stored-error.ts'
import type { NewMessage } from '../journal/messages.ts'
import type { EffectRecord, Standing } from './record.ts'

/** What to tell the runs that await an effect, for those that can be told anything yet. */
export function verdicts(record: EffectRecord, { facts, state }: Standing): NewMessage[] {
  const { id, result } = record
  const { certainty, attempts, spent } = facts
  const told = record.awaiting.filter(
    ({ optional }) => state === 'closed' || (optional && state === 'needs_person'),
  )
  return told.map(({ runId, step }) => {
    const message = { runId, kind: 'effect', name: step } as const
    if (certainty === 'confirmed' && result !== null) {
      return { ...message, value: result, detail: { event: 'completed', id, certainty } }
    }
    const abandoned = certainty === 'unknown' && state === 'closed'
    const error = abandoned ? storeError(new EffectInDoubt(step, id)) : lastError(record)
    const attempt = spent.length || attempts.length
    return { ...message, detail: { event: 'failed', id, certainty, error, attempt } }
  })
}

/** The last thing that went wrong in sending, or why a confirmed result could not be kept. */
export function lastError({ ledger, result }: EffectRecord): StoredError | undefined {
  if (result !== null) return undefined
  const failures = ledger.flatMap((event) =>
    (event.type === 'answer' || (event.type === 'check' && event.matches)) && event.error
      ? [{ error: event.error, confirms: event.type === 'check' || event.outcome === 'confirmed' }]
      : [],
  )
  return (failures.find(({ confirms }) => confirms) ?? failures.at(-1))?.error
}
