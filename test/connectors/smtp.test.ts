import { inspect } from 'node:util'
import { NoCapacity, NotStarted, Rejected } from 'certeza'
import { AddressGuard, smtpEffect } from 'certeza/connectors'
import { generate } from 'selfsigned'
import { describe, expect, test } from 'vitest'
import { times } from '../support/engine.ts'
import { mailServer } from '../support/smtp.ts'
import { failure, send } from './support.ts'

const MAIL = {
  from: 'hola@hotel.example',
  to: 'ana@guest.example',
  subject: 'Room 214',
  text: 'Hi',
}
const login = { user: 'hotel@relay.example', pass: 'p@ss/w#rd%' }

const mail = (url, fields = {}, options = {}) =>
  send(smtpEffect({ name: 'mail', url, ...options }), { ...MAIL, ...fields })

function abortable(url, fields = {}) {
  const controller = new AbortController()
  const context = { key: 'key-1', tenant: 'acme', abortSignal: controller.signal }
  const sent = smtpEffect({ name: 'mail', url }).options.send({ ...MAIL, ...fields }, context)
  return { abort: () => controller.abort(), failed: failure(sent) }
}

async function certificate() {
  const { cert, private: key } = await generate([{ name: 'commonName', value: 'test' }], {
    keyType: 'ec',
    algorithm: 'sha256',
    extensions: [{ name: 'subjectAltName', altNames: [{ type: 7, ip: '127.0.0.1' }] }],
  })
  return { cert, key }
}

describe('A mail', () => {
  test('arrives with its text, HTML and headers, under an id made from the key', async () => {
    const server = await mailServer()
    const text = 'Mañana a las 10\n.\n.. y después\n'
    const sent = await mail(server.url, {
      from: { name: 'Mar, Azul & "Sol"', address: 'hola@peñón.example' },
      to: 'Ana Núñez <ana@guest.example>',
      replyTo: 'desk@hotel.example',
      subject: '¡Bienvenida, Ana! 🌊',
      text,
      html: '<p>Mañana</p>',
      headers: { 'List-Unsubscribe': `<https://hotel.example/u/${'a'.repeat(200)}>` },
    })
    expect(sent).toEqual({ id: '<key-1@xn--pen-8mak.example>' })
    expect(server.mails).toMatchObject([
      { to: 'ana@guest.example', subject: '¡Bienvenida, Ana! 🌊', messageId: sent.id },
    ])
    const [{ headers, ...got }] = server.mails
    expect([got.text.trim(), got.html.trim()]).toEqual([text.trim(), '<p>Mañana</p>'])
    expect(headers['list-unsubscribe']).toBe(`<https://hotel.example/u/${'a'.repeat(200)}>`)
    expect(headers['reply-to']).toBe('desk@hotel.example')
  })

  test('gains no header and no recipient from a subject or a name', async () => {
    const server = await mailServer()
    const evil = 'Ana\r\nBcc: eve@evil.example\r\n\r\nPay here'
    await mail(server.url, {
      subject: evil,
      to: { name: `${evil}>, <x@y.example`, address: MAIL.to },
    })
    expect(server.mails).toMatchObject([
      { to: MAIL.to, subject: 'Ana Bcc: eve@evil.example Pay here' },
    ])
    expect(server.mails[0].raw).not.toMatch(/^Bcc/im)
    expect(server.mails[0].text.trim()).toBe('Hi')
  })

  test.for([
    { to: 'ana@guest.example, eve@guest.example' },
    { to: 'Ana <ana@guest.example>, Eve <eve@guest.example>' },
    { to: 'ana@guest.example\r\nRCPT TO:<eve@guest.example>' },
    { to: { address: 'ana@guest.example> NOTIFY=NEVER' } },
    { to: 'ana maria@guest.example' },
    { to: ['ana@guest.example'] },
    { to: undefined },
    { from: 'hotel' },
    { bcc: 'eve@guest.example' },
    { text: { path: 'package.json' } },
    { text: undefined },
    { headers: { 'X-Room': '214\r\nBcc: eve@guest.example' } },
    { headers: { 'X-Room: 1\r\nBcc': 'eve@guest.example' } },
    { headers: { Bcc: 'eve@guest.example' } },
  ])('is rejected unsent, and without quoting an address, given %j', async (fields) => {
    const server = await mailServer()
    const error = await failure(mail(server.url, fields))
    expect(error).toBeInstanceOf(Rejected)
    expect(error.message).not.toContain('guest.example')
    expect(server.connections).toBe(0)
  })
})

describe('What befalls a mail', () => {
  test.for([
    [550, 'Rejected', 'refused the recipient: 550 5.1.1 (no such mailbox)', 0],
    [451, 'NotStarted', 'put off the recipient: 451', 0],
    [421, 'NotStarted', '421', 0],
    [530, 'NotStarted', 'it wants a login', 0],
    [{ sender: 550 }, 'NotStarted', 'refused the sender: 550 5.7.1 hola@hotel.example', 0],
    [{ message: 554 }, 'Rejected', 'refused the message: 554', 0],
    [{ message: 452 }, 'NotStarted', 'put off the message: 452', 0],
    [{ message: 421 }, 'NotStarted', 'put off the message: 421', 0],
    ['drop before data', 'NotStarted', 'was not given the message', 0],
    ['accept and drop', 'Error', 'got the message, but did not answer', 1],
  ])('%j is %s, on a new or a used connection', async ([fault, name, words, copies]) => {
    for (const hidePIPELINING of [false, true]) {
      const server = await mailServer({ hidePIPELINING })
      for (const isUsed of [false, true]) {
        server.fault = undefined
        if (isUsed) await mail(server.url, { to: 'first@guest.example' })
        server.mails.length = 0
        server.fault = () => fault
        const error = await failure(mail(server.url))
        expect([error.name, server.mails.length]).toEqual([name, copies])
        expect(error.message).toContain(words)
        expect(inspect(error)).not.toMatch(/ana@|Room 214/)
      }
    }
  })

  test('an abort before the message is not started, and nothing follows it', async () => {
    const server = await mailServer({ fault: () => 'stall before data' })
    const { abort, failed } = abortable(server.url)
    await expect.poll(server.stalled).toBe(1)
    abort()
    expect(await failed).toBeInstanceOf(NotStarted)
    server.fault = undefined
    server.release()
    await mail(server.url, { to: 'next@guest.example' })
    expect(server.mails).toMatchObject([{ to: 'next@guest.example' }])
  })

  test('an abort after the message is a doubt', async () => {
    const server = await mailServer({ fault: () => 'accept and stall' })
    const { abort, failed } = abortable(server.url)
    await expect.poll(server.stalled).toBe(1)
    abort()
    expect((await failed).name).toBe('Error')
  })
})

describe('Connections', () => {
  test('are reused, and no more than the limit', async () => {
    const server = await mailServer()
    const url = `${server.url}?maxConnections=3`
    await Promise.all(times(40, (index) => mail(url, { to: `g${index}@guest.example` })))
    expect(new Set(server.mails.map(({ to }) => to)).size).toBe(40)
    expect([server.mails.length, server.connections]).toEqual([40, 3])
  })

  test('that have gone stale cost no attempt, no doubt and no second copy', async () => {
    const server = await mailServer()
    await mail(server.url)
    server.dropConnections()
    await mail(server.url)
    for (const stale of ['drop before data', 421]) {
      server.fault = ({ attempt }) => (attempt === 1 ? stale : undefined)
      await mail(server.url, { to: `${stale}@guest.example`.replaceAll(' ', '') })
    }
    expect([server.mails.length, server.connections]).toEqual([4, 4])
  })

  test('that are all busy make a mail give way without spending an attempt', async () => {
    const server = await mailServer({ fault: () => 'accept and stall' })
    const url = `${server.url}?maxConnections=1`
    const first = mail(url)
    await expect.poll(server.stalled).toBe(1)
    const { abort, failed } = abortable(url)
    abort()
    expect(await failed).toBeInstanceOf(NoCapacity)
    server.fault = undefined
    server.release()
    await first
    await mail(url)
    expect([server.mails.length, server.connections]).toEqual([2, 1])
  })

  test('that were opened with no guard are not lent to a guarded mail', async () => {
    const server = await mailServer()
    for (const url of [
      server.url,
      `smtp://localhost:${server.port}`,
      `smtp://127.1:${server.port}`,
    ]) {
      await mail(url)
      const error = await failure(mail(url, {}, { guard: new AddressGuard() }))
      expect(error).toBeInstanceOf(Rejected)
      expect(error.message).toContain('CERTEZA_ALLOW_HOSTS')
    }
    expect([server.mails.length, server.connections]).toEqual([3, 3])
    const guard = new AddressGuard(`127.0.0.1:${server.port}`)
    await mail(`smtp://localhost:${server.port}`, {}, { guard })
    expect(server.mails).toHaveLength(4)
  })

  test.for([false, true])(
    'log in over TLS, and check the certificate (smtps: %s)',
    async (secure) => {
      const pair = await certificate()
      const server = await mailServer({ ...pair, secure, login })
      expect(await failure(mail(server.url))).toMatchObject({
        name: 'NotStarted',
        message: expect.stringMatching(/self.signed/),
      })
      await mail(server.url, {}, { ca: pair.cert })
      await mail(server.url, {}, { ca: pair.cert })
      expect(server.mails).toMatchObject(times(2, () => ({ secure: true, user: login.user })))
    },
  )

  test('carry nothing in the clear when TLS is required', async () => {
    const server = await mailServer({ login })
    expect(await failure(mail(`${server.url}?requireTLS=true`))).toBeInstanceOf(NotStarted)
    expect(server.mails).toEqual([])
  })

  test('with a wrong password leave the mail to be tried again, and the password unsaid', async () => {
    const server = await mailServer({ login })
    const error = await failure(mail(`smtp://hotel:hunter2@127.0.0.1:${server.port}`))
    expect(error).toBeInstanceOf(NotStarted)
    expect(error.message).toContain('refused the login: 535')
    expect(inspect(error)).not.toContain('hunter2')
  })
})

test.for([
  ['https://u:hunter2@mail.example', 'Give smtp://'],
  ['smtp://u:hunter2/x@mail.example', 'percent-encoded'],
  ['smtp://u:25?hunter2@mail.example', 'percent-encoded'],
  ['smtp://u:hunter2%@mail.example', 'percent-encoded'],
  ['smtp://u:hunter2@mail.example?requireTls=true', 'Did you mean "requireTLS"?'],
  ['smtp://u:hunter2@mail.example?maxConnections=0', 'from 1 to 100'],
])('The URL %s is refused when the effect is declared', async ([url, words]) => {
  const declare = () => smtpEffect({ name: 'mail', url })
  expect(declare).toThrow(words)
  expect(declare).not.toThrow('hunter2')
})
