import { toError } from '../../core/errors.ts'
import { storableText } from '../../core/options.ts'
import { Cancelled, EffectInDoubt, StepError } from '../../index.ts'
import { FAULTS } from '../model/faults.ts'
import type { Failure, Warning } from '../schemas/documents.ts'

export const CANCELLED: Failure = { code: 'cancelled', message: 'Its run was cancelled.' }

/** Follows which entry a run is at, so that its failure can name it. */
export interface Place {
  step?: string
}

/** What users are told of an error that reached a workflow. */
export function failureOf(thrown: unknown, step?: string): Failure {
  let error = toError(thrown)
  while (error instanceof StepError) error = error.cause
  if (error instanceof Cancelled) return CANCELLED
  const code = [error, error.cause]
    .map((each) => Object(each).name === 'DocumentFault' && Object(each).code)
    .find((code) => FAULTS.includes(code))
  const message =
    error instanceof EffectInDoubt
      ? 'A paid call was abandoned in doubt. Settle its effect, and read the document again.'
      : storableText(error.message, 1000)
  return { code: code ?? 'step_failed', message, ...(step && { step }) }
}

export function skipped(step: string, error: unknown): Warning {
  return { code: 'optional_step_failed', step, message: failureOf(error).message }
}
