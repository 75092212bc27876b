import { expect, it } from 'vitest'
import { checkIn, email, journey, until, wait, withClock } from './support.ts'

const booking = (type, more) => checkIn('ana', { type: `reservation.${type}`, ...more })
const onBooking = (steps) => journey(steps, { trigger: { event: 'reservation.created' } })

withClock('what a hotel system sends', (open) => {
  it('confirms a tentative booking once, when it is confirmed, in whichever order that is heard', async () => {
    const { api, engine, smtp, publish, send } = await open()
    const { items } = await api.ok('GET', '/properties/mar-azul/starters')
    await publish(items.find(({ id }) => id === 'booking-confirmation').journey)
    await publish(onBooking([email('any')]), 'any')
    const said = (name, type, status, day) =>
      checkIn(name, {
        ...{ type: `reservation.${type}`, reservation: { status } },
        occurredAt: `2027-02-0${day}T10:00:00Z`,
      })
    for (const event of [
      ...['tentative', 'confirmed', 'tentative', 'confirmed'].map((status, at) =>
        said('ana', at ? 'updated' : 'created', status, at + 1),
      ),
      ...[said('eva', 'updated', 'confirmed', 2), said('eva', 'created', 'tentative', 1)],
      // Booked before we heard of it, and a check-in that was undone.
      ...[said('leo', 'updated', 'checked_in', 1), said('leo', 'updated', 'confirmed', 2)],
      said('ivo', 'updated', 'confirmed', 1),
    ]) {
      await send(event)
    }
    await engine.settle()
    expect(
      smtp.mails.map(({ to, subject }) => to.slice(0, 4) + subject.slice(0, 3)).sort(),
    ).toEqual(['ana@Tu ', 'ana@any', 'eva@Tu ', 'eva@any'])
  })

  it('loses nothing over a bad address or language, and makes no two guests one', async () => {
    const { api, engine, smtp, publish, send, counts } = await open()
    await publish(journey([email('a')]))
    const unnamed = (name) =>
      checkIn(name, { guest: { id: null, email: 'n/a', phone: '000000000' } })
    await send(
      checkIn('ana', { guest: { language: 'Spanish please' } }),
      checkIn('eva', { guest: { email: 'eva@guest.example\r\nBcc: eve@guest.example' } }),
      checkIn('leo', { guest: { email: 'leo@guest.example, eve@guest.example' } }),
      ...[unnamed('ivo'), unnamed('ada')],
    )
    await engine.settle()
    expect(smtp.mails.map(({ to }) => to)).toEqual(['ana@guest.example'])
    expect((await counts('a')).reasons).toEqual({ invalid_address: 4 })
    expect((await api.ok('GET', '/guests')).items).toHaveLength(5)
  })

  it("takes a reservation's messages to its new guest, and leaves a companion's alone", async () => {
    const { engine, smtp, publish, send, subjects } = await open()
    await publish(onBooking([email('a', { purpose: 'marketing' }), wait('w', '1d'), email('b')]))
    const as = (name, type, id = 'r-1') =>
      checkIn(name, { type, guest: { id: null }, reservation: { id } })
    await send(as('typo', 'reservation.created'), as('eva', 'reservation.created', 'r-2'), {
      ...as('leo', 'reservation.created', 'r-3'),
      guest: undefined,
    })
    await engine.settle()
    await send(
      as('ana', 'reservation.updated'),
      as('companion', 'guest.checked_in', 'r-2'),
      as('leo', 'reservation.updated', 'r-3'),
    )
    await engine.skip('2d')
    expect(['typo', 'ana', 'eva', 'companion', 'leo'].map((name) => subjects(name).join())).toEqual(
      ['a', 'b', 'a,b', '', 'b'],
    )
    const link = smtp.to('typo@guest.example')[0].headers['list-unsubscribe'].slice(1, -1)
    await fetch(link, { method: 'POST' })
    await send(as('typo', 'reservation.created', 'r-4'), as('ana', 'reservation.created', 'r-5'))
    await engine.settle()
    expect([subjects('typo'), subjects('ana')]).toEqual([['a'], ['b', 'a']])
  })

  it('cancels with no time given, though the booking came from a clock that runs ahead', async () => {
    const { engine, publish, send, steps } = await open()
    await publish(onBooking([wait('w', '1d'), email('a')]))
    const occurredAt = '2027-03-01T16:00:00Z'
    await send(booking('created', { occurredAt, reservation: { status: 'confirmed' } }))
    await send(booking('cancelled'))
    await engine.skip('2d')
    expect(await steps()).toEqual(['w passed', 'a skipped reservation_cancelled'])
  })

  it('waits out a departure in the year 9999 until the real one comes', async () => {
    const { engine, publish, send, subjects } = await open()
    await publish(onBooking([until('w', 'departure', 0, '10:00'), email('a')]))
    await send(booking('created', { reservation: { departure: '9999-12-31' } }))
    await engine.settle()
    await send(booking('updated'))
    await engine.skip('4d')
    expect(subjects()).toEqual(['a'])
  })
})
