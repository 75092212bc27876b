import { expect, it } from 'vitest'
import { twilioStandIn } from '../support/twilio.ts'
import { checkIn, email, HOTEL, journey, until, wait, withClockOnBoth } from './support.ts'

const WELCOME = journey(
  [
    email('info', { subject: 'Hola, {{ guest.firstName }}' }),
    wait('settle', '4h'),
    email('services', {
      body: '[Entra]({{ reservation.attributes.checkinUrl | link: "pms.example" }})',
      purpose: 'marketing',
      translations: { en: { subject: 'Services', body: 'Hello' } },
    }),
    until('last-day', 'departure', -1, '10:00'),
    email('survey'),
  ],
  {
    trigger: {
      event: 'guest.checked_in',
      filter: [{ field: 'reservation.status', op: 'eq', value: 'checked_in' }],
      dedupe: { mode: 'window', hours: 336 },
    },
  },
)

// The embedded database has one connection, so a handler that steps outside its transaction hangs.
withClockOnBoth('the routes', (open) => {
  it('give back what was saved, and act under an Idempotency-Key that keeps no guest readable', async () => {
    const { api, engine, database, smtp, send, subjects } = await open()
    const post = (path, body) =>
      api.ok('POST', path, body, { 'idempotency-key': crypto.randomUUID() })
    const property = await api.ok('GET', '/properties/mar-azul')
    expect(await api.ok('PUT', '/properties/mar-azul', property)).toEqual(property)
    await api.ok('PUT', '/journeys/w', WELCOME)
    const { draft, revision } = await api.ok('GET', '/journeys/w')
    expect(draft).toEqual(WELCOME)
    await api.ok('PUT', '/journeys/w', { ...draft, revision })
    await post('/journeys/w/publish')
    await api.ok('PUT', '/properties/sierra', HOTEL)
    await post('/journeys/w/clone', { properties: ['sierra'] })
    await post('/journeys/w/copy-step', { step: 'info', journeys: ['w-sierra'] })
    await api.ok('DELETE', '/journeys/w-sierra')
    await api.ok('DELETE', '/properties/sierra')

    smtp.fault = ({ to, attempt }) => to?.startsWith('eva') && attempt === 1 && 'accept and drop'
    const guest = { firstName: 'Marker' }
    const attributes = { checkinUrl: 'https://pms.example/in/42' }
    await post('/events', checkIn('ana', { guest, reservation: { attributes } }))
    const [{ enrollment }] = await send(checkIn('eva', { guest }))
    await engine.settle()
    for (const [action, body] of Object.entries({
      ...{ check: {}, simulate: { guest }, preview: { guest, step: 'info' }, pause: {} },
      ...{ resume: {}, 'enrollments/move': {}, 'enrollments/rerun': {} },
    })) {
      await post(`/journeys/w/${action}`, body)
    }
    expect(await post(`/enrollments/${enrollment}/stop`)).toMatchObject({
      guestName: 'Marker',
      steps: [{ status: 'in_doubt' }, { status: 'skipped' }],
    })
    await api.ok('PUT', '/guests/eva/consent', { marketing: false })
    await engine.skip('3d')
    await post('/journeys/w/archive')

    expect([subjects('ana'), subjects('eva')]).toEqual([
      ['Hola, Marker', 'services', 'survey'],
      ['Hola, Marker'],
    ])
    expect(smtp.to('ana@guest.example')[1].html).toContain(`href="${attributes.checkinUrl}"`)
    expect(
      await database.rows(`SELECT FROM certeza.idempotency_keys WHERE response LIKE '%Marker%'`),
    ).toEqual([])
  })

  it('test a Twilio account and a webhook secret, sending nothing', async () => {
    const { api } = await open()
    const twilio = await twilioStandIn()
    const tested = async (id, settings) => {
      await api.ok('PUT', `/channels/${id}`, settings)
      return api.ok('POST', `/channels/${id}/test`)
    }
    const account = { type: 'twilio', from: '+34910000000', ...twilio.account }
    expect([
      await tested('phone', { ...account, authToken: 'wrong' }),
      await tested('phone', account),
      await tested('hooks', { type: 'webhook' }),
    ]).toEqual([
      {
        ok: false,
        error: 'Twilio answered 401. Check the account SID and the auth token.',
        reason: null,
      },
      { ok: true, error: null, reason: null },
      { ok: true, error: null, reason: null },
    ])
    await api.ok('DELETE', '/channels/phone')
    expect(twilio.messages).toEqual([])
  })

  it('rerun an enrollment whose run failed from where it stood, repeating nothing', async () => {
    const { api, engine, database, publish, send, subjects, enrollments } = await open()
    await publish(journey([email('a'), wait('w', '1h'), email('b')]))
    await database.rows(
      `ALTER TABLE certeza.visits ADD CONSTRAINT fault CHECK (status <> 'sent') NOT VALID`,
    )
    await send(checkIn())
    await engine.skip('2d')
    expect(await enrollments()).toMatchObject([{ status: 'failed', reason: 'run_failed' }])

    await database.rows('ALTER TABLE certeza.visits DROP CONSTRAINT fault')
    expect(await api.ok('POST', '/journeys/welcome/enrollments/rerun')).toMatchObject({ rerun: 1 })
    await engine.skip('2h')
    expect(subjects()).toEqual(['a', 'b'])
    expect(await enrollments()).toMatchObject([{ status: 'completed' }])
  })
})
