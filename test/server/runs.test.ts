import { effect, workflow } from 'certeza'
import { expect, it } from 'vitest'
import { z } from 'zod'
import { onBothDatabases, times } from '../support/engine.ts'
import { serve } from '../support/server.ts'
import { echo, review, startReview, until } from './support.ts'

const typed = workflow({ name: 'typed', input: z.object({ nights: z.int() }) }, async () => {})
const listening = workflow({ name: 'listening' }, (ctx) => ctx.waitForSignal('paid'))
const lavish = workflow({ name: 'lavish' }, async () => Array(100_000).fill('x'.repeat(500_000)))

onBothDatabases('Runs over HTTP', (stage) => {
  async function open(more = {}) {
    const engine = await stage().working({
      workflows: [echo, review, typed, listening, lavish],
      ...more,
    })
    return { engine, ...(await serve(engine)) }
  }

  it('start, end and show their history, once for each key', async () => {
    const { api } = await open()
    const start = { workflow: 'echo', input: { guest: 'Íñigo\0\ud800' }, key: 'stay-1' }
    const first = await api.send('POST', '/runs', start)
    expect(first).toMatchObject({ status: 201, body: { created: true, tenant: 'acme' } })
    expect(await api.ok('POST', '/runs', start)).toMatchObject({
      id: first.body.id,
      created: false,
    })
    await until(api, `/runs/${first.body.id}`, { status: 'completed', output: start.input })
    const { items } = await api.ok('GET', `/runs/${first.body.id}/history`)
    expect(items.map(({ event }) => event)).toEqual(['started', 'completed'])
  })

  it('name the field that is wrong, and start nothing', async () => {
    const { api } = await open()
    const refusal = async (body) => (await api.send('POST', '/runs', body)).body
    expect(await refusal({ workflow: 'typed', input: { nights: 'two' } })).toMatchObject({
      status: 422,
      errors: [{ field: 'input.nights' }],
    })
    expect(await refusal({ workflow: 'echo', tenant: 'rival' })).toMatchObject({
      status: 422,
      errors: [{ field: 'tenant' }],
    })
    expect((await refusal({ workflow: 'ecco' })).detail).toContain('"echo"')
    expect(await refusal('{"workflow":"echo","input":12345678901234567891}')).toMatchObject({
      status: 400,
      detail: expect.stringContaining('as text'),
    })
    expect((await api.ok('GET', '/runs')).items).toEqual([])
  })

  it('take a signal once for each key, and none after their end', async () => {
    const { api } = await open()
    const { id } = await api.ok('POST', '/runs', { workflow: 'listening' })
    await api.ok('POST', `/runs/${id}/pause`)
    const signal = (query) => api.send('POST', `/runs/${id}/signals/paid${query}`, { euros: 90 })
    expect((await signal('?key=a')).body).toEqual({ runId: id, delivered: true })
    expect((await signal('?key=a')).body).toEqual({ runId: id, delivered: false })
    await api.ok('POST', `/runs/${id}/resume`)
    expect(
      JSON.stringify((await until(api, `/runs/${id}`, { status: 'completed' })).output),
    ).toContain('"euros":90')
    expect(await signal('')).toMatchObject({ status: 409, body: { code: 'conflict' } })
  })

  it("are paused, cancelled and rerun in the key's name, and refuse what cannot be done now", async () => {
    const { withRole } = await open()
    const api = await withRole('operator', 'acme', 'night desk')
    const { id } = await api.ok('POST', '/runs', { workflow: 'listening' })
    const act = (action, body?) => api.send('POST', `/runs/${id}/${action}`, body)
    expect((await act('resume')).status).toBe(409)
    expect((await act('pause', { by: 'the director' })).status).toBe(422)
    expect((await act('pause', { note: 'wait' })).body.paused).toMatchObject({
      by: 'night desk',
      note: 'wait',
    })
    await act('cancel')
    await until(api, `/runs/${id}`, { status: 'cancelled' })
    expect((await act('pause')).status).toBe(409)
    expect(await act('rerun')).toMatchObject({ status: 201, body: { rerunOf: id } })
    expect((await act('rerun')).status).toBe(409)
  })

  it('have tasks that are decided once, whoever clicks at the same time', async () => {
    const { api, withRole, engine } = await open()
    const desk = await withRole('operator', 'acme', 'front desk')
    const task = await startReview(api)
    const decide = (id, choice) =>
      desk.send('POST', `/tasks/${id}/decision`, { choice, note: 'seen' })
    expect((await decide(task.id, 'maybe')).status).toBe(422)
    const replies = await Promise.all(
      times(6, (at) => decide(task.id, at % 2 ? 'accept' : 'reject')),
    )
    expect(replies.map(({ status }) => status).sort()).toEqual([200, 409, 409, 409, 409, 409])
    const { choice } = replies.find(({ status }) => status === 200).body
    expect(replies.find(({ status }) => status === 409).body.detail).toContain(
      `as "${choice}" by front desk`,
    )
    await until(api, `/runs/${task.runId}`, { output: { choice, by: 'front desk', note: 'seen' } })

    const other = await startReview(api)
    await engine.tasks.withdraw(other.id, { note: 'the guest left' })
    expect((await decide(other.id, 'accept')).body).toMatchObject({
      status: 409,
      detail: expect.stringContaining('the guest left'),
    })
  })

  it('show any stored value as plain JSON', async () => {
    const { api, engine } = await open()
    const shared = { room: 12 }
    const input = {
      ...{
        at: new Date(0),
        big: 2n ** 70n,
        bytes: Buffer.from('hola'),
        view: new Uint8Array([255]),
      },
      ...{
        names: new Map([['a', 1n]]),
        numbers: new Map([[1, 'a']]),
        set: new Set([1]),
        twice: [shared, shared],
      },
    }
    input.self = input
    const { id } = await engine.tenant('acme').start(echo, input)
    expect((await until(api, `/runs/${id}`, { status: 'completed' })).output).toEqual({
      ...{
        at: '1970-01-01T00:00:00.000Z',
        big: '1180591620717411303424',
        bytes: 'aG9sYQ==',
        view: '/w==',
      },
      ...{
        names: { a: '1' },
        numbers: [[1, 'a']],
        set: [1],
        twice: [shared, shared],
        self: '[circular]',
      },
    })
  })

  it('cut short a small stored value that would unfold into gigabytes', async () => {
    const { api, engine } = await open()
    const { id } = await api.ok('POST', '/runs', { workflow: 'lavish' })
    await engine.result(id)
    const { output } = await api.ok('GET', `/runs/${id}`)
    expect([output.length, output[0].length, output.at(-1)]).toEqual([
      100_000,
      500_000,
      '[too large to show]',
    ])
  })

  it('come in pages of bounded size however large their values, as do effects, tasks and schedules', async () => {
    const note = effect({ name: 'note', send: async () => {} })
    const heavy = workflow({ name: 'heavy' }, async (ctx, payload) => {
      await ctx.effect('note', note, payload)
      await ctx.ask('check', { title: 'Well?', choices: ['yes'], payload })
    })
    const { api, engine } = await open({ workflows: [heavy], effects: [note] })
    const acme = engine.tenant('acme')
    for (const name of times(12, (at) => `n${at}`)) {
      const input = name.padEnd(1_000_000, 'x')
      const { id } = await acme.start(heavy, input)
      await acme.schedules.set({ name, workflow: heavy, input, cron: '0 0 1 1 *' })
      await expect.poll(async () => (await acme.tasks.list({ runId: id })).items.length).toBe(1)
    }
    for (const list of ['/runs', '/effects', '/tasks', '/schedules']) {
      const first = await api.ok('GET', `${list}?limit=1000`)
      const second = await api.ok('GET', `${list}?limit=1000&cursor=${first.next}`)
      expect([first.items.length, second.items.length, second.next], list).toEqual([7, 5, null])
      const values = [...first.items, ...second.items].map((item) =>
        (item.input ?? item.payload).slice(0, 3),
      )
      expect(new Set(values).size).toBe(12)
    }
  })
})
