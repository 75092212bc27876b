import { decode } from '../../core/codec.ts'
import { restoreError, type StoredError } from '../../core/stored-error.ts'
import { allowedActions } from './allowed.ts'
import { possibleDuplicates, recovery } from './decide.ts'
import type { Attempt, Certainty } from './facts.ts'
import type { Action, AttemptOutcome, LedgerEvent, Purpose } from './ledger.ts'
import { type Pending, pendingOf } from './pending.ts'
import { type EffectRecord, type Standing, standingOf } from './record.ts'
import type { EffectState } from './state.ts'
import { lastError } from './verdict.ts'

export interface EffectAttempt {
  attempt: number
  purpose: Purpose
  at: Date
  /** Null while it is in flight. */
  outcome: AttemptOutcome | null
  /** A lookup or a person showed afterwards that it had no effect. */
  cleared: boolean
  answeredAt: Date | null
  reference: string | null
  error: Error | null
}

export interface EffectInfo {
  id: string
  tenant: string
  runId: string
  step: string
  name: string
  key: string
  certainty: Certainty
  state: EffectState
  reference: string | null
  input: unknown
  result: unknown
  error: Error | null
  attempts: EffectAttempt[]
  /** Lookups and callbacks. `found` is null where the lookup failed. */
  checks: {
    source: 'lookup' | 'callback'
    at: Date
    found: number | null
    error: Error | null
    by?: string
  }[]
  /** What people did. */
  decisions: { action: Action; by: string; note: string | null; at: Date }[]
  pending: Pending | null
  /** The actions that are allowed now. */
  actions: Action[]
  /** What `recover` would do now. A replay may perform the operation for the first time. */
  recovery: 'lookup' | 'replay' | null
  duplicates: number
  /** Sends made under `repeatInDoubt`, and late ones that overlap another while either is in doubt. */
  possibleDuplicates: number
  replaces: string | null
  replacedBy: string | null
  revision: number
  createdAt: Date
  doubtedAt: Date | null
  settledAt: Date | null
}

const dateOf = (ms: number | null | undefined): Date | null => (ms == null ? null : new Date(ms))
const errorOf = (error: StoredError | undefined): Error | null =>
  error ? restoreError(error) : null

function attemptOf({ attempt, purpose, at, answer, cleared }: Attempt): EffectAttempt {
  return {
    attempt,
    purpose,
    at: new Date(at),
    outcome: answer?.outcome ?? null,
    cleared,
    answeredAt: dateOf(answer?.at),
    reference: answer?.reference ?? null,
    error: errorOf(answer?.error),
  }
}

function checkOf(event: LedgerEvent): EffectInfo['checks'] {
  const at = new Date(event.at)
  if (event.type === 'report')
    return [{ source: 'callback', at, found: 1, error: null, by: event.by }]
  if (event.type !== 'check') return []
  return [
    { source: 'lookup', at, found: event.matches?.length ?? null, error: errorOf(event.error) },
  ]
}

function decisionOf(event: LedgerEvent): EffectInfo['decisions'] {
  if (event.type !== 'action') return []
  return [{ action: event.action, by: event.by, note: event.note ?? null, at: new Date(event.at) }]
}

/** Without a queue row nothing happens by itself, whatever a newer definition would allow. */
function asScheduled(record: EffectRecord): Standing {
  const standing = standingOf(record)
  if (record.job) return standing
  const next = record.state === 'closed' ? 'close' : 'person'
  return { ...standing, state: record.state, decision: { next } }
}

export function effectInfo(record: EffectRecord): EffectInfo {
  const standing = asScheduled(record)
  const { facts } = standing
  const { id, tenant, runId, step, name, ledger, replaces, replacedBy, revision } = record
  return {
    ...{ id, tenant, runId, step, name, key: id },
    certainty: facts.certainty,
    state: standing.state,
    reference: facts.certainty === 'confirmed' ? (facts.reference ?? id) : null,
    input: decode(record.input),
    result: decode(record.result),
    error: errorOf(lastError(record)),
    attempts: facts.attempts.map(attemptOf),
    checks: ledger.flatMap(checkOf),
    decisions: ledger.flatMap(decisionOf),
    pending: pendingOf(standing),
    actions: allowedActions(record, standing),
    recovery: recovery(standing) ?? null,
    duplicates: facts.duplicates,
    possibleDuplicates: possibleDuplicates(facts),
    ...{ replaces, replacedBy, revision },
    createdAt: new Date(record.createdAt),
    doubtedAt: dateOf(record.doubtedAt),
    settledAt: dateOf(record.settledAt),
  }
}
