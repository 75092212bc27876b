import { text } from 'node:stream/consumers'
import { verifyTwilioCallback } from '../../connectors/twilio-callback.ts'
import { Problem } from '../../server/http/problem.ts'
import { type Route, rootRoute } from '../../server/route.ts'
import { credentialOf } from '../send/accounts.ts'
import { MessageRef } from '../send/effects.ts'
import { readChannels } from '../store/channels.ts'
import { noSuch } from '../store/problems.ts'

const FINAL = ['delivered', 'undelivered', 'failed', 'read']

export const callbackRoutes: Route[] = [
  rootRoute({
    id: 'receiveTwilioCallback',
    method: 'post',
    path: '/callbacks/twilio/{account}/{channel}',
    summary: "Take Twilio's signed word on a message, which confirms its effect",
    description: '`account` is the tenant.',
    upload: { types: ['application/x-www-form-urlencoded'], limit: 1024 * 1024 },
    async handle({ host, params: { account: tenant, channel: id }, raw, baseUrl, upload }) {
      const body = await text(upload)
      const channel = (await readChannels(host.database, tenant)).find(
        (channel) => channel.id === id,
      )
      const report =
        channel?.type === 'twilio' &&
        verifyTwilioCallback({
          authToken: credentialOf(host, channel),
          url: `${baseUrl}/callbacks/twilio/${encodeURIComponent(tenant)}/${id}${new URL(raw.url).search}`,
          signature: raw.headers.get('x-twilio-signature'),
          body,
        })
      if (!report)
        throw new Problem('forbidden', "The request does not bear this channel's Twilio signature.")
      const { effects } = host.engine.tenant(tenant)
      const { name, input } = await effects.get(report.key)
      if (name !== 'journeys.sms' && name !== 'journeys.whatsapp')
        throw noSuch('message', report.key)
      await effects.report({ name, ...report })
      const { enrollment, step } = MessageRef.parse(input)
      // Callbacks come in any order.
      await host.database.rows(
        `UPDATE certeza.visits SET delivery = left($3, 30) WHERE enrollment = $1 AND step = $2
           AND (SELECT tenant FROM certeza.enrollments WHERE id = $1) = $5
           AND (delivery IS NULL OR $3 = 'read' OR delivery <> ALL ($4::text[]))`,
        [enrollment, step, report.result.status, FINAL, tenant],
      )
    },
  }),
]
