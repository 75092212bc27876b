import { countDuplicates } from './duplicates.ts'
import type { Acted, Answered, AttemptBegun, Checked, LedgerEvent } from './ledger.ts'

export const CERTAINTIES = ['not_started', 'unknown', 'confirmed'] as const

export type Certainty = (typeof CERTAINTIES)[number]

export interface Attempt extends AttemptBegun {
  at: number
  /** Absent while it is in flight. */
  answer?: Answered & { at: number }
  /** A lookup or a person has shown that it had no effect. */
  cleared: boolean
}

/** What a ledger adds up to. */
export interface Facts {
  certainty: Certainty
  attempts: Attempt[]
  /** The attempts that may have had an effect. */
  doubtful: Attempt[]
  /** The attempts that count against `retry.attempts`. A person's order starts the count anew. */
  spent: Attempt[]
  /** Lookups since the last attempt. */
  checks: (Checked & { at: number })[]
  reference?: string
  duplicates: number
  abandoned: boolean
  replaced: boolean
  /** A person asked for this check, and it has not been made yet. */
  recovering?: 'lookup' | 'replay'
  /** It is to be sent although no run awaits it. */
  ordered: boolean
  /** A run went on believing that it may have been sent, and it never was. */
  owed: boolean
}

export function inFlight(facts: Facts): Attempt | undefined {
  return facts.attempts.find(({ answer }) => answer === undefined)
}

/**
 * From when an empty lookup proves that none of the attempts had an effect, if ever. Each is held
 * to the weaker of the contract that it was made under and the one in force for the lookup.
 */
export function conclusiveAt(
  doubtful: readonly Attempt[],
  visibleAfterMs: number | undefined,
): number | undefined {
  let latest = 0
  for (const attempt of doubtful) {
    if (visibleAfterMs === undefined || attempt.visibleAfterMs === undefined) return undefined
    const lagMs = Math.max(visibleAfterMs, attempt.visibleAfterMs)
    // The socket of a write that left late stays open for one more timeout.
    const from = attempt.answer?.leftLate ? attempt.answer.at : attempt.at
    latest = Math.max(latest, from + attempt.timeoutMs + lagMs)
  }
  return latest
}

function isDoubtful({ answer, cleared }: Attempt): boolean {
  return !cleared && (answer === undefined || answer.outcome === 'unknown')
}

/** A person who confirms again corrects the reference that people gave. It names no second operation. */
function asCorrected(ledger: readonly LedgerEvent[]): readonly LedgerEvent[] {
  const last = ledger.findLast((event) => event.type === 'action' && event.reference)
  if (!last) return ledger
  return ledger.map((event) =>
    event.type === 'action' && event !== last ? { ...event, reference: undefined } : event,
  )
}

export function factsOf(written: readonly LedgerEvent[]): Facts {
  const ledger = asCorrected(written)
  const facts: Facts = {
    certainty: 'not_started',
    attempts: [],
    doubtful: [],
    spent: [],
    checks: [],
    duplicates: 0,
    abandoned: false,
    replaced: false,
    ordered: false,
    owed: false,
  }
  for (const event of ledger) apply(facts, event)
  facts.doubtful = facts.attempts.filter(isDoubtful)
  facts.spent = facts.spent.filter(({ answer }) => answer?.outcome !== 'deferred')
  if (facts.certainty === 'confirmed') facts.duplicates = countDuplicates(ledger, facts.attempts)
  else if (facts.doubtful.length > 0) facts.certainty = 'unknown'
  return facts
}

function apply(facts: Facts, event: LedgerEvent): void {
  switch (event.type) {
    case 'attempt': {
      const attempt = { ...event, cleared: false }
      facts.attempts.push(attempt)
      facts.spent.push(attempt)
      facts.checks = []
      facts.recovering = undefined
      break
    }
    case 'answer': {
      const attempt = facts.attempts.find(({ attempt }) => attempt === event.attempt)
      // Only a doubt gives way to a later answer, and only for its own attempt.
      if (attempt && (attempt.answer?.outcome ?? 'unknown') === 'unknown') attempt.answer = event
      // Whoever found nothing may have looked before it left.
      if (attempt && event.leftLate) attempt.cleared = false
      if (event.unawaited) facts.owed = true
      if (event.outcome === 'confirmed') confirm(facts, event.reference)
      break
    }
    case 'check': {
      facts.checks.push(event)
      facts.recovering = undefined
      if (event.matches === undefined) break
      const from = conclusiveAt(facts.attempts.filter(isDoubtful), event.visibleAfterMs)
      if (event.matches.length > 0) confirm(facts, event.matches[0] ?? undefined)
      else if (from !== undefined && event.askedAt >= from) clear(facts)
      break
    }
    case 'report':
      confirm(facts, event.reference)
      break
    case 'action':
      act(facts, event)
      break
    case 'replaced':
      facts.replaced = true
      facts.recovering = undefined
      break
    case 'reopened':
      beginAnew(facts, false)
      break
  }
}

function act(facts: Facts, { action, reference, check, unawaited = false }: Acted): void {
  if (action === 'confirm') confirm(facts, reference)
  else if (action === 'recover') facts.recovering = check
  else if (action === 'abandon') Object.assign(facts, { abandoned: true, recovering: undefined })
  else {
    if (action === 'declareNotStarted') clear(facts)
    beginAnew(facts, unawaited)
  }
}

function confirm(facts: Facts, reference: string | undefined): void {
  facts.certainty = 'confirmed'
  facts.reference ??= reference
}

function clear(facts: Facts): void {
  for (const attempt of facts.attempts) if (isDoubtful(attempt)) attempt.cleared = true
  facts.recovering = undefined
}

function beginAnew(facts: Facts, ordered: boolean): void {
  Object.assign(facts, { spent: [], abandoned: false, ordered, owed: false })
}
