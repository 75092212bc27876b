import { recovery } from './decide.ts'
import { inFlight } from './facts.ts'
import { ACTIONS, type Action } from './ledger.ts'
import { whyUnrecoverable } from './pending.ts'
import type { EffectRecord, Standing } from './record.ts'

export function allowedActions(record: EffectRecord, standing: Standing): Action[] {
  return ACTIONS.filter((action) => !obstacle(action, record, standing))
}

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
    if (record.runFailed && record.cleanedUp) {
      return "its run's cleanup may have undone earlier steps; start a new run"
    }
    const wanted = demand !== 'none' || record.wentOn || record.runFailed
    return wanted ? undefined : 'its run has moved on, been cancelled or been rerun'
  }
  if (facts.certainty === 'not_started')
    return 'it is not in doubt: it is known not to have started'
  if (action === 'abandon' && facts.abandoned) return 'it has already been abandoned'
  if (action === 'recover' && !recovery(standing)) return whyUnrecoverable(standing)
  return undefined
}
