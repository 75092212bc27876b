import { expect, it } from 'vitest'
import { gate, onBothDatabases, times } from '../support/engine.ts'
import { CLIENT, healthCheck, notify, openApaleo } from './apaleo.ts'
import { day, hotels } from './support.ts'

onBothDatabases('A source', (stage) => {
  async function connected(changes = {}) {
    const [served, apaleo] = [await hotels(stage()), await openApaleo()]
    const { api } = served
    const settings = {
      ...{ name: 'Apaleo', preset: 'apaleo', request: apaleo.request },
      ...{ secret: CLIENT.secret, properties: { PMI: 'mar-azul' } },
    }
    const { url } = await api.ok('PUT', '/sources/pms', { ...settings, ...changes })
    const deliveries = async () => (await api.ok('GET', '/sources/pms/deliveries')).items.reverse()
    async function settled() {
      const waiting = async () => (await deliveries()).some(({ status }) => status === 'pending')
      await expect.poll(waiting, { timeout: 40_000 }).toBe(false)
      return deliveries()
    }
    return { ...served, apaleo, settings, hook: url, deliveries, settled }
  }

  it("passes Apaleo's health check, and follows a stay through repeats and disorder", async () => {
    const { apaleo, hook, settled, events, stays, journeyOn, enrolled } = await connected()
    await journeyOn('guest.checked_in')
    for (const _ of [1, 2]) expect((await notify(hook, healthCheck())).status).toBe(200)
    const created = apaleo.change('created', 'ABC-1')
    await Promise.all(times(5, () => notify(hook, created)))
    await settled()
    const late = apaleo.change('unit-assigned', 'ABC-1', { unit: { name: '204' } })
    await notify(hook, apaleo.change('checked-in', 'ABC-1', { status: 'InHouse' }))
    await settled()
    await notify(hook, late)
    expect(await settled()).toMatchObject([
      { status: 'ignored', type: 'healthcheck', copies: 2 },
      { status: 'created', copies: 5, reservation: 'ABC-1' },
      { status: 'updated', event: 'guest.checked_in', enrolled: 1 },
      { status: 'unchanged', event: null },
    ])
    expect(await events()).toEqual(['ABC-1 reservation.created', 'ABC-1 guest.checked_in'])
    expect(await enrolled()).toEqual(['ABC-1'])
    expect(apaleo.state).toMatchObject({ fetches: 3, tokensIssued: 1 })
    expect(await stays()).toMatchObject([
      {
        property: 'mar-azul',
        reservation: { arrival: day(0), room: '204', children: 1, total: 412.5, currency: 'EUR' },
        guest: { firstName: 'Ana', email: 'ana@example.com', language: 'es' },
      },
    ])
  })

  it('answers before it fetches, and misses no change made during a slow fetch', async () => {
    const { apaleo, hook, settled, stays } = await connected()
    const slow = gate()
    apaleo.state.before = async () => void (await slow.pass())
    await notify(hook, apaleo.change('created', 'ABC-1'))
    await slow.reached
    await notify(hook, apaleo.change('canceled', 'ABC-1', { status: 'Canceled' }))
    slow.open()
    expect((await settled()).map(({ event }) => event)).toEqual([
      'reservation.created',
      'reservation.cancelled',
    ])
    expect((await stays())[0].reservation.status).toBe('cancelled')
  })

  it('outlasts an outage and a revoked token, and keeps its secrets out of sight', async () => {
    const { apaleo, hook, settled, tablesWith, logs, api } = await connected()
    apaleo.state.before = async () => {
      apaleo.state.before = async () => undefined
      apaleo.revokeTokens()
      return 503
    }
    await notify(hook, apaleo.change('created', 'ABC-1'))
    expect(await settled()).toMatchObject([{ status: 'created', attempts: 3, reason: null }])
    for (const secret of [hook.split('/').at(-1), CLIENT.secret]) {
      expect(await tablesWith(secret)).toEqual([])
      expect(JSON.stringify(logs)).not.toContain(secret)
    }
    expect(await tablesWith('ana@example.com')).toEqual(['guests'])
    expect(JSON.stringify(await api.ok('GET', '/sources'))).not.toContain(CLIENT.secret)
  })

  it('shows a property that is not mapped, and fetches again once it is', async () => {
    const { apaleo, hook, settled, api, settings } = await connected({ properties: {} })
    await notify(hook, apaleo.change('amended', 'OLD-1', { created: '2020-01-01T10:00:00Z' }))
    expect(await settled()).toMatchObject([
      { status: 'failed', reason: 'unknown_property', property: 'PMI' },
    ])
    expect(apaleo.state.fetches).toBe(0)
    await api.ok('PUT', '/sources/pms', { ...settings, secret: undefined })
    expect(await api.ok('POST', '/sources/pms/refetch')).toEqual({ count: 1 })
    // It was booked before the source was made, so it must not be confirmed now.
    expect(await settled()).toMatchObject([{ status: 'created', event: 'reservation.updated' }])
  })

  it('stops its old URL when rotated, and sends a kept secret to no other host', async () => {
    const { api, hook, settings, withRole } = await connected()
    const { url } = await api.ok('POST', '/sources/pms/rotate-url')
    expect((await notify(hook, healthCheck())).status).toBe(404)
    expect((await notify(url, healthCheck())).status).toBe(200)
    const request = { ...settings.request, tokenUrl: 'https://elsewhere.example/token' }
    const moved = await api.send('PUT', '/sources/pms', { ...settings, secret: undefined, request })
    expect(moved.body.errors).toMatchObject([{ field: 'secret' }])
    expect((await (await withRole('operator')).send('GET', '/sources/pms')).status).toBe(403)
  })

  it('fetches from no private address that is not allowed', async () => {
    const [{ api }, apaleo] = [await hotels(stage(), { allowHosts: [] }), await openApaleo()]
    const save = (request) =>
      api.send('PUT', '/sources/pms', {
        ...{ name: 'PMS', preset: 'apaleo', secret: CLIENT.secret, property: 'sierra' },
        ...{ request, properties: { PMI: 'sierra' } },
      })
    expect((await save(apaleo.request)).body.errors).toMatchObject([{ code: 'address_refused' }])
    const byName = JSON.parse(JSON.stringify(apaleo.request).replaceAll('127.0.0.1', 'localhost'))
    await notify((await save(byName)).body.url, apaleo.change('created', 'ABC-1'))
    await expect
      .poll(async () => (await api.ok('GET', '/sources/pms/deliveries')).items)
      .toMatchObject([{ status: 'failed', reason: 'address_refused' }])
    expect(apaleo.state.tokensIssued).toBe(0)
  })

  it('reads notices that bring the reservation, and lets no older one undo a newer', async () => {
    const { hook, settled, events, stays, tablesWith } = await connected({
      ...{ preset: undefined, request: undefined, secret: undefined, property: 'sierra' },
      webhook: { items: 'events' },
      fields: {
        ...{ reservationId: 'no', arrival: 'from', departure: 'to', status: 'state' },
        ...{ email: 'guests[0].mail', modifiedAt: 'at' },
      },
    })
    const notice = (at, to, mail = 'eva@example.com') => ({
      ...{ no: 7, from: day(5), to: day(to), state: 'Reservada', guests: [{ mail }] },
      at: `2020-01-01T10:0${at}:00Z`,
    })
    await notify(hook, {
      events: [notice(1, 8), notice(3, 8), notice(2, 9), { ...notice(4, 8), to: 'soon' }],
    })
    expect(await settled()).toMatchObject([
      ...[{ status: 'created' }, { status: 'unchanged' }, { status: 'unchanged' }],
      { status: 'failed', reason: 'invalid_date', detail: 'departure' },
    ])
    expect(await events()).toEqual(['7 reservation.created'])
    expect((await stays())[0].reservation.departure).toBe(day(8))
    expect(await tablesWith('eva@example.com')).toEqual(['guests'])

    // A malformed address costs neither the cancellation nor the address that was known.
    await notify(hook, { events: [{ ...notice(5, 8, 'nobody'), state: 'Anulada' }] })
    await settled()
    expect(await events()).toEqual(['7 reservation.created', '7 reservation.cancelled'])
    expect(await tablesWith('eva@example.com')).toEqual(['guests'])
  })
})
