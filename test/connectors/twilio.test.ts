import { inspect } from 'node:util'
import { twilioEffect, verifyTwilioCallback } from 'certeza/connectors'
import { describe, expect, test } from 'vitest'
import { twilioSignature, twilioStandIn } from '../support/twilio.ts'
import { failure, send } from './support.ts'

const SMS = { to: '+34600111222', from: '+34910000000', body: 'Hola & adiós + 1' }
const text = (account, message = SMS) => send(twilioEffect({ name: 'text', account }), message)

describe('A Twilio message', () => {
  test('goes as an SMS, with the key in its callback', async () => {
    const { account, messages } = await twilioStandIn()
    const sent = await text({ ...account, statusCallback: 'https://app.example/twilio?a=1' })
    expect(sent).toEqual({ id: messages[0].sid, status: 'queued' })
    const StatusCallback = 'https://app.example/twilio?a=1&certeza_key=key-1'
    expect(messages).toEqual([
      { sid: sent.id, To: SMS.to, From: SMS.from, Body: SMS.body, StatusCallback },
    ])
  })

  test('goes by WhatsApp as a template, from a number or a messaging service', async () => {
    const { account, messages } = await twilioStandIn()
    const template = {
      channel: 'whatsapp',
      to: SMS.to,
      contentSid: 'HX1',
      contentVariables: { 1: '"Ana"' },
    }
    const service = `MG${'a'.repeat(32)}`
    for (const from of [SMS.from, service]) await text(account, { ...template, from })
    const fields = {
      To: `whatsapp:${SMS.to}`,
      ContentSid: 'HX1',
      ContentVariables: '{"1":"\\"Ana\\""}',
    }
    expect(messages).toMatchObject([
      { ...fields, From: `whatsapp:${SMS.from}` },
      { ...fields, MessagingServiceSid: service },
    ])
  })

  test.for([
    [429, 'NotStarted', 0],
    [{ code: 21610 }, 'Rejected', 0],
    [500, 'Error', 1],
    ['accept and drop', 'TypeError', 1],
  ])('that meets %j throws %s, without the number', async ([fault, name, made]) => {
    const { account, messages } = await twilioStandIn({ fault: () => fault })
    const error = await failure(text(account))
    expect([error.name, messages.length]).toEqual([name, made])
    expect(inspect(error)).not.toContain('600111222')
  })

  test('waits out a wrong token, and is rejected unsent with a wrong number', async () => {
    const { account, messages } = await twilioStandIn()
    expect(await failure(text({ ...account, authToken: 'wrong' }))).toMatchObject({
      name: 'NotStarted',
      code: '20003',
    })
    for (const wrong of [{ to: '600 111 222' }, { body: '' }, { contentSid: 'HX1' }]) {
      expect((await failure(text(account, { ...SMS, ...wrong }))).message).toContain('was not sent')
    }
    expect(messages).toEqual([])
  })
})

describe('A Twilio callback', () => {
  const url = 'https://app.example/twilio?certeza_key=key-1'
  const fields = {
    To: '+34600111222',
    MessageStatus: 'sent',
    MessageSid: 'SM1',
    MessageSidekick: 'ñ',
  }
  const verify = (changes = {}, signedUrl = url) =>
    verifyTwilioCallback({
      ...{ authToken: 'token', url, body: String(new URLSearchParams(fields)) },
      signature: twilioSignature('token', signedUrl, fields),
      ...changes,
    })

  test('gives what confirms the effect, whether or not the port was signed', () => {
    const report = { key: 'key-1', reference: 'SM1', result: { id: 'SM1', status: 'sent' } }
    expect([verify(), verify({}, url.replace('.example', '.example:443'))]).toEqual([
      report,
      report,
    ])
  })

  test.for([
    { authToken: 'other' },
    { authToken: '', signature: twilioSignature('', url, fields) },
    { url: url.replace('key-1', 'key-2') },
    { url: '/twilio' },
    { body: new URLSearchParams({ ...fields, MessageSid: 'SM2' }) },
    { body: `MessageSid=SM2&${new URLSearchParams(fields)}` },
    { signature: null },
  ])('gives nothing with %j', (changes) => expect(verify(changes)).toBeUndefined())
})
