import type { Answered, AttemptBegun, LedgerEvent } from './ledger.ts'

/** How many operations beyond one the evidence shows. It is a lower bound. */
export function countDuplicates(
  ledger: readonly LedgerEvent[],
  attempts: readonly (AttemptBegun & { answer?: Answered })[],
): number {
  const named = new Set<string>()
  const reported = new Set<string>()
  let foundAtOnce = 1
  let twins = 0
  for (const event of ledger) {
    if (event.type === 'twin') twins++
    if (event.type === 'check') foundAtOnce = Math.max(foundAtOnce, event.matches?.length ?? 0)
    if (event.type === 'report' && event.reference) reported.add(event.reference)
    const references =
      event.type === 'check' ? event.matches : 'reference' in event ? [event.reference] : []
    for (const reference of references ?? []) if (reference) named.add(reference)
  }
  const answered = attempts.filter(({ answer }) => answer?.outcome === 'confirmed')
  // Without a key or a reference to tie them together, two answers are two operations.
  const nameless = answered.filter((one) => !one.answer?.reference && !one.keyLifetimeMs).length
  // One operation may go by several names, such as a person's spelling of it.
  const possible = attempts.filter(
    ({ answer }) => !answer || ['confirmed', 'unknown'].includes(answer.outcome),
  )
  return (
    twins +
    Math.max(foundAtOnce, reported.size, nameless, Math.min(named.size, possible.length)) -
    1
  )
}
