import { expect, it } from 'vitest'
import { lockEffect, noteEvidence } from '../../src/engine/effects/record.ts'
import { saveEffect } from '../../src/engine/effects/save.ts'
import { coreOf } from '../../src/engine/engine.ts'
import { checkIn, email, HOTEL, journey, until, wait, withClock } from './support.ts'

const TWO_MAILS = journey([email('a'), wait('w', '4h'), email('b')])

withClock('faults that other journey builders have had', (open) => {
  it('the mail server accepts and its reply is lost: no second copy, and the guest goes on', async () => {
    const { api, engine, smtp, publish, send, subjects, counts } = await open()
    smtp.fault = ({ attempt }) => attempt === 1 && 'accept and drop'
    await publish(TWO_MAILS)
    await send(checkIn())
    await engine.skip('3d')
    expect(subjects()).toEqual(['a', 'b'])
    expect(await counts('a')).toMatchObject({ inDoubt: 1, sent: 0 })
    expect(await api.ok('POST', '/journeys/welcome/enrollments/rerun')).toEqual({
      rerun: 0,
      next: null,
    })

    const { items } = await api.ok('GET', '/effects?certainty=unknown')
    await api.ok('POST', `/effects/${items[0].id}/confirm`, { reference: 'in the log' })
    expect(await counts('a')).toMatchObject({ inDoubt: 0, sent: 1 })
  })

  it('one recipient of many is rejected: the others are not sent again, in a rerun either', async () => {
    const { api, engine, smtp, publish, send, subjects, enrollments } = await open()
    smtp.fault = ({ to, attempt }) => /^(eva|leo)/.test(to) && attempt === 1 && 550
    await publish(TWO_MAILS)
    await send(checkIn('ana'), checkIn('eva'))
    await engine.skip('5h')
    await send(checkIn('leo'))
    await engine.settle()
    expect((await enrollments()).map(({ status }) => status)).toEqual([
      'active',
      'failed',
      'completed',
    ])
    expect(await api.ok('POST', '/journeys/welcome/enrollments/rerun')).toMatchObject({ rerun: 2 })
    expect(await api.ok('POST', '/journeys/welcome/enrollments/rerun')).toMatchObject({ rerun: 0 })
    await engine.skip('5h')
    expect(['ana', 'eva', 'leo'].map((name) => subjects(name).join())).toEqual([
      'a,b',
      'b,a',
      'a,b',
    ])
    expect(await enrollments('welcome', '?status=completed')).toHaveLength(3)
  })

  it('a failed message is rerun after a cancellation: nothing is sent, and nobody is left waiting', async () => {
    const { api, engine, smtp, publish, send, steps } = await open()
    smtp.fault = ({ attempt }) => attempt === 1 && 550
    await publish(TWO_MAILS)
    await send(checkIn())
    await engine.settle()
    await send(checkIn('ana', { type: 'reservation.cancelled' }))
    await api.ok('POST', '/journeys/welcome/enrollments/rerun')
    await engine.skip('1d')
    expect(smtp.mails).toEqual([])
    expect(await steps()).toEqual([
      'a skipped reservation_cancelled',
      'w skipped reservation_cancelled',
    ])
  })

  it('a guest re-enters while the first enrollment is under way: two independent ones', async () => {
    const { api, engine, publish, send, subjects } = await open()
    await publish(TWO_MAILS)
    const [first] = await send(checkIn())
    await engine.skip('1h')
    await send(checkIn('ana', { reservation: { id: 'r-2' } }))
    await api.ok('POST', `/enrollments/${first.enrollment}/stop`)
    await engine.skip('210m')
    expect(subjects()).toEqual(['a', 'a'])
    await engine.skip('1h')
    expect(subjects()).toEqual(['a', 'a', 'b'])
  })

  it("a wait's target is already past: the stated rule, recorded", async () => {
    const { engine, publish, send, subjects, steps } = await open()
    await publish(
      journey([
        until('w', 'arrival', -3, '10:00'),
        email('a'),
        until('x', 'arrival', -1, '10:00', { ifPast: 'skip' }),
        email('b'),
        email('c'),
      ]),
    )
    await send(checkIn())
    await engine.settle()
    expect(subjects()).toEqual(['a', 'c'])
    expect(await steps()).toEqual([
      'w passed past',
      'a sent',
      'x passed past',
      'b skipped wait_past',
      'c sent',
    ])
  })

  it.each([
    ['Europe/Madrid', '2027-03-27T22:30Z', '2027-03-28T06:00Z'],
    ['Europe/Madrid', '2027-10-30T22:30Z', '2027-10-31T07:00Z'],
    ['Atlantic/Canary', '2027-03-27T22:30Z', '2027-03-28T07:00Z'],
    ['Atlantic/Canary', '2027-10-30T22:30Z', '2027-10-31T08:00Z'],
  ])(
    'quiet hours push a send across a clock change in %s from %s: the right local hour',
    async (timeZone, now, eight) => {
      const { engine, publish, send, subjects } = await open({
        now,
        property: { timeZone, quietHours: { from: '22:00', to: '08:00' } },
      })
      await publish(journey([email('a')]))
      await send(checkIn())
      await engine.skip(new Date(Date.parse(eight) - 300_000))
      expect(subjects()).toEqual([])
      await engine.skip('6m')
      expect(subjects()).toEqual(['a'])
    },
  )

  it('a journey resumes after months: no burst of stale mail', async () => {
    const { api, engine, publish, send, subjects, counts } = await open()
    await publish(journey([wait('v', '1h'), ...TWO_MAILS.steps, wait('x', '100d'), email('c')]))
    await send(checkIn())
    await api.ok('POST', '/journeys/welcome/pause')
    expect(await send(checkIn('eva'))).toMatchObject([{ outcome: 'paused' }])
    await engine.skip('90d')
    await api.ok('POST', '/journeys/welcome/resume')
    await engine.skip('1d')
    expect(subjects()).toEqual([])
    expect(await counts('b')).toMatchObject({ reasons: { too_late: 1 } })
    await engine.skip('10d')
    expect([subjects(), subjects('eva')]).toEqual([['c'], []])
  })

  it('a step is deleted from a live journey: nobody is enrolled or mailed again', async () => {
    const { api, engine, publish, send, subjects, enrollments } = await open()
    await publish(TWO_MAILS)
    await send(checkIn())
    await engine.settle()
    await publish(journey([email('b')]))
    expect((await api.send('POST', '/journeys/welcome/enrollments/move')).status).toBe(409)
    await engine.skip('1d')
    expect(subjects()).toEqual(['a', 'b'])
    expect(await enrollments()).toMatchObject([{ version: 1, status: 'completed' }])
  })

  it('a clone is edited: the original is untouched, and the clone inherits no enrollments', async () => {
    const { api, engine, publish, send, subjects, enrollments } = await open()
    await api.ok('PUT', '/properties/sierra', HOTEL)
    const original = await publish(TWO_MAILS)
    await send(checkIn())
    for (const _ of ['click', 'click'])
      await api.ok('POST', '/journeys/welcome/clone', { properties: ['sierra'] })
    const steps = TWO_MAILS.steps.with(2, email('b', { subject: 'spa' }))
    await publish(journey(steps, { property: 'sierra' }), 'welcome-sierra')
    await engine.skip('1d')
    expect(subjects()).toEqual(['a', 'b'])
    expect(await api.ok('GET', '/journeys/welcome')).toEqual(original)
    expect(await enrollments('welcome-sierra')).toEqual([])

    const { items } = await api.ok('GET', '/journeys/welcome/clones')
    expect(items.map(({ diff }) => diff.steps.map(({ stepId }) => stepId))).toEqual([[], ['b']])
    expect(
      await api.ok('POST', '/journeys/welcome-sierra/copy-step', {
        step: 'b',
        journeys: ['welcome'],
      }),
    ).toMatchObject({
      items: [{ draftDiffers: true, draft: { steps }, published: TWO_MAILS }],
    })
  })

  it('a guest opts out or cancels during a wait: checked when sending', async () => {
    const { engine, smtp, publish, send, subjects, counts } = await open()
    const offer = (id) => email(id, { purpose: 'marketing' })
    await publish(journey([offer('a'), wait('w', '4h'), offer('b'), email('c')]))
    await send(checkIn('ana', { guest: { language: 'de' } }), checkIn('eva'), checkIn('leo'))
    await engine.settle()
    const linkOf = (name) =>
      /<(.+)>/.exec(smtp.to(`${name}@guest.example`)[0].headers['list-unsubscribe'])[1]
    expect(await (await fetch(linkOf('leo'))).text()).toContain('Darme de baja')
    const oneClick = {
      method: 'POST',
      body: new URLSearchParams({ 'List-Unsubscribe': 'One-Click' }),
    }
    expect((await fetch(linkOf('leo').slice(0, -32) + '0'.repeat(32), oneClick)).status).toBe(404)
    expect(await (await fetch(linkOf('ana'), oneClick)).text()).toContain('Sie sind abgemeldet')
    // The hotel system knows nothing of it, and sends her consent again.
    await send(
      checkIn('ana', { type: 'reservation.updated' }),
      checkIn('eva', { type: 'reservation.cancelled' }),
    )
    await engine.skip('1d')
    expect(['ana', 'eva', 'leo'].map((name) => subjects(name).join())).toEqual([
      'a,c',
      'a',
      'a,b,c',
    ])
    expect((await counts('b')).reasons).toEqual({
      no_marketing_consent: 1,
      reservation_cancelled: 1,
    })
  })

  it("O'Brien & Sons is literal in a subject and escaped in HTML", async () => {
    const { engine, smtp, publish, send } = await open()
    await publish(
      journey([email('a', { subject: '{{ guest.lastName }}', body: '{{ guest.lastName }}' })]),
    )
    await send(checkIn('ana', { guest: { lastName: "O'Brien & Sons" } }))
    await engine.settle()
    expect(smtp.mails).toMatchObject([
      { subject: "O'Brien & Sons", html: expect.stringContaining('O&#39;Brien &amp; Sons') },
    ])
  })
})

withClock('a mail in doubt, whose frozen sender says at last that it never left', (open) => {
  it.each([
    ['1h', 'a sent', ['a']],
    ['2d', 'a skipped too_late', []],
  ])('after %s ends as "%s"', async (delay, step, mails) => {
    const { engine, smtp, publish, send, steps, subjects } = await open()
    smtp.fault = ({ attempt }) => attempt === 1 && 'accept and drop'
    await publish(journey([email('a')]))
    await send(checkIn())
    await engine.skip(delay)
    expect(await steps()).toEqual(['a in_doubt'])

    const [{ id }] = (await engine.effects.list({ certainty: 'unknown' })).items
    const { database, registry } = coreOf(engine)
    await database.transaction(async (sql) => {
      const record = await lockEffect(sql, registry.effects, id)
      noteEvidence(record, { event: { type: 'answer', attempt: 1, outcome: 'not_started' } })
      await saveEffect(sql, record)
    })
    await engine.skip('10m')
    // The first copy is only how the doubt was brought about.
    expect([await steps(), subjects().slice(1)]).toEqual([[step], mails])
  })
})
