import { type Decision, keyHolds, recovery } from './decide.ts'
import type { Standing } from './record.ts'

export interface Pending {
  /** What is missing. `resume` means that it would be sent, but its run is paused. */
  check: Exclude<Decision['next'], 'close'>
  dueAt: Date | null
  /** Why a person is asked. */
  cause: 'no_way_to_check' | 'key_expired' | 'not_awaited' | 'checks_inconclusive' | null
  message: string
}

type Cause = NonNullable<Pending['cause']>

const MESSAGES: Record<Exclude<Pending['check'], 'person'> | Cause, string> = {
  answer: 'An attempt is in flight',
  send: 'It has not started, and will be sent',
  replay: 'The request will be replayed with the same key',
  repeat: 'It will be sent again although it may have happened, as repeatInDoubt allows',
  lookup: 'The receiver will be asked whether it has this key',
  resume: 'Nothing is sent while its run is paused',
  no_way_to_check: 'The receiver offers no way to check',
  key_expired: 'The key has expired, and the receiver offers no lookup',
  not_awaited:
    'It is replayed only for a run that awaits it and is not paused, and the receiver offers no lookup',
  checks_inconclusive: 'Nothing has settled it, and no more checks are made unasked',
}

export function pendingOf(standing: Standing): Pending | null {
  const { decision } = standing
  if (decision.next === 'close') return null
  const dueAt = 'dueAt' in decision ? new Date(decision.dueAt) : null
  if (decision.next !== 'person') {
    return { check: decision.next, dueAt, cause: null, message: `${MESSAGES[decision.next]}.` }
  }
  const cause = causeOf(standing)
  return { check: 'person', dueAt, cause, message: `${MESSAGES[cause]}. A person must decide.` }
}

/** Why the contract allows neither a lookup nor a replay now. */
export function whyUnrecoverable(standing: Standing): string {
  return MESSAGES[causeOf(standing)].toLowerCase()
}

function causeOf(standing: Standing): Cause {
  const { policy, facts } = standing
  if (recovery(standing)) return 'checks_inconclusive'
  if ([policy, ...facts.doubtful].some(({ keyLifetimeMs }) => !keyLifetimeMs))
    return 'no_way_to_check'
  return keyHolds(standing, standing.now) ? 'not_awaited' : 'key_expired'
}
