import type { StoredError } from '../../core/stored-error.ts'

export const ACTIONS = [
  'recover',
  'confirm',
  'declareNotStarted',
  'correct',
  'authorizeNew',
  'abandon',
] as const

export type Action = (typeof ACTIONS)[number]

/** `replay` is a send that the key makes safe; `repeat` is one that nothing does. */
export type Purpose = 'send' | 'replay' | 'repeat'

/** `deferred` is not started and spends no attempt: the provider had no room, or we never sent. */
export type AttemptOutcome = 'confirmed' | 'not_started' | 'deferred' | 'rejected' | 'unknown'

/** Committed before `send` is called. It keeps the contract that was in force. */
export interface AttemptBegun {
  type: 'attempt'
  attempt: number
  purpose: Purpose
  /** Of the effect's queue row. Under any other fence, nobody is waiting for the answer. */
  fence: number
  timeoutMs: number
  keyLifetimeMs?: number
  visibleAfterMs?: number
}

export interface Answered {
  type: 'answer'
  attempt: number
  outcome: AttemptOutcome
  reference?: string
  error?: StoredError
  retryAfterMs?: number
  /** Of an `unknown`: its write left after the attempt was over, at any time up to this answer. */
  leftLate?: true
  /** It showed that nothing was sent, after an optional effect's run had gone on in doubt. */
  unawaited?: true
}

export interface Checked {
  type: 'check'
  /** No later than the moment that the lookup began. */
  askedAt: number
  visibleAfterMs?: number
  /** One per match, null where it has no reference. Absent if the lookup failed. */
  matches?: (string | null)[]
  error?: StoredError
}

export interface Acted {
  type: 'action'
  action: Action
  by: string
  note?: string
  reference?: string
  /** What a `recover` said that it would do. */
  check?: 'lookup' | 'replay'
  /** A person's order to send, given when no run awaited the effect. */
  unawaited?: boolean
}

export type NewEvent =
  | AttemptBegun
  | Answered
  | Checked
  | Acted
  /** A callback from the receiver. */
  | { type: 'report'; reference?: string; by?: string }
  /** A later generation of the intent took over. */
  | { type: 'replaced' }
  /** A run needs again an effect that had been closed as not started. */
  | { type: 'reopened' }
  /** Another generation of the intent was carried out too. */
  | { type: 'twin' }

/** Times are the database's, in milliseconds. */
export type LedgerEvent = NewEvent & { at: number }

/**
 * Adds an event, unless a write that was repeated already has. A provider may say "no room" for
 * hours, so of attempts deferred in a row only the first and the last are kept.
 */
export function append(ledger: readonly LedgerEvent[], event: LedgerEvent): readonly LedgerEvent[] {
  if (ledger.some((known) => sameEvent(known, event))) return ledger
  const [first, middle, middleAnswer, last] = [-4, -3, -2, -1].map((index) => ledger.at(index))
  const thirdInARow = isDeferral(first) && defers(middleAnswer, middle) && defers(event, last)
  return thirdInARow ? [...ledger.slice(0, -3), ...ledger.slice(-1), event] : [...ledger, event]
}

function defers(answer: LedgerEvent | undefined, attempt: LedgerEvent | undefined): boolean {
  return isDeferral(answer) && attempt?.type === 'attempt' && attempt.attempt === answer.attempt
}

function isDeferral(event: LedgerEvent | undefined): event is Answered & LedgerEvent {
  return event?.type === 'answer' && event.outcome === 'deferred'
}

function sameEvent(a: LedgerEvent, b: LedgerEvent): boolean {
  if (a.type === 'answer' && b.type === 'answer') {
    return a.attempt === b.attempt && a.outcome === b.outcome && a.leftLate === b.leftLate
  }
  if (a.type === 'report' && b.type === 'report') return a.reference === b.reference
  if (a.type === 'check' && b.type === 'check') {
    return a.askedAt === b.askedAt && a.matches?.length === b.matches?.length
  }
  return false
}
