import { internationalPhone } from '../model/event.ts'
import type { Facts } from '../model/facts.ts'
import { DEFAULT_MAX_LATENESS, type Journey } from '../model/journey.ts'
import type { MessageStep } from '../model/messages.ts'
import type { Property } from '../model/property.ts'
import { durationMs, isEmailAddress } from '../model/values.ts'
import { exitReason } from './exit.ts'
import { afterQuietHours } from './local-time.ts'

export const EXIT_REASONS = ['guest_erased', 'reservation_cancelled', 'exit_condition'] as const

type SkipReason =
  | 'wait_past'
  | 'no_marketing_consent'
  | 'no_transactional_consent'
  | 'missing_address'
  | 'invalid_address'
  | 'too_late'
  | 'frequency_cap'
type ExitReason = (typeof EXIT_REASONS)[number]

export type SendDecision =
  /** `to` is an e-mail address or an international number. A webhook has none. */
  | { action: 'send'; to?: string }
  /** Decide again then, with the same `dueAt`. */
  | { action: 'defer'; until: Date; reason: 'quiet_hours' }
  | { action: 'skip'; reason: SkipReason }
  | { action: 'exit'; reason: ExitReason }

export interface SendCase {
  journey: Journey
  step: MessageStep
  facts: Facts
  now: Date
  /** When the message would have gone with no pause, outage or quiet hours. */
  dueAt: Date
  /** Messages that count towards the cap, sent or in doubt, in the cap's last `hours`. */
  recentMessages?: number
  /** A wait before this message said `skipNext`. */
  skipNext?: boolean
  erased?: boolean
}

/** Consent, quiet hours and the cap protect guests, not staff or other systems. */
export function goesToGuest(step: MessageStep): boolean {
  return step.type !== 'webhook' && !(step.type === 'email' && step.to)
}

export function covers(rule: { appliesTo?: string } | undefined, step: MessageStep): boolean {
  if (!rule || step.type === 'webhook' || !goesToGuest(step)) return false
  return rule.appliesTo !== 'marketing' || step.purpose === 'marketing'
}

export function countsTowardsCap(property: Property, step: MessageStep): boolean {
  return covers(property.frequencyCap, step)
}

/** Only the property can name a recipient, so that no event can redirect a notice. */
export function staffAddress(to: string, property: Property): string {
  const name = /^\{\{\s*property\.variables\.([\p{L}\d_]+)\s*\}\}$/u.exec(to.trim())?.[1]
  if (name === undefined) return to.trim()
  const variables = property.variables ?? {}
  return Object.hasOwn(variables, name) ? String(variables[name]).trim() : ''
}

const skip = (reason: SkipReason): SendDecision => ({ action: 'skip', reason })

function recipient(step: MessageStep, { guest, property }: Facts): SendDecision {
  if (step.type === 'webhook') return { action: 'send' }
  if (goesToGuest(step)) {
    if (step.purpose === 'marketing') {
      if (guest?.consent?.marketing !== true) return skip('no_marketing_consent')
    } else if (guest?.consent?.transactional === false) return skip('no_transactional_consent')
  }
  if (step.type === 'email') {
    const to = step.to ? staffAddress(step.to, property) : guest?.email
    if (!to) return skip('missing_address')
    return isEmailAddress(to) ? { action: 'send', to } : skip('invalid_address')
  }
  if (!guest?.phone) return skip('missing_address')
  const to = internationalPhone(guest.phone, property.country)
  return to ? { action: 'send', to } : skip('invalid_address')
}

export function decideSend(sending: SendCase): SendDecision {
  const { journey, step, facts, now, dueAt } = sending
  const exit = sending.erased ? 'guest_erased' : exitReason(journey, step.id, facts)
  if (exit) return { action: 'exit', reason: exit }
  if (sending.skipNext) return skip('wait_past')

  const { quietHours, frequencyCap, timeZone } = facts.property
  const allowed = (at: Date): Date =>
    quietHours && covers(quietHours, step) ? afterQuietHours(quietHours, at, timeZone) : at
  const until = allowed(now)
  // The night that the message was due in is not held against it.
  const lateMs = until.getTime() - allowed(dueAt).getTime()
  if (lateMs > durationMs(journey.maxLateness ?? DEFAULT_MAX_LATENESS)) return skip('too_late')
  // Before the guest's own checks, as an address or a consent may still come during the night.
  if (until > now) return { action: 'defer', until, reason: 'quiet_hours' }

  const decision = recipient(step, facts)
  if (decision.action !== 'send' || !frequencyCap || !covers(frequencyCap, step)) return decision
  return (sending.recentMessages ?? 0) >= frequencyCap.messages ? skip('frequency_cap') : decision
}

/**
 * When the step after a message is due. Waits count from a real send, so that a delay does not
 * bunch messages up, and from the plan after a skip, so that stale messages stay stale.
 */
export function dueAfter(decision: SendDecision, dueAt: Date, now: Date): Date {
  return decision.action === 'send' ? now : dueAt
}
