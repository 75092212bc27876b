import { decode } from '../../core/codec.ts'
import { restoreError, type StoredError } from '../../core/stored-error.ts'
import { type Decision, recovery, repeatsMade } from './decide.ts'
import { type Attempt, type Certainty, inFlight } from './facts.ts'
import type { Action, AttemptOutcome, Purpose } from './ledger.ts'
import { type EffectRecord, type EffectState, type Standing, standingOf } from './record.ts'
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

export interface Pending {
  /** What is missing. `resume` means that it would be sent, but its run is paused. */
  check: Exclude<Decision['next'], 'close'>
  dueAt: Date | null
  /** Why a person is asked. */
  cause: 'no_way_to_check' | 'key_expired' | 'not_awaited' | 'checks_inconclusive' | null
  message: string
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
  checks: { source: 'lookup' | 'callback'; at: Date; found: number | null; error: Error | null }[]
  /** What people did. */
  decisions: { action: Action; by: string; note: string | null; at: Date }[]
  pending: Pending | null
  /** The actions that are allowed now. */
  actions: Action[]
  /** What `recover` would do now. A replay may perform the operation for the first time. */
  recovery: 'lookup' | 'replay' | null
  duplicates: number
  /** Sends made under `repeatInDoubt`. */
  possibleDuplicates: number
  replaces: string | null
  replacedBy: string | null
  revision: number
  createdAt: Date
  doubtedAt: Date | null
  settledAt: Date | null
}

const ACTIONS: Action[] = [
  'recover',
  'confirm',
  'declareNotStarted',
  'correct',
  'authorizeNew',
  'abandon',
]

/** Why an action is not allowed now, or undefined if it is. */
export function obstacle(
  action: Action,
  record: EffectRecord,
  standing: Standing,
): string | undefined {
  const { facts, demand } = standing
  if (facts.certainty === 'confirmed') {
    // Confirmed without a result that could be stored: a person may still give one.
    return action === 'confirm' && record.result === null ? undefined : 'it is already confirmed'
  }
  const canSend = action !== 'confirm' && action !== 'abandon'
  if (canSend && inFlight(facts)) return 'an attempt is in flight; wait for its answer'
  if (facts.replaced && ['correct', 'authorizeNew', 'abandon'].includes(action)) {
    return `effect ${record.replacedBy} has replaced it`
  }
  if (action === 'correct') {
    if (facts.certainty === 'unknown') return 'it may have happened; settle that first'
    const wanted = demand !== 'none' || record.wentOn || record.runFailed
    return wanted ? undefined : 'its run has moved on, been cancelled or been rerun'
  }
  if (facts.certainty === 'not_started')
    return 'it is not in doubt: it is known not to have started'
  if (action === 'abandon' && facts.abandoned) return 'it has already been abandoned'
  if (action === 'recover' && !recovery(standing)) return MESSAGES[causeOf(standing)].toLowerCase()
  return undefined
}

const MESSAGES = {
  answer: 'An attempt is in flight',
  send: 'It has not started, and will be sent',
  replay: 'The request will be replayed with the same key',
  repeat: 'It will be sent again although it may have happened, as repeatInDoubt allows',
  lookup: 'The receiver will be asked whether it has this key',
  resume: 'Nothing is sent while its run is paused',
  no_way_to_check: 'The receiver offers no way to check',
  key_expired: 'The key has expired, and the receiver offers no lookup',
  not_awaited: 'No run awaits it, so it is not replayed, and the receiver offers no lookup',
  checks_inconclusive: 'The checks that were made proved nothing',
}

function causeOf(standing: Standing): NonNullable<Pending['cause']> {
  const { policy, demand, facts } = standing
  if (recovery(standing)) return 'checks_inconclusive'
  if ([policy, ...facts.doubtful].some(({ keyLifetimeMs }) => !keyLifetimeMs))
    return 'no_way_to_check'
  return demand === 'awaited' ? 'key_expired' : 'not_awaited'
}

function pendingOf(standing: Standing): Pending | null {
  const { decision } = standing
  if (decision.next === 'close') return null
  const dueAt = 'dueAt' in decision ? new Date(decision.dueAt) : null
  if (decision.next !== 'person') {
    return { check: decision.next, dueAt, cause: null, message: `${MESSAGES[decision.next]}.` }
  }
  const cause = causeOf(standing)
  return { check: 'person', dueAt, cause, message: `${MESSAGES[cause]}. A person must decide.` }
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

export function effectInfo(record: EffectRecord): EffectInfo {
  const standing = standingOf(record)
  const { facts } = standing
  const { id, tenant, runId, step, name, ledger, replaces, replacedBy, revision } = record
  const checks: EffectInfo['checks'] = []
  const decisions: EffectInfo['decisions'] = []
  for (const event of ledger) {
    const at = new Date(event.at)
    if (event.type === 'report') checks.push({ source: 'callback', at, found: 1, error: null })
    if (event.type === 'check') {
      checks.push({
        source: 'lookup',
        at,
        found: event.matches?.length ?? null,
        error: errorOf(event.error),
      })
    }
    if (event.type === 'action') {
      decisions.push({ action: event.action, by: event.by, note: event.note ?? null, at })
    }
  }
  return {
    ...{ id, tenant, runId, step, name, key: id },
    certainty: facts.certainty,
    state: standing.state,
    reference: facts.certainty === 'confirmed' ? (facts.reference ?? id) : null,
    input: decode(record.input),
    result: decode(record.result),
    error: errorOf(lastError(record)),
    attempts: facts.attempts.map(attemptOf),
    checks,
    decisions,
    pending: pendingOf(standing),
    actions: ACTIONS.filter((action) => !obstacle(action, record, standing)),
    recovery: recovery(standing) ?? null,
    duplicates: facts.duplicates,
    possibleDuplicates: repeatsMade(facts),
    ...{ replaces, replacedBy, revision },
    createdAt: new Date(record.createdAt),
    doubtedAt: dateOf(record.doubtedAt),
    settledAt: dateOf(record.settledAt),
  }
}
