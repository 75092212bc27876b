import { inspect } from 'node:util'
import { webhookEffect } from 'certeza/connectors'
import { Webhook } from 'standardwebhooks'
import { expect, test } from 'vitest'
import { newWebhookSecret } from '../../src/connectors/webhook.ts'
import { failure, receiver, send } from './support.ts'

const secret = newWebhookSecret()

test("A webhook passes the standard's own library under each of its secrets, and no other", async () => {
  const { url, calls } = await receiver((response) => response.writeHead(202).end())
  const secrets = [secret, newWebhookSecret()]
  const headers = { 'x-hotel': 'mar-azul', 'Webhook-Id': 'forged' }
  const hook = webhookEffect({ name: 'hook', url, secret: () => secrets, headers })
  expect(await send(hook, { guest: 'Núñez 🌊' })).toEqual({ id: 'key-1', status: 202 })
  const [call] = calls
  expect(call.headers).toMatchObject({ 'webhook-id': 'key-1', 'x-hotel': 'mar-azul' })
  const verify = (key) => new Webhook(key).verify(call.body, call.headers)
  expect(secrets.map(verify)).toEqual([{ guest: 'Núñez 🌊' }, { guest: 'Núñez 🌊' }])
  expect(() => verify(newWebhookSecret())).toThrow('No matching signature')
})

test('A webhook is confirmed by its status, without waiting for a body', async () => {
  const { url } = await receiver((response) => response.writeHead(200).write('{'))
  expect(await send(webhookEffect({ name: 'hook', url, secret }))).toMatchObject({ status: 200 })
})

test.for([
  [429, 'NotStarted'],
  [410, 'Rejected'],
  [302, 'Error'],
  [503, 'Error'],
])('A webhook answered %i throws %s, quoting neither path nor answer', async ([status, name]) => {
  const { url } = await receiver((response, { body }) => response.writeHead(status).end(body))
  const hook = webhookEffect({ name: 'hook', url: `${url}/private-path`, secret })
  const error = await failure(send(hook, 'private guest'))
  expect(error).toMatchObject({ name, status })
  expect(inspect(error)).not.toContain('private')
})

test.for(['', 'whsec_c2hvcnQ=', 'not base64, however long it may be', [], undefined])(
  'The webhook secret %j is refused when the effect is declared',
  (given) => {
    const declare = () => webhookEffect({ name: 'hook', url: 'https://crm.example', secret: given })
    expect(declare).toThrow('is not a signing secret')
  },
)

test.for([new Map([['room', 12]]), new Set(['spa']), Number.NaN, 12n])(
  'A webhook whose payload JSON would lose is not sent (%#)',
  async (extras) => {
    const { url, calls } = await receiver((response) => response.end())
    const error = await failure(send(webhookEffect({ name: 'hook', url, secret }), { extras }))
    expect(error).toMatchObject({ name: 'NotStarted', message: expect.stringMatching(/"extras"/) })
    expect(calls).toEqual([])
  },
)

test('A webhook header with no value is refused when the effect is declared', () => {
  const headers = { authorization: undefined }
  const declare = () => webhookEffect({ name: 'hook', url: 'https://crm.example', secret, headers })
  expect(declare).toThrow('"authorization" has no value')
})
