import { z } from 'zod'
import { prepare } from '../../connectors/request.ts'
import { SMTP_RETRY, SMTP_TIMEOUT } from '../../connectors/smtp.ts'
import { type Effect, type EffectOptions, effect, NoCapacity, Rejected } from '../../index.ts'
import type { Host } from '../../server/module.ts'
import { findStep, isMessage, type Journey, type MessageStep } from '../model/index.ts'
import { decideSend } from '../rules/index.ts'
import type { Kind } from '../run/plan.ts'
import { skipped } from '../run/report.ts'
import type { Runner } from '../run/runner.ts'
import { factsOf, type Situation, type Visit } from '../run/situation.ts'
import { followAgain } from '../store/doubts.ts'
import { TemplateError } from '../templates/index.ts'
import { type Post, seal } from './letter.ts'
import { nextTryMs } from './turns.ts'

/** Ids alone: the address and the text are read at each attempt, and never stored in the ledger. */
export const MessageRef = z.object({ enrollment: z.uuid(), step: z.string() })

type MessageRef = z.output<typeof MessageRef>
export type MessageEffects = Record<Kind, Effect<MessageRef, { id: string }>>

/** Standard Webhooks sets no time for which a receiver keeps ids. This covers every retry of ours. */
const KEY_LIFETIME = '24h'
const LEAST_HOLD_MS = 60_000

function putOff(why: string, retryAfter: number): NoCapacity {
  return Object.assign(new NoCapacity({ retryAfter }), { message: why })
}

/** The checks of the moment of sending, which a retry hours later must pass too. Gives the address. */
function recipientNow(
  journey: Journey,
  step: MessageStep,
  visit: Visit,
  situation: Situation,
  isOrdered: boolean,
): string | undefined {
  const { now, status, reason, paused } = situation
  if (status === 'stopped' || reason === 'guest_erased') throw skipped(reason ?? status)
  // A person who orders a send knows how late it is.
  const dueAt = isOrdered ? now : visit.dueAt
  const facts = factsOf(situation)
  const decision = decideSend({ journey, step, facts, now: new Date(now), dueAt: new Date(dueAt) })
  if (decision.action === 'skip' || decision.action === 'exit') throw skipped(decision.reason)
  if (paused)
    throw putOff(
      'Its journey is paused',
      Math.max(LEAST_HOLD_MS, Math.round((now - visit.dueAt) / 10)),
    )
  if (decision.action === 'defer') throw putOff('It is quiet hours', +decision.until - now)
  return decision.to
}

export function messageEffects(
  host: Host,
  runner: Runner,
  smtpUrl: string | undefined,
): MessageEffects {
  async function ready(kind: Kind, input: unknown, tenant: string, key: string): Promise<Post> {
    // A person who corrects an effect can give it any input.
    const ref = MessageRef.safeParse(input).data
    const situation = ref && (await runner.situationFor(tenant, ref.enrollment))
    const visit = situation?.visits?.find(({ step }) => step === ref?.step)
    const journey = situation && (await runner.journeyOf(situation))
    const step = journey && visit && findStep(journey.steps, visit.step)
    if (!step || !isMessage(step) || step.type !== (kind === 'keyedWebhook' ? 'webhook' : kind)) {
      throw new Rejected('The input names no such message of an enrollment.')
    }
    if (visit.status === 'sent') throw new Rejected('This message has already been sent.')
    const effect = visit.endedAt ? await host.engine.tenant(tenant).effects.get(key) : undefined
    const to = recipientNow(journey, step, visit, situation, Boolean(effect?.decisions.length))
    // A first attempt has its turn already.
    if (!(await runner.turns.take(situation, step))) {
      throw putOff('Its provider is busy', nextTryMs(situation.now - visit.dueAt))
    }
    if (visit.endedAt) await followAgain(host.database, tenant, situation.id, step.id, key)
    const { id, guest, channels } = situation
    const baseUrl = host.publicUrl ?? situation.baseUrl
    try {
      return seal(host, {
        ...{ journey, step, to, channels, smtpUrl, facts: factsOf(situation) },
        unsubscribeUrl: guest
          ? `${baseUrl}/unsubscribe/${`${id}${guest.token}`.replaceAll('-', '')}`
          : undefined,
        callbackUrl: `${baseUrl}/callbacks/twilio/${encodeURIComponent(tenant)}`,
      })
    } catch (error) {
      if (!(error instanceof TemplateError)) throw error
      // Its own words can quote the text.
      throw new Rejected(
        "The template cannot be used for this guest. Preview the step with the guest's data.",
      )
    }
  }

  const declare = (
    kind: Kind,
    name: string,
    options: Pick<EffectOptions<never, never>, 'timeout' | 'contract'> = {},
  ): MessageEffects[Kind] =>
    effect({
      ...{ name, retry: SMTP_RETRY, ...options },
      async send(input: MessageRef, context) {
        const { enrollment } = Object(input)
        try {
          const post = await prepare(() => ready(kind, input, context.tenant, context.key))
          return await runner.turns.use(enrollment, () => post(context))
        } finally {
          runner.turns.giveBack(enrollment)
        }
      },
    })

  return {
    email: declare('email', 'journeys.email', { timeout: SMTP_TIMEOUT }),
    sms: declare('sms', 'journeys.sms'),
    whatsapp: declare('whatsapp', 'journeys.whatsapp'),
    webhook: declare('webhook', 'journeys.webhook'),
    keyedWebhook: declare('keyedWebhook', 'journeys.keyed-webhook', {
      contract: { keyLifetime: KEY_LIFETIME },
    }),
  }
}
