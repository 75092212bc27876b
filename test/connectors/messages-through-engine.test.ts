import { workflow } from 'certeza'
import {
  AddressGuard,
  smtpEffect,
  twilioEffect,
  verifyTwilioCallback,
  webhookEffect,
} from 'certeza/connectors'
import { expect, test } from 'vitest'
import { newWebhookSecret } from '../../src/connectors/webhook.ts'
import { onBothDatabases, run } from '../support/engine.ts'
import { mailServer } from '../support/smtp.ts'
import { twilioStandIn } from '../support/twilio.ts'
import { receiver, untilEffect } from './support.ts'

const retry = { attempts: 3, delay: 10 }

onBothDatabases('Messages', (stage) => {
  async function sending(effect, options = { optional: true }) {
    const flow = workflow({ name: 'flow' }, (ctx, input) =>
      ctx.effect('it', effect, input, options),
    )
    const engine = await stage().working({ workflows: [flow], effects: [effect] })
    return { engine, perform: (input) => run(engine, flow, input) }
  }

  test('by mail are sent again only when the server is known not to have them', async () => {
    const faults = [451, 'drop before data', { message: 451 }, 550, 'accept and drop']
    const server = await mailServer({
      fault: ({ to, attempt }) => (attempt === 1 ? faults[Number.parseInt(to, 10)] : undefined),
    })
    const mail = (at) => ({
      from: 'a@hotel.example',
      to: `${at}@guest.example`,
      subject: '',
      text: 'Hi',
    })
    const { perform } = await sending(smtpEffect({ name: 'mail', url: server.url, mail, retry }))
    const outcomes = await Promise.all(faults.map((_, at) => perform(at)))
    expect(outcomes.map(({ certainty }, at) => [certainty, server.to(mail(at).to).length])).toEqual(
      [
        ['confirmed', 1],
        ['confirmed', 1],
        ['confirmed', 1],
        ['not_started', 0],
        ['unknown', 1],
      ],
    )
  })

  test.for([
    [undefined, 'unknown', 1],
    ['1h', 'confirmed', 2],
  ])(
    'by webhook, with a keyLifetime of %s and a lost reply, end %s',
    async ([keyLifetime, certainty, sends]) => {
      const { url, calls } = await receiver((response) =>
        calls.length === 1 ? response.destroy() : response.end(),
      )
      const { perform } = await sending(
        webhookEffect({ name: 'hook', url, secret: newWebhookSecret(), keyLifetime, retry }),
      )
      expect(await perform({})).toMatchObject({ certainty })
      expect([
        calls.length,
        new Set(calls.map(({ headers }) => headers['webhook-id'])).size,
      ]).toEqual([sends, 1])
    },
  )

  test('to a refused address are rejected at the first attempt', async () => {
    const { url, calls } = await receiver((response) => response.end())
    const guard = new AddressGuard()
    const { engine, perform } = await sending(
      webhookEffect({ name: 'hook', url, secret: newWebhookSecret(), guard, retry }),
    )
    expect(await perform({})).toMatchObject({ certainty: 'not_started' })
    expect((await engine.effects.list()).items).toMatchObject([
      { attempts: [{ outcome: 'rejected' }] },
    ])
    expect(calls).toEqual([])
  })

  test('by Twilio whose reply is lost are confirmed by the callback, and not sent again', async () => {
    const twilio = await twilioStandIn({ fault: () => 'accept and drop' })
    const app = await receiver(async (response, { url, headers, body }) => {
      const { authToken } = twilio.account
      const report = verifyTwilioCallback({
        authToken,
        url: app.url + url,
        signature: headers['x-twilio-signature'],
        body,
      })
      await engine.effects.report({ name: 'text', ...report })
      response.end()
    })
    const account = { ...twilio.account, statusCallback: `${app.url}/twilio` }
    const { engine, perform } = await sending(twilioEffect({ name: 'text', account, retry }), {})
    const result = perform({ to: '+34600111222', from: 'MarAzul', body: 'Hola' })
    await untilEffect(engine, 'needs_person')
    await twilio.callBack(twilio.messages[0])
    expect([await result]).toEqual(
      twilio.messages.map(({ sid }) => ({ id: sid, status: 'delivered' })),
    )
  })
})
