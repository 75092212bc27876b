import { expect, it } from 'vitest'
import { mailServer } from '../support/smtp.ts'
import { checkIn, email, HOTEL, journey, wait, withClock } from './support.ts'

/** The names of the tables in which `marker` is found. */
async function tablesWith(database, marker) {
  const tables = await database.rows(
    'SELECT tablename::text AS name FROM pg_tables WHERE schemaname = $1 ORDER BY 1',
    [database.schema],
  )
  const found = []
  for (const { name } of tables) {
    const rows = await database.rows(`SELECT FROM certeza.${name} t WHERE t::text ILIKE $1`, [
      `%${marker}%`,
    ])
    if (rows.length > 0) found.push(name)
  }
  return found
}

withClock('managing journeys', (open) => {
  it('refuses a stale editor, and publishes all of a set or none', async () => {
    const { api } = await open()
    await api.ok('PUT', '/journeys/one', { ...journey([email('a')]), revision: 0 })
    const saves = ['b', 'c'].map((id) =>
      api.send('PUT', '/journeys/one', { ...journey([email(id)]), revision: 1 }),
    )
    expect((await Promise.all(saves)).map(({ status }) => status).sort()).toEqual([200, 409])

    const broken = journey([
      email('a', { body: '{{ guest.frstName }}' }),
      { id: 's', type: 'sms', body: 'Hola' },
    ])
    const { errors } = await api.ok('POST', '/journeys/two/check', { journey: broken })
    expect(errors.map(({ code }) => code)).toEqual(['unknown_variable', 'no_channel'])
    await api.ok('PUT', '/journeys/two', broken)
    expect((await api.send('POST', '/journeys/publish', { journeys: ['one', 'two'] })).status).toBe(
      422,
    )
    await api.ok('DELETE', '/journeys/two')
    expect((await api.ok('GET', '/journeys')).items).toMatchObject([{ id: 'one', state: 'draft' }])
    expect((await api.ok('GET', '/journeys/one/versions')).items).toEqual([])
  })

  it('moves only the chosen enrollments to a corrected text, and records it', async () => {
    const { api, engine, publish, send, subjects } = await open()
    const saying = (subject) => journey([wait('w', '1h'), email('a', { subject })])
    await publish(saying('wrong'))
    const [{ enrollment }] = await send(checkIn('ana'), checkIn('eva'))
    await engine.settle()
    await publish(saying('right'))
    expect(
      await api.ok('POST', '/journeys/welcome/enrollments/move', {
        enrollments: [enrollment],
        note: 'Link',
      }),
    ).toEqual({ moved: 1 })
    await engine.skip('2h')
    expect([subjects('ana'), subjects('eva')]).toEqual([['right'], ['wrong']])
    expect((await api.ok('GET', `/enrollments/${enrollment}`)).actions).toMatchObject([
      { action: 'move', from: 1, to: 2, note: 'Link' },
    ])
  })

  it('ends an enrollment whose run is cancelled, and all of an archived journey', async () => {
    const { api, engine, smtp, publish, send, enrollments } = await open()
    await publish(journey([wait('w', '1h'), email('a')]))
    await send(checkIn('ana'), checkIn('eva'))
    await api.ok('POST', '/journeys/welcome/pause')
    await engine.skip('2h')
    await api.ok('POST', `/runs/${(await enrollments())[0].runId}/cancel`)
    await engine.settle()
    await api.ok('POST', '/journeys/welcome/archive')
    expect(await send(checkIn('leo'))).toEqual([])
    await engine.skip('1h')
    expect((await enrollments()).map(({ reason }) => reason)).toEqual(['run_cancelled', 'archived'])
    expect((await engine.runs.list({ status: 'waiting' })).items).toEqual([])
    expect(smtp.mails).toEqual([])
  })

  it("sends by the property's channel, else the default one, and keeps passwords sealed", async () => {
    const { api, engine, database, smtp, publish, send } = await open()
    const login = { user: 'hotel@x', pass: 'p@ss/marker' }
    const [usual, own] = [await mailServer(), await mailServer({ login })]
    const at = ({ port }) => ({ type: 'smtp', host: '127.0.0.1', port })
    await publish(journey([email('a')]))
    const deliver = async () => {
      await send(checkIn())
      await engine.settle()
      return [smtp, usual, own].map(({ mails }) => mails.length)
    }
    await api.ok('PUT', '/channels/own', { ...at(own), user: login.user, password: 'wrong' })
    expect(await api.ok('POST', '/channels/own/test')).toMatchObject({
      ok: false,
      error: expect.stringContaining('refused the login'),
      reason: 'login_refused',
    })
    await api.ok('PUT', '/channels/own', { ...at(own), user: login.user, password: login.pass })
    await api.ok('PUT', '/channels/own', { ...at(own), user: login.user, name: 'Renamed' })
    expect(await api.ok('POST', '/channels/own/test')).toEqual({
      ok: true,
      error: null,
      reason: null,
    })
    expect((await api.send('PUT', '/channels/own', { ...at(own), user: 'another' })).status).toBe(
      422,
    )
    expect(await deliver()).toEqual([1, 0, 0])
    await api.ok('PUT', '/channels/usual', { ...at(usual), default: true })
    expect(await deliver()).toEqual([1, 1, 0])
    await api.ok('PUT', '/properties/mar-azul', { ...HOTEL, channel: 'own' })
    expect(await deliver()).toEqual([1, 1, 1])
    expect((await api.send('DELETE', '/channels/own')).status).toBe(409)
    await api.ok('DELETE', '/channels/usual')
    expect(JSON.stringify(await api.ok('GET', '/channels'))).not.toContain('marker')
    expect(await tablesWith(database, 'marker')).toEqual([])
  })

  it('sends a test as it is previewed, and once for one key', async () => {
    const { api, smtp } = await open()
    const body = {
      journey: journey([email('a', { subject: 'Hola {{ guest.firstName }}' })]),
      step: 'a',
    }
    expect(await api.ok('POST', '/journeys/new/preview', body)).toMatchObject({
      subject: 'Hola Ana',
    })
    const test = () =>
      api.ok(
        'POST',
        '/journeys/new/test',
        { ...body, to: 'me@hotel.example' },
        { 'idempotency-key': 'k' },
      )
    expect([await test(), await test()]).toMatchObject([
      { certainty: 'confirmed' },
      { certainty: 'unknown' },
    ])
    expect(smtp.mails).toMatchObject([{ to: 'me@hotel.example', subject: 'Hola Ana' }])
  })

  it('gives a code for why a test did not leave, and none where it may have', async () => {
    const { api, smtp } = await open()
    const body = { journey: journey([email('a')]), step: 'a', to: 'me@hotel.example' }
    const results = []
    for (const fault of [
      { sender: 550 },
      550,
      { message: 554 },
      'drop before data',
      'accept and drop',
    ]) {
      smtp.fault = () => fault
      const { certainty, reason } = await api.ok('POST', '/journeys/new/test', body)
      results.push([certainty, reason])
    }
    expect(results).toEqual([
      ['not_started', 'sender_refused'],
      ['not_started', 'recipient_refused'],
      ['not_started', 'message_refused'],
      ['not_started', 'server_unreachable'],
      ['unknown', null],
    ])
  })

  it('warns of a like message in another journey that the hotel has published', async () => {
    const { api, publish } = await open()
    await api.ok('PUT', '/properties/sierra', HOTEL)
    const welcome = journey([email('hello')])
    async function overlaps(id, draft) {
      const { warnings } = await api.ok('POST', `/journeys/${id}/check`, { journey: draft })
      return warnings
        .filter(({ code }) => code === 'overlapping_journey')
        .map(({ params }) => params.name)
    }
    const vip = (value) => ({
      trigger: {
        event: 'guest.checked_in',
        filter: [{ field: 'guest.attributes.vip', op: 'eq', value }],
      },
    })
    await api.ok('PUT', '/journeys/welcome', welcome)
    expect(await overlaps('second', welcome)).toEqual([])
    await publish({ ...welcome, ...vip(true) })
    for (const like of [
      welcome,
      { ...welcome, ...vip(true) },
      journey([email('hello', { subject: 'Reworded' })]),
      journey([email('renamed', { subject: 'hello' })]),
    ]) {
      expect(await overlaps('second', like)).toEqual(['Bienvenida'])
    }
    for (const unlike of [
      { ...welcome, ...vip(false) },
      { ...welcome, property: 'sierra' },
      { ...welcome, trigger: { event: 'guest.checked_out' } },
      journey([email('spa')]),
      journey([email('hello', { to: 'desk@marazul.example' })]),
    ]) {
      expect(await overlaps('second', unlike)).toEqual([])
    }
    expect(await overlaps('welcome', welcome)).toEqual([])
    await api.ok('POST', '/journeys/welcome/archive')
    expect(await overlaps('second', welcome)).toEqual([])
  })

  it("leaves out the words around a hotel's variable that is empty", async () => {
    const { api } = await open({ property: { variables: { wifi: '', spa: 'Planta 1' } } })
    const line = (name) =>
      `{% if property.variables.${name} %}${name}: {{ property.variables.${name} }}{% endif %}`
    const body = {
      journey: journey([email('a', { subject: line('wifi') + line('spa') })]),
      step: 'a',
    }
    expect((await api.ok('POST', '/journeys/new/preview', body)).subject).toBe('spa: Planta 1')
  })

  it('keeps guests and texts out of the engine and the log, and erases a guest everywhere', async () => {
    const { api, engine, database, logs, smtp, publish, send, steps } = await open()
    smtp.fault = ({ attempt }) => [550, { message: 554 }, 451, 'accept and drop'][attempt - 1]
    const mail = (id) =>
      email(id, { subject: 'phrase {{ guest.firstName }}', body: 'phrase {{ event.data.note }}' })
    await publish(journey([...['a', 'b', 'c', 'd'].map(mail), wait('w', '1d'), mail('e')]))
    const guest = { firstName: 'Marker', phone: 'marker', attributes: { note: 'marker' } }
    const event = checkIn('marker', { id: 'evt-1', guest, data: { note: 'marker' } })
    await send(event)
    await engine.skip('1h')
    expect(await steps()).toEqual([
      'a failed recipient_refused',
      'b failed message_refused',
      'c in_doubt',
      'd sent',
      'w waiting',
    ])
    expect(await tablesWith(database, 'phrase')).toEqual(['definitions', 'journeys'])
    expect(await tablesWith(database, 'marker')).toEqual([
      'enrollments',
      'guest_events',
      'guests',
      'reservations',
    ])
    expect(await api.ok('GET', '/guests/marker/export')).toMatchObject({
      ...guest,
      reservations: [{ id: 'r-marker' }],
    })

    await api.ok('DELETE', '/guests/marker')
    await send(event)
    await api.ok('POST', '/journeys/welcome/enrollments/rerun')
    await engine.skip('2d')
    expect(smtp.mails).toHaveLength(2)
    expect(await tablesWith(database, 'marker')).toEqual([])
    expect(JSON.stringify(logs)).not.toMatch(/marker|phrase/i)
  })
})
