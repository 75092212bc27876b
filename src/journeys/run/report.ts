import { storableText } from '../../core/options.ts'
import { Rejected, StepError } from '../../index.ts'
import { faultOf } from '../send/fault.ts'
import type { Visit } from './situation.ts'

/** What became of a message. */
export type Report = Pick<Visit, 'status' | 'reason' | 'detail'>

/** Thrown from an attempt that the checks have stopped. */
export function skipped(reason: string): Rejected {
  return Object.assign(new Rejected(`The message was skipped: ${reason}.`), { skipped: reason })
}

export function reportOf(certainty: string, error: Error | null | undefined): Report {
  if (certainty === 'confirmed') return { status: 'sent', reason: null, detail: null }
  const cause = (error instanceof StepError ? error.cause : error) as Error & { skipped?: string }
  const detail = cause ? storableText(cause.message, 500) : null
  if (certainty === 'unknown') return { status: 'in_doubt', reason: null, detail }
  if (cause?.skipped) return { status: 'skipped', reason: cause.skipped, detail: null }
  return { status: 'failed', reason: faultOf(cause), detail }
}
