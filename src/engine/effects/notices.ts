import type { Notice } from '../../store/notices.ts'
import type { EffectRecord, Standing } from './record.ts'
import { isUnresolved } from './state.ts'

/** What is news about an effect that was last saved as `record` and now stands so. */
export function noticesOf(record: EffectRecord, { facts, state }: Standing): Notice[] {
  const { id: effectId, name: effect, tenant, runId, doubtedAt, settledAt, now } = record
  const { certainty, duplicates } = facts
  const notices: Notice[] = []
  const add = (level: Notice['level'], message: string, more = {}): void => {
    notices.push({ level, message, facts: { tenant, effect, effectId, runId, ...more } })
  }
  const wasUnresolved = isUnresolved(record.state)

  if (isUnresolved(state) && !wasUnresolved) add('warn', 'effect in doubt')
  if (state === 'needs_person' && record.state !== state) add('warn', 'effect needs a person')
  if (certainty !== 'unknown' || state === 'sending') {
    if (doubtedAt !== null && settledAt === null) {
      // An attempt is begun after a doubt only once that doubt has been found not to have started.
      const as = certainty === 'confirmed' ? certainty : 'not_started'
      add('info', 'effect settled', { certainty: as, ms: now - doubtedAt })
    }
  } else if (wasUnresolved && !isUnresolved(state)) add('warn', 'effect closed in doubt')
  if (duplicates > record.duplicates) add('warn', 'effect duplicated', { duplicates })
  return notices
}
