import { decode } from '../../core/codec.ts'
import { EffectInDoubt, StepError } from '../../core/errors.ts'
import { restoreError } from '../../core/stored-error.ts'
import type { Outcome } from '../journal/entries.ts'
import type { OptionalEffect, OptionalStep } from './types.ts'

// What the workflow gets from an outcome. It always comes from the stored form, so the first pass
// sees exactly what a replay will.

export function valueOrThrow(outcome: Outcome, step: string): unknown {
  if (outcome.event === 'completed') return decode(outcome.value)
  throw failure(outcome, step)
}

export function optionalStep(outcome: Outcome, step: string): OptionalStep<unknown> {
  if (outcome.event === 'completed') return { ok: true, value: decode(outcome.value) }
  return { ok: false, error: failure(outcome, step) }
}

export function optionalEffect(outcome: Outcome, step: string): OptionalEffect<unknown> {
  if (outcome.event === 'completed') return { certainty: 'confirmed', value: decode(outcome.value) }
  return {
    certainty: outcome.detail?.certainty,
    error: failure(outcome, step),
  } as OptionalEffect<unknown>
}

function failure({ detail }: Outcome, step: string): Error {
  const cause = restoreError(detail?.error ?? { name: 'Error', message: 'Nothing was sent' })
  // A StepError invites undoing earlier work, which is wrong if the effect did or may have happened.
  const mayHaveHappened = detail?.certainty === 'unknown' || detail?.certainty === 'confirmed'
  // The same goes for a child that stopped at such a doubt.
  return mayHaveHappened || cause instanceof EffectInDoubt
    ? cause
    : new StepError(step, cause, detail?.attempt)
}
