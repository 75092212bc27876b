import { decode } from '../../core/codec.ts'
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
    // A person may still give a result, if none could be stored or a run may have failed on it.
    const needsResult = record.result === null || mayHaveFailedOnResult(record)
    return action === 'confirm' && needsResult ? undefined : 'it is already confirmed'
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

/** Its run has failed since a person gave the result, or a callback gave none. A receiver's stands. */
function mayHaveFailedOnResult({ ledger, result, lastFailedAt }: EffectRecord): boolean {
  if (!lastFailedAt) return false
  const given =
    ledger.findLast((event) => event.type === 'action' && event.action === 'confirm') ??
    ledger.find(({ type }) => type === 'report' && decode(result) === undefined)
  return given !== undefined && given.at < lastFailedAt
}
