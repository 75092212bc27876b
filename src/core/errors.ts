import { inspect } from 'node:util'

export type ErrorCode =
  | 'invalid_option'
  | 'invalid_input'
  | 'too_large'
  | 'not_found'
  | 'conflict'
  | 'timeout'
  | 'closed'
  | 'database_unavailable'
  | 'database_locked'
  | 'schema_too_new'
  | 'blobs_unavailable'

/** The engine refused or could not do what was asked. `code` is stable; the message may improve. */
export class CertezaError extends Error {
  override name = 'CertezaError'
  readonly code: ErrorCode

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options)
    this.code = code
  }
}

/** The run has already completed, failed or been cancelled. */
export class RunEnded extends CertezaError {
  override name = 'RunEnded'

  constructor(message: string) {
    super('conflict', message)
  }
}

/** Thrown from a step to fail it at once, whatever attempts remain. */
export class PermanentError extends Error {
  override name = 'PermanentError'
}

/** How a failed step, effect or child reaches the workflow. `cause` is the last error. */
export class StepError extends Error {
  override name = 'StepError'
  declare readonly cause: Error
  readonly step: string
  readonly attempts: number

  constructor(step: string, cause: Error, attempts = 1) {
    const after = attempts > 1 ? ` after ${attempts} attempts` : ''
    super(`Step "${step}" failed${after}: ${cause.message}`, { cause })
    this.step = step
    this.attempts = attempts
  }
}

/** Thrown at the pending await of a run that was cancelled. */
export class Cancelled extends Error {
  override name = 'Cancelled'
}

/** An effect was abandoned while its certainty was `unknown`: it may have happened. */
export class EffectInDoubt extends Error {
  override name = 'EffectInDoubt'
  readonly step: string
  readonly effectId: string

  constructor(step: string, effectId: string) {
    super(`Effect "${step}" (${effectId}) was abandoned in doubt: it may or may not have happened`)
    this.step = step
    this.effectId = effectId
  }
}

export function toError(thrown: unknown): Error {
  if (thrown instanceof Error) return thrown
  return new Error(typeof thrown === 'string' ? thrown : show(thrown))
}

const LONGEST_SHOWN = 300

/** A short rendering of any value, for error messages. */
export function show(value: unknown): string {
  if (typeof value === 'string') {
    return JSON.stringify(value.length > 80 ? `${value.slice(0, 80)}…` : value)
  }
  const limits = { depth: 1, maxArrayLength: 5, maxStringLength: 200 }
  const text = inspect(value, { ...limits, breakLength: Infinity, compact: true })
  return text.length > LONGEST_SHOWN ? `${text.slice(0, LONGEST_SHOWN)}…` : text
}
