import { prepare } from '../../connectors/request.ts'
import { type SentWebhook, sendWebhook, type WebhookTarget } from '../../connectors/webhook.ts'
import {
  type Effect,
  type EffectContext,
  effect,
  NotStarted,
  Rejected,
  type Workflow,
  workflow,
} from '../../index.ts'
import { type Host, perHost } from '../module.ts'
import { DELIVERY, type ServiceEvent } from './event.ts'

export const TEST_EVENT = 'subscription.test'

export interface Delivery {
  /** Its `uid`. The URL and secret are read at each attempt, so a correction reaches the retries. */
  subscription: string
  webhookId: string
  event: ServiceEvent
}

interface Deliverer {
  workflow: Workflow<Delivery, { delivered: boolean }>
  effects: Effect<Delivery, SentWebhook>[]
}

const GONE = 410
// Subscribers are told to remember an id for longer than this, and the retries take about a day.
const SETTINGS = { contract: { keyLifetime: '3d' }, timeout: '15s' } as const
const RETRY = { attempts: 60, delay: '1s', factor: 3, maxDelay: '30m' } as const

export const delivererOf = perHost((host): Deliverer => {
  const send = (delivery: Delivery, context: EffectContext): Promise<SentWebhook> =>
    post(host, delivery, context)
  const patient = effect({ name: `${DELIVERY}.deliver`, ...SETTINGS, retry: RETRY, send })
  const once = effect({ name: `${DELIVERY}.test`, ...SETTINGS, retry: { attempts: 1 }, send })
  return {
    effects: [patient, once],
    workflow: workflow({ name: DELIVERY }, async (ctx, delivery: Delivery) => {
      const chosen = delivery.event.type === TEST_EVENT ? once : patient
      let certainty = 'unknown'
      try {
        certainty = (await ctx.effect('deliver', chosen, delivery, { optional: true })).certainty
        return { delivered: certainty === 'confirmed' }
      } finally {
        if (certainty === 'unknown') {
          await ctx.cleanup(() => ctx.step('give up', () => giveUp(host, ctx.tenant, ctx.runId)))
        }
      }
    }),
  }
})

async function post(host: Host, delivery: Delivery, context: EffectContext): Promise<SentWebhook> {
  const target = await prepare(() => targetOf(host, context.tenant, delivery.subscription))
  try {
    return await sendWebhook(target, delivery.event, {
      key: delivery.webhookId,
      fetch: context.fetch,
    })
  } catch (error) {
    // A 401 or a 404 is usually a receiver that is being deployed or set up. Only 410 means never.
    const { status, message } = Object(error)
    if (!(error instanceof Rejected) || status === undefined || status === GONE) throw error
    throw Object.assign(new NotStarted(message), { status })
  }
}

async function targetOf(
  { database, secrets, guard }: Host,
  tenant: string,
  uid: string,
): Promise<WebhookTarget> {
  const [row] = await database.read<{ url: string; secret: string; old: string | null }>(
    `SELECT url, secret, CASE WHEN old_secret_until > certeza.now() THEN old_secret END AS old
     FROM certeza.subscriptions WHERE tenant = $1 AND uid = $2`,
    [tenant, uid],
  )
  if (!row) throw new Rejected('The subscription has been deleted.')
  const sealed = row.old === null ? [row.secret] : [row.secret, row.old]
  return { url: row.url, secret: sealed.map((one) => secrets.unseal(one)), guard }
}

/** No operator can find out what a subscriber got. The doubt stays on record, and asks nobody. */
async function giveUp({ engine }: Host, tenant: string, runId: string): Promise<void> {
  const { effects } = engine.tenant(tenant)
  const { items } = await effects.list({ runId })
  for (const { id } of items.filter(({ actions }) => actions.includes('abandon'))) {
    await effects.abandon(id, { by: 'certeza', note: 'The subscriber never acknowledged it.' })
  }
}
