import { expect, it } from 'vitest'
import { onPostgres, times } from '../support/engine.ts'
import { checkIn, email, HOTEL, hotelOn, journey, withClock } from './support.ts'

const RULES = {
  window: { mode: 'window', hours: 336 },
  journey: { mode: 'window', hours: 336, scope: 'journey' },
  reservation: { mode: 'entity', entity: 'reservation', hours: 336 },
  guest: { mode: 'entity', entity: 'guest', hours: 336 },
}
const ruled = (dedupe, more = {}) =>
  journey([email('hi')], { trigger: { event: 'guest.checked_in', dedupe }, ...more })
const stay = (name, id) => checkIn(name, { reservation: { id } })

onPostgres('events that race into two servers', (stage) => {
  async function twoServers() {
    const { open } = stage()
    const one = await hotelOn(await open())
    const two = await hotelOn(await open(), { smtp: one.smtp })
    await Promise.all([one.engine.work(), two.engine.work()])
    // A keyed request has a transaction of its own, and the others share one.
    const race = async (bodies) => {
      const answers = bodies.map((body, at) =>
        [one, two][at % 2].api.ok(
          'POST',
          '/events',
          body,
          at % 5 ? {} : { 'idempotency-key': crypto.randomUUID() },
        ),
      )
      return (await Promise.all(answers)).flatMap(({ items }) =>
        items.flatMap(({ outcomes }) => outcomes),
      )
    }
    return { ...one, race }
  }

  it('hold every cell of the duplicate table, and both of its failures', async () => {
    const { api, publish, race, smtp, untilAllEnded } = await twoServers()
    const cases = {
      'one-fact': [() => stay('ana', 'r-1'), { window: 1, journey: 1, reservation: 1, guest: 1 }],
      // A window swallows a second real booking. Counting by reservation welcomes a renumbered stay twice.
      'two-reservations': [
        (at) => stay('eva', `r-${at % 4 < 2}`),
        { window: 1, journey: 1, reservation: 2, guest: 1 },
      ],
      'two-guests': [
        (at) => stay(`g${at % 4 < 2}`, `r-${at % 4 < 2}`),
        { window: 2, journey: 1, reservation: 2, guest: 2 },
      ],
    }
    for (const [property, [eventAt, expected]] of Object.entries(cases)) {
      await api.ok('PUT', `/properties/${property}`, HOTEL)
      for (const [rule, dedupe] of Object.entries(RULES)) {
        await publish(
          ruled(dedupe, { property, steps: [email(`${property}-${rule}`)] }),
          `${property}-${rule}`,
        )
      }
      const outcomes = await race(times(50, (at) => ({ ...eventAt(at), property })))
      for (const [rule, count] of Object.entries(expected)) {
        const id = `${property}-${rule}`
        await untilAllEnded(id)
        expect(
          smtp.mails.filter(({ subject }) => subject === id),
          id,
        ).toHaveLength(count)
        const own = outcomes.filter(({ journey }) => journey === id)
        expect(new Set(own.map(({ enrollment }) => enrollment)).size).toBe(count)
        expect((await api.ok('GET', `/journeys/${id}/stats`)).outcomes).toMatchObject({
          enrolled: count,
          duplicate: 50 - count,
        })
      }
    }
  })

  it('two equal events in the same instant make one enrollment', async () => {
    const { publish, race, subjects, untilAllEnded } = await twoServers()
    await publish(ruled(undefined))
    const outcomes = await race(times(50, () => checkIn('ana', { id: 'evt-1' })))
    await untilAllEnded()
    expect(subjects()).toEqual(['hi'])
    expect(outcomes.filter(({ reason }) => reason === 'repeated_event')).toHaveLength(49)
  })

  it('do not deadlock when batches name the same guests in opposite orders', async () => {
    const { publish, race, smtp, untilAllEnded } = await twoServers()
    await publish(ruled(RULES.window))
    const batch = times(60, (at) => checkIn(`g${at}`))
    await race(times(6, (at) => (at % 2 ? batch : batch.toReversed())))
    await untilAllEnded()
    expect(smtp.mails.map(({ to }) => to).sort()).toEqual(
      batch.map(({ guest }) => guest.email).sort(),
    )
  })

  it('cannot take a guest past the frequency cap', async () => {
    const { api, publish, race, subjects, untilAllEnded, counts } = await twoServers()
    await api.ok('PUT', '/properties/mar-azul', {
      ...HOTEL,
      frequencyCap: { messages: 3, hours: 24 },
    })
    await publish(ruled(undefined))
    await race(times(20, () => checkIn()))
    await untilAllEnded()
    expect(subjects()).toHaveLength(3)
    expect(await counts('hi')).toMatchObject({ sent: 3, reasons: { frequency_cap: 17 } })
  })
})

withClock('an event', (open) => {
  it('is a duplicate across a version that changes the rule, until the window ends', async () => {
    const { engine, publish, send, subjects } = await open()
    await publish(ruled(RULES.window))
    const [{ enrollment }] = await send(checkIn())
    await publish(ruled(RULES.reservation))
    await engine.skip('335h')
    expect(await send(checkIn(), checkIn('eva', { reservation: { id: null } }))).toMatchObject([
      { outcome: 'duplicate', reason: 'same_reservation', enrollment },
      { outcome: 'filtered', reason: 'missing_reservation_id' },
    ])
    await engine.skip('2h')
    await send(checkIn())
    await engine.settle()
    expect(subjects()).toEqual(['hi', 'hi'])
  })

  it('enrolls confirmed reservations only in the booking confirmation, and never overwrites newer data', async () => {
    const { api, engine, publish, send, smtp } = await open()
    const { items } = await api.ok('GET', '/properties/mar-azul/starters')
    await publish(items.find(({ id }) => id === 'booking-confirmation').journey)
    const booked = (name, status, more = {}) =>
      checkIn(name, {
        type: 'reservation.created',
        occurredAt: '2027-02-01T10:00:00Z',
        reservation: { status },
        ...more,
      })
    await send(
      ...[booked('ana', 'Confirmed'), booked('eva', 'tentative'), booked('leo', 'cancelled')],
      checkIn('ivo', {
        type: 'reservation.cancelled',
        guest: { firstName: 'New', lastName: undefined },
      }),
    )
    expect(
      await send(booked('ivo', 'confirmed', { guest: { firstName: 'Old', lastName: 'Gil' } })),
    ).toMatchObject([{ outcome: 'filtered', detail: 'reservation.status' }])
    await engine.settle()
    expect(smtp.mails.map(({ to }) => to)).toEqual(['ana@guest.example'])
    expect(await api.ok('GET', '/guests/ivo')).toMatchObject({
      firstName: 'New',
      lastName: 'Gil',
      reservations: [{ status: 'cancelled' }],
    })
  })

  it('for an unknown property refuses its whole request, and no other', async () => {
    const { api, withRole } = await open()
    const ingest = await withRole('ingest')
    const [bad, good] = await Promise.all([
      ingest.send('POST', '/events', [checkIn('ana'), checkIn('eva', { property: 'sierra' })]),
      ingest.send('POST', '/events', checkIn('leo')),
    ])
    expect([bad, good]).toMatchObject([
      { status: 422, body: { errors: [{ field: '1.property' }] } },
      { status: 202 },
    ])
    expect((await api.ok('GET', '/guests')).items).toMatchObject([{ id: 'leo' }])
  })
})
