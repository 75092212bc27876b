import { storableText } from '../../core/options.ts'
import type { Effect } from './definition.ts'

export const LONGEST_REFERENCE = 500

/** Undefined if the result names nothing; the key then stands in. */
export function referenceOf(effect: Effect | undefined, result: unknown): string | undefined {
  try {
    const named = effect?.options.reference ? effect.options.reference(result) : Object(result).id
    if (!['string', 'number', 'bigint'].includes(typeof named)) return undefined
    return storableText(String(named), LONGEST_REFERENCE) || undefined
  } catch {
    // A fault in naming the result must not cost the confirmation.
    return undefined
  }
}
