import { capacity, workflow } from 'certeza'
import { expect, it } from 'vitest'
import { gate, onBothDatabases, times, untilRun } from '../support/engine.ts'
import {
  childrenOf,
  line,
  moveClock,
  openReceiver,
  pagesOf,
  startWaiting,
  story,
  taskOf,
  waiter,
} from './support.ts'

const date = expect.any(Date)

onBothDatabases('waitingFor', (stage) => {
  it('names each timer, retry, signal, task, child and effect that a run waits for', async () => {
    const { write } = await openReceiver(() => 'garbled')
    const until = new Date('2999-01-01')
    const flow = workflow({ name: 'flow' }, (ctx) =>
      Promise.all([
        ctx.sleep('nap', until),
        ctx.step('flaky', () => Promise.reject(new Error('down')), { retry: { delay: '5m' } }),
        ctx.waitForSignal(['paid', 'void'], { timeout: '7d' }),
        ctx.ask('review', { title: 'Refund?', choices: ['yes'] }),
        ctx.child('invoice', waiter),
        ctx.effect('ship', write, 'ship'),
      ]),
    )
    const engine = await stage().working({ workflows: [flow, waiter], effects: [write] })
    const id = await startWaiting(engine, flow)
    const [effect] = (await engine.effects.list({ runId: id })).items
    const { invoice } = await childrenOf(engine, id, 1)
    const waits = async () =>
      (await engine.runs.get(id)).waitingFor.sort((a, b) => a.kind.localeCompare(b.kind))
    await expect.poll(waits).toEqual([
      { kind: 'child', step: 'invoice', runId: invoice.id },
      { kind: 'effect', step: 'ship', effectId: effect.id, state: 'needs_person' },
      { kind: 'retry', step: 'flaky', attempt: 2, until: date },
      { kind: 'signal', step: 'paid|void', names: ['paid', 'void'], until: date },
      { kind: 'task', step: 'review', taskId: (await taskOf(engine, id)).id, until: null },
      { kind: 'timer', step: 'nap', until },
    ])
  })

  it('gives a place in the line of a capacity, and shows the step that is running', async () => {
    const inside = gate()
    const ocr = capacity({ name: 'ocr', slots: 1 })
    const flow = workflow({ name: 'flow' }, (ctx) =>
      ctx.step('read', () => inside.pass(), { capacity: ocr }),
    )
    const engine = await stage().working({ workflows: [flow] })
    const { id } = await engine.start(flow)
    await untilRun(engine, id, { status: 'running', running: [{ step: 'read', attempt: 1 }] })
    for (const position of [1, 2]) {
      const { waitingFor } = await engine.runs.get(await startWaiting(engine, flow))
      expect(waitingFor).toEqual([{ kind: 'capacity', step: 'read', capacity: 'ocr', position }])
    }
    inside.open()
  })

  it('says when a run waits for its start time, or for a worker that has its version', async () => {
    const { working } = stage()
    const engine = await working({ workflows: [waiter] })
    const at = new Date('2999-01-01')
    const later = await engine.start(waiter, 0, { at })
    await untilRun(engine, later.id, { waitingFor: [{ kind: 'timer', step: null, until: at }] })
    const parked = await startWaiting(engine, waiter)
    await engine.worker.stop()
    await working({ workflows: [workflow({ name: 'waiter', version: 2 }, () => {})] })
    const worker = { kind: 'worker', step: null, available: false }
    const queued = await engine.start(waiter)
    await untilRun(engine, queued.id, { status: 'queued', waitingFor: [worker] })
    await untilRun(engine, parked, { waitingFor: [{ kind: 'signal' }, worker] })
  })
})

onBothDatabases('history', (stage) => {
  const historyOf = (engine, id) => (options) => engine.runs.history(id, options)

  it('only ever grows, and is the same whatever the size of its pages', async () => {
    const flow = workflow({ name: 'flow' }, async (ctx) => {
      const flaky = ({ attempt }) => (attempt > 1 ? 'fine' : Promise.reject(new Error('down')))
      await ctx.step('flaky', flaky, { retry: { delay: '1ms' } })
      await ctx.waitForSignal('go')
      await Promise.all(times(5, (n) => ctx.step(`part:${n}`, () => n)))
      return 'done'
    })
    const engine = await stage().working({ workflows: [flow] })
    const { id } = await engine.start(flow)
    await untilRun(engine, id, { waitingFor: [{ kind: 'signal' }] })
    const early = (await engine.runs.history(id)).items
    await engine.signal(id, 'go', 'payload')
    await engine.result(id)
    const { items, next } = await engine.runs.history(id)
    expect([items.slice(0, early.length), next]).toEqual([early, null])
    expect(items).toMatchObject([
      { kind: 'run', event: 'started', at: date },
      { step: 'flaky', event: 'retrying', attempt: 1, error: { message: 'down' }, until: date },
      { step: 'flaky', event: 'completed', attempt: 2, value: 'fine' },
      { step: 'go', event: 'began' },
      { step: 'go', event: 'received', value: 'payload' },
      { step: 'go', event: 'completed' },
      ...times(5, (n) => ({ step: `part:${n}`, value: n })),
      { kind: 'run', event: 'completed', value: 'done' },
    ])
    for (const limit of [1, 2, 5, 12]) {
      const pages = await pagesOf(historyOf(engine, id), { limit })
      expect([pages.length, pages.flat()]).toEqual([Math.ceil(12 / limit), items])
    }
    await expect(engine.runs.history(id, { cursor: id })).rejects.toThrow(/earlier page/)
  })

  it('skips no event and keeps their order when one is dated before the cursor', async () => {
    const { open, schema } = stage()
    const engine = await open({ workflows: [waiter] })
    const { id } = await engine.start(waiter)
    for (const name of ['a', 'b']) await engine.signal(id, name)
    const { next } = await engine.runs.history(id, { limit: 2 })
    await moveClock(engine, schema, '-1 hour')
    await engine.signal(id, 'c')
    await engine.runs.cancel(id)
    const rest = ['b received', 'c received', 'run cancelling', 'run cancelled']
    const pages = await pagesOf(historyOf(engine, id), { cursor: next, limit: 1 })
    expect(pages.flat().map(line)).toEqual(rest)
    expect(await story(engine, id)).toEqual(['run started', 'a received', ...rest])
  })

  it('cuts a page of large values short, and goes on in the next', async () => {
    const engine = await stage().open({ workflows: [waiter] })
    const { id } = await engine.start(waiter)
    for (let n = 0; n < 9; n++) await engine.signal(id, 'big', 'x'.repeat(1_000_000))
    expect((await pagesOf(historyOf(engine, id))).map((page) => page.length)).toEqual([8, 2])
  })
})

onBothDatabases('runs.list', (stage) => {
  it('filters by status, workflow, key, tenant, parent and doubt', async () => {
    const { write } = await openReceiver(() => 'garbled')
    const inside = gate()
    const doubter = workflow({ name: 'doubter' }, (ctx) => ctx.effect('ship', write, 'ship'))
    const bodies = {
      completed: () => {},
      failed: () => Promise.reject(new Error('No good')),
      running: (ctx) => ctx.step('slow', () => inside.pass()),
      waiting: (ctx) => ctx.child('child', doubter),
    }
    const flow = workflow({ name: 'flow' }, (ctx, status) => bodies[status](ctx))
    const engine = await stage().working({ workflows: [flow, doubter], effects: [write] })
    const ids = {}
    for (const key of Object.keys(bodies)) ids[key] = (await engine.start(flow, key, { key })).id
    for (const key of ['queued', 'paused', 'cancelled']) {
      ids[key] = (await engine.start(waiter, 0, { key, tenant: 'acme' })).id
    }
    await engine.runs.pause(ids.paused)
    await engine.runs.cancel(ids.cancelled)
    const keys = async (filter) => (await engine.runs.list(filter)).items.map(({ key }) => key)
    await expect.poll(() => keys({ inDoubt: true })).toEqual([null, 'waiting'])
    for (const status of Object.keys(ids)) {
      await expect
        .poll(() => keys({ status, inDoubt: false }))
        .toEqual(status === 'waiting' ? [] : [status])
    }
    await expect.poll(() => keys({ status: 'waiting', workflow: 'flow' })).toEqual(['waiting'])
    expect(await keys({ tenant: 'acme' })).toEqual(['cancelled', 'paused', 'queued'])
    expect(await keys({ key: 'failed' })).toEqual(['failed'])
    expect(await keys({ key: "' OR true --" })).toEqual([])
    expect(await keys({ parent: ids.waiting })).toEqual([null])
    inside.open()
  })

  it('pages newest first, unmoved by runs that start meanwhile', async () => {
    const engine = await stage().open({ workflows: [waiter] })
    for (let n = 0; n < 5; n++) await engine.start(waiter, n)
    const first = await engine.runs.list({ limit: 2 })
    await engine.start(waiter, 'newer')
    const pages = [
      first.items,
      ...(await pagesOf(engine.runs.list, { limit: 2, cursor: first.next })),
    ]
    expect(pages.map((page) => page.map(({ input }) => input))).toEqual([[4, 3], [2, 1], [0]])
  })

  it('refuses a filter that it would otherwise misread', async () => {
    const { runs } = await stage().open()
    await expect(runs.list({ status: 'canceled' })).rejects.toThrow(/mean "cancelled"/)
    await expect(runs.list({ worklow: 'order' })).rejects.toThrow(/mean "workflow"/)
    await expect(runs.list({ inDoubt: 'false' })).rejects.toThrow(/true or false/)
    await expect(runs.list({ limit: 1001 })).rejects.toThrow(/1 to 1000/)
    await expect(runs.list({ cursor: '2' })).rejects.toThrow(/earlier page/)
  })
})
