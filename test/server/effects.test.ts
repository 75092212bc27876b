import { expect, it } from 'vitest'
import { z } from 'zod'
import { shop } from '../effects/carrier.ts'
import { onBothDatabases, times } from '../support/engine.ts'
import { serve } from '../support/server.ts'
import { startOrder, until } from './support.ts'

onBothDatabases('An effect over HTTP', (stage) => {
  async function open(options, expected = { state: 'needs_person' }) {
    const { engine, carrier } = await shop(stage(), options)
    const { withRole, logs } = await serve(engine)
    const api = await withRole('operator', 'acme', 'night desk')
    const effect = await startOrder(api, expected)
    const act = (action, body = {}) => api.send('POST', `/effects/${effect.id}/${action}`, body)
    /** As a double click and a stale page send it. */
    async function actThrice(action, body = {}) {
      const replies = await Promise.all(
        times(3, () => act(action, { revision: effect.revision, ...body })),
      )
      expect(replies.map(({ status }) => status).sort()).toEqual([200, 409, 409])
      return replies.find(({ status }) => status === 200).body
    }
    const ended = (status, id = effect.runId) => until(api, `/runs/${id}`, { status })
    const told = () =>
      logs.filter(({ effectId }) => effectId === effect.id).map(({ message }) => message)
    return { api, engine, carrier, effect, act, actThrice, ended, told }
  }

  const DOUBTED = ['effect in doubt', 'effect needs a person']

  it('is recovered without a second shipment', async () => {
    const { carrier, effect, act, ended } = await open({
      script: ['lose', 'lose'],
      keys: true,
      retry: { attempts: 2, delay: 0 },
    })
    expect(effect.recovery).toBe('replay')
    expect((await act('recover')).status).toBe(200)
    expect((await ended('completed')).output.id).toBe('shp_1')
    expect([carrier.posts.length, carrier.shipments.length]).toEqual([3, 1])
  })

  it("is confirmed by hand in the key's name, with a result that fits its schema", async () => {
    const { carrier, act, actThrice, ended, told } = await open({
      script: ['lose'],
      output: z.object({ id: z.string() }),
    })
    expect((await act('confirm', { result: { id: 1 } })).body).toMatchObject({
      status: 422,
      errors: [{ field: 'result.id' }],
    })
    expect((await act('confirm', { result: { id: 'shp_1' }, by: 'the director' })).status).toBe(422)
    const { decisions } = await actThrice('confirm', { result: { id: 'shp_1' }, note: 'by phone' })
    expect(decisions).toMatchObject([{ action: 'confirm', by: 'night desk', note: 'by phone' }])
    expect((await ended('completed')).output).toEqual({ id: 'shp_1' })
    expect(carrier.posts).toHaveLength(1)
    expect(told()).toEqual([...DOUBTED, 'effect settled'])
  })

  it('is sent again once, after it is declared not started', async () => {
    const { carrier, actThrice, ended, told } = await open({ script: ['drop'] })
    await actThrice('declare-not-started')
    await ended('completed')
    expect([carrier.posts.length, carrier.shipments.length]).toEqual([2, 1])
    expect(told()).toEqual([...DOUBTED, 'effect settled'])
  })

  it('is made anew only with a reason, and a late report then shows the duplicate', async () => {
    const { api, carrier, effect, act, actThrice, ended, told } = await open({ script: ['lose'] })
    expect((await act('authorize-new', { note: ' ' })).body).toMatchObject({
      status: 422,
      errors: [{ field: 'note' }],
    })
    expect(await actThrice('authorize-new', { note: 'urgent' })).toMatchObject({
      replaces: effect.id,
    })
    await ended('completed')
    expect(carrier.shipments).toHaveLength(2)
    await api.ok('POST', '/effects/reports', { name: 'ship', key: effect.key, reference: 'shp_1' })
    expect((await api.ok('GET', '/effects/stats')).items).toMatchObject([
      { name: 'ship', duplicates: 1 },
    ])
    expect(told()).toEqual([
      ...DOUBTED,
      'effect closed in doubt',
      'effect settled',
      'effect duplicated',
    ])
  })

  it('is corrected after a rejection, and what was a date is sent as one', async () => {
    const body = (ctx, ship, to) => ctx.effect('ship', ship, { to, on: new Date(0) })
    const { engine, carrier, effect, actThrice, ended } = await open(
      { script: [422], body },
      { state: 'closed' },
    )
    await ended('failed')
    const next = await actThrice('correct', { input: { ...effect.input, to: 'Calle Mayor 1' } })
    await ended('completed', next.runId)
    expect(carrier.shipments).toMatchObject([{ order: { to: 'Calle Mayor 1' } }])
    expect((await engine.effects.get(next.id)).input.on).toEqual(new Date(0))
  })

  it('is abandoned, and stays unknown', async () => {
    const { carrier, actThrice, ended } = await open({ script: ['lose'] })
    expect(await actThrice('abandon')).toMatchObject({ state: 'closed', certainty: 'unknown' })
    expect((await ended('failed')).error.name).toBe('EffectInDoubt')
    expect(carrier.posts).toHaveLength(1)
  })

  it("is confirmed by its receiver's report, however often that comes", async () => {
    const { api, carrier, effect, ended } = await open({ script: ['lose'] })
    const report = { name: 'ship', key: effect.key, reference: 'shp_1', result: { id: 'shp_1' } }
    for (const shown of await Promise.all(
      times(3, () => api.ok('POST', '/effects/reports', report)),
    )) {
      expect(shown).toMatchObject({ certainty: 'confirmed', reference: 'shp_1', duplicates: 0 })
      expect(shown.checks).toMatchObject([{ source: 'callback', by: 'night desk' }])
    }
    await ended('completed')
    expect(carrier.posts).toHaveLength(1)
  })

  it('answers 409 to each action that is not allowed now, and sends nothing', async () => {
    const { carrier, act, told } = await open({}, { certainty: 'confirmed' })
    const bodies = {
      recover: {},
      confirm: {},
      'declare-not-started': {},
      correct: { input: 1 },
      'authorize-new': { note: 'why not' },
      abandon: {},
    }
    for (const [action, body] of Object.entries(bodies)) {
      expect((await act(action, body)).body).toMatchObject({
        status: 409,
        detail: expect.stringContaining('already confirmed'),
      })
    }
    expect(carrier.posts).toHaveLength(1)
    expect(told()).toEqual([])
  })
})
