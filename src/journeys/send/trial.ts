import { z } from 'zod'
import { toError } from '../../core/errors.ts'
import { newId } from '../../core/ids.ts'
import { NeverLeft } from '../../engine/effects/fetch.ts'
import { AddressRefused } from '../../engine/effects/guard.ts'
import { NotStarted, Rejected } from '../../index.ts'
import { Problem } from '../../server/http/problem.ts'
import type { Host } from '../../server/module.ts'
import {
  type Facts,
  findStep,
  internationalPhone,
  isMessage,
  type Journey,
  type MessageStep,
  type Sample,
} from '../model/index.ts'
import { isEmailAddress, NOT_AN_ADDRESS } from '../model/values.ts'
import { SAMPLE_GUEST, sampleReservation } from '../rules/index.ts'
import type { Rendering } from '../templates/index.ts'
import { Fault, faultOf } from './fault.ts'
import { type Letter, seal } from './letter.ts'

const TIMEOUT_MS = 30_000

function refusal(field: string, message: string): Problem {
  return new Problem('invalid', `${field}: ${message}.`, [{ field, message }])
}

/** One message of a journey, for a made-up guest. */
export function sampleLetter(
  journey: Journey,
  property: Facts['property'],
  { step: id, language, ...sample }: Sample & { step: string; language?: string },
  { now, baseUrl }: { now: Date; baseUrl: string },
): Rendering & { step: MessageStep } {
  const step = findStep(journey.steps, id)
  if (!step || !isMessage(step)) throw refusal('step', `The journey has no message "${id}"`)
  const guest = { ...(sample.guest ?? SAMPLE_GUEST), ...(language && { language }) }
  const event = {
    type: journey.trigger.event,
    occurredAt: sample.at ?? now.toISOString(),
    data: sample.data,
  }
  const facts = {
    property,
    guest,
    event,
    reservation: sample.reservation ?? sampleReservation(now),
  }
  return { journey, step, facts, unsubscribeUrl: `${baseUrl}/unsubscribe/sample` }
}

export function trialAddress(
  { step, facts }: Pick<Letter, 'step' | 'facts'>,
  to = '',
): string | undefined {
  if (step.type === 'webhook') return undefined
  if (step.type === 'email') {
    if (isEmailAddress(to)) return to
    throw refusal('to', NOT_AN_ADDRESS)
  }
  const phone = internationalPhone(to, facts.property.country)
  if (phone) return phone
  throw refusal('to', 'Give a phone number such as "+34600111222"')
}

export const Trial = z.object({
  certainty: z.enum(['confirmed', 'not_started', 'unknown']),
  error: z.string().nullable(),
  reason: Fault,
})

/** One attempt, outside the ledger: that would have to keep the address and the text. */
export async function sendTrial(host: Host, letter: Letter): Promise<z.output<typeof Trial>> {
  let isSealed = false
  try {
    const post = seal(host, letter)
    isSealed = true
    const signal = AbortSignal.timeout(TIMEOUT_MS)
    const fetch: typeof globalThis.fetch = (url, init) => host.guard.fetch(url, { ...init, signal })
    await post({ key: newId(), fetch, abortSignal: signal })
    return { certainty: 'confirmed', error: null, reason: null }
  } catch (error) {
    const isRefusal = [NotStarted, Rejected, NeverLeft, AddressRefused].some(
      (kind) => error instanceof kind,
    )
    return {
      certainty: isRefusal || !isSealed ? 'not_started' : 'unknown',
      error: toError(error).message,
      reason: faultOf(error),
    }
  }
}
