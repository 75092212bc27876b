import { expect, it } from 'vitest'
import { checkIn, email, HOTEL, journey, wait, withClockOnBoth } from './support.ts'

withClockOnBoth('a hotel group', (open) => {
  it('goes from a starter to mail at each of its hotels', async () => {
    const { api, engine, smtp, publish, send, counts } = await open()
    await api.ok('PUT', '/properties/sierra', {
      ...HOTEL,
      name: 'Sierra',
      from: 'hola@sierra.example',
    })
    const { items: starters } = await api.ok('GET', '/properties/mar-azul/starters')
    const welcome = starters.find(
      ({ journey }) => journey.trigger.event === 'guest.checked_in',
    ).journey
    expect(await publish(welcome, 'welcome-mar-azul')).toMatchObject({
      state: 'live',
      version: 1,
      draftDiffers: false,
    })
    expect(
      await api.ok('POST', '/journeys/welcome-mar-azul/clone', { properties: ['sierra'] }),
    ).toEqual({
      items: [{ id: 'welcome-sierra', property: 'sierra' }],
    })
    await api.ok('POST', '/journeys/publish', { journeys: ['welcome-sierra'] })
    const { items: simulated } = await api.ok('POST', '/journeys/welcome-sierra/simulate', {
      guest: checkIn('luis').guest,
      reservation: checkIn('luis').reservation,
    })

    await send(checkIn('ana'), checkIn('luis', { property: 'sierra' }))
    await engine.skip('7d')

    const subjects = simulated.flatMap(({ message }) => message?.subject ?? [])
    expect(subjects).toHaveLength(3)
    expect(smtp.to('luis@guest.example').map(({ subject }) => subject)).toEqual(subjects)
    expect(smtp.to('luis@guest.example')[0].from).toBe('hola@sierra.example')
    expect(smtp.to('ana@guest.example').map(({ from }) => from)).toEqual(Array(3).fill(HOTEL.from))
    expect(await counts(welcome.steps[0].id, 'welcome-sierra')).toMatchObject({
      entered: 1,
      sent: 1,
    })
  })

  it('can read, search, pause, cap and erase', async () => {
    const { api, engine, publish, send, subjects, steps } = await open({
      property: { frequencyCap: { messages: 2, hours: 24 } },
    })
    await publish(
      journey([email('a'), wait('w', '1h'), email('b'), email('c'), wait('x', '9d'), email('d')]),
    )
    await send(checkIn('ana', { guest: { firstName: 'Ana', lastName: 'Núñez' } }), checkIn('luis'))
    await engine.settle()
    await api.ok('POST', '/journeys/welcome/pause')
    await engine.skip('2h')
    expect(await steps()).toEqual(['a sent', 'w passed', 'b waiting paused'])
    await api.ok('POST', '/journeys/welcome/resume')
    await engine.settle()
    expect(subjects()).toEqual(['a', 'b'])

    expect((await api.ok('GET', '/guests?search=NUNEZ+an&property=mar-azul')).items).toMatchObject([
      { id: 'ana' },
    ])
    const first = await api.ok(
      'GET',
      '/reservations?limit=1&status=CheckedIn&arrivalFrom=2027-03-01',
    )
    expect(first.items).toMatchObject([{ id: 'r-ana', guestName: 'Ana Núñez' }])
    const second = await api.ok('GET', `/reservations?cursor=${encodeURIComponent(first.next)}`)
    expect(second.items).toMatchObject([{ id: 'r-luis' }])
    const { timeline } = await api.ok('GET', '/guests/ana')
    expect(timeline.map(({ visit, event }) => visit?.step ?? event.type).join()).toBe(
      'x,c,b,w,a,guest.checked_in',
    )
    expect((await api.ok('GET', '/journeys/welcome/outcomes?outcome=enrolled')).items).toHaveLength(
      2,
    )
    expect(
      (await api.ok('GET', '/journeys/welcome/enrollments?step=c&stepStatus=skipped')).items,
    ).toHaveLength(2)
    expect(
      (await api.ok('GET', '/journeys/welcome/stats?since=2027-01-01T00:00:00Z&version=1'))
        .enrollments.active,
    ).toBe(2)

    await api.ok('DELETE', '/guests/ana')
    await engine.skip('10d')
    expect([subjects('ana'), subjects('luis')]).toEqual([
      ['a', 'b'],
      ['a', 'b', 'd'],
    ])
  })
})
