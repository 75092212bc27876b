import { errorType, inSpan, type SpanFacts } from '../../core/spans.ts'
import { type Call, type Evidence, lookup, type Sent, send } from './call.ts'
import type { Checked } from './ledger.ts'

/** A call, with the run and step that asked for it. */
export type AskedCall = Call & { runId: string; step: string }

function factsOf({ effect, key, tenant, runId, step }: AskedCall, attempt?: number): SpanFacts {
  return {
    'certeza.tenant': tenant,
    'certeza.run.id': runId,
    'certeza.step': step,
    'certeza.effect': effect.name,
    'certeza.effect.id': key,
    'certeza.attempt': attempt,
  }
}

export function sendInSpan(call: AskedCall, attempt: number): Promise<Sent> {
  return inSpan(
    `send ${call.effect.name}`,
    factsOf(call, attempt),
    () => send(call, attempt),
    ({ event: { outcome, error } }) => ({
      outcome,
      failure:
        outcome === 'confirmed' || outcome === 'deferred' ? undefined : error && errorType(error),
    }),
  )
}

export function lookupInSpan(call: AskedCall, askedAt: number): Promise<Evidence<Checked>> {
  return inSpan(
    `lookup ${call.effect.name}`,
    factsOf(call),
    () => lookup(call, askedAt),
    ({ event: { matches, error } }) =>
      matches
        ? { outcome: matches.length > 0 ? 'found' : 'not_found' }
        : { outcome: 'failed', failure: error && errorType(error) },
  )
}
