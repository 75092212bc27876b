import { workflow } from 'certeza'
import { expect, it } from 'vitest'
import { onBothDatabases, times, untilRun } from '../support/engine.ts'
import { once, openReceiver, startFailing, startWaiting, story, taskOf, waiter } from './support.ts'

const broken = workflow({ name: 'broken' }, () => Promise.reject(new Error('No good')))

/** Fails until `fixed.yet`. */
const fragile = (ctx, fixed) =>
  ctx.step('fragile', () => fixed.yet || Promise.reject(new Error('Not yet')), once)

onBothDatabases('rerun', (stage) => {
  async function failedOrder() {
    const { write, done } = await openReceiver()
    const ran = []
    const fixed = { yet: false }
    const order = workflow({ name: 'order' }, async (ctx) => {
      const lot = ctx.random()
      await ctx.step('quote', () => ran.push('quote'))
      await ctx.effect('charge', write, 'charge')
      await ctx.step('label', () => ran.push('label'))
      await fragile(ctx, fixed)
      await ctx.effect('ship', write, 'ship')
      return lot
    })
    const engine = await stage().working({ workflows: [order], effects: [write] })
    const id = await startFailing(engine, order)
    fixed.yet = true
    return { engine, id, ran, done }
  }

  it('goes on from where a run failed, in a linked run, leaving the old one as it was', async () => {
    const { engine, id, ran, done } = await failedOrder()
    const before = await Promise.all([engine.runs.get(id), engine.runs.history(id)])
    expect(before[0]).toMatchObject({ certainty: 'partial', effects: { confirmed: 1 } })
    const rerun = await engine.runs.rerun(id, { by: 'on-call', note: 'Printer fixed' })
    const whole = { certainty: 'confirmed', effects: { confirmed: 2, unknown: 0, notStarted: 0 } }
    await untilRun(engine, rerun.id, { status: 'completed', rerunOf: id, ...whole })
    expect([ran, done]).toEqual([
      ['quote', 'label'],
      ['charge', 'ship'],
    ])
    expect(await engine.runs.get(id)).toEqual({ ...before[0], rerunBy: rerun.id })
    expect(await engine.runs.history(id)).toEqual(before[1])
    const { items } = await engine.runs.history(rerun.id)
    expect(items[1]).toMatchObject({ event: 'rerun', id, by: 'on-call', note: 'Printer fixed' })
    const reused = items.filter((event) => event.reused).map(({ step }) => step)
    expect(reused).toEqual(['quote', 'charge', 'label'])
  })

  it('repeats steps from `from` on, and never an effect, however often', async () => {
    const { engine, id, ran, done } = await failedOrder()
    const lots = []
    let newest = id
    for (const from of ['quote', 'charge', 'ship', undefined]) {
      newest = (await engine.runs.rerun(newest, { from })).id
      lots.push(await engine.result(newest))
    }
    expect(done).toEqual(['charge', 'ship'])
    expect(ran.join(' ')).toBe('quote label quote label label quote label')
    // Only the last began at the very start, before the number was drawn.
    expect(lots.map((lot) => lot === lots[0])).toEqual([true, true, true, false])
    expect((await engine.runs.get(newest)).effects.confirmed).toBe(2)
  })

  it('sends a refused effect again, and keeps waiting for one in doubt', async () => {
    const answers = { refusable: 'refused', doubtful: 'garbled' }
    const { write, done } = await openReceiver((what) => answers[what])
    const flow = workflow({ name: 'flow' }, async (ctx) => {
      await ctx.effect('first', write, 'refusable')
      await ctx.effect('second', write, 'doubtful')
    })
    const engine = await stage().working({ workflows: [flow], effects: [write] })
    const id = await startFailing(engine, flow)
    expect((await engine.runs.get(id)).certainty).toBe('not_started')
    answers.refusable = 'done'
    const inDoubt = {
      certainty: 'partial',
      waitingFor: [{ kind: 'effect', state: 'needs_person' }],
    }
    const second = await engine.runs.rerun(id)
    await untilRun(engine, second.id, inDoubt)
    await engine.runs.cancel(second.id)
    await untilRun(engine, second.id, 'cancelled')
    const third = await engine.runs.rerun(second.id)
    const { waitingFor } = await untilRun(engine, third.id, { status: 'waiting', ...inDoubt })
    await engine.effects.confirm(waitingFor[0].effectId, {
      by: 'on-call',
      reference: 'r',
      result: {},
    })
    await untilRun(engine, third.id, { status: 'completed', certainty: 'confirmed' })
    expect(done).toEqual(['refusable', 'doubtful'])
  })

  it('moves a run to another version, with the steps that it had finished', async () => {
    let quotes = 0
    const version = (version) =>
      workflow({ name: 'flow', version }, async (ctx, input) => {
        await ctx.step('quote', () => quotes++)
        await fragile(ctx, { yet: version === 2 })
        return [version, input]
      })
    const workflows = [version(1), version(2)]
    const engine = await stage().working({ workflows })
    const id = await startFailing(engine, workflows[0], 'input')
    const rerun = await engine.runs.rerun(id, { version: 2 })
    expect([await engine.result(rerun.id), quotes]).toEqual([[2, 'input'], 1])
  })

  it('leaves a way out of a rerun on a version that nobody has', async () => {
    const { engine, id, ran } = await failedOrder()
    const typo = await engine.runs.rerun(id, { version: 11 })
    expect(typo.waitingFor).toEqual([{ kind: 'worker', step: null, available: false }])
    expect((await engine.runs.cancel(typo.id, { cleanup: false })).status).toBe('cancelled')
    await engine.result((await engine.runs.rerun(typo.id, { version: 1 })).id)
    expect(ran).toEqual(['quote', 'label'])
  })

  it('refuses a live run, an unknown step and an older run of the lineage, with reasons', async () => {
    const { engine, id } = await failedOrder()
    const live = await engine.start(waiter)
    await expect(engine.runs.rerun(live.id)).rejects.toThrow(/has not ended. Wait .* or cancel/)
    await expect(engine.runs.rerun(id, { from: 'lable' })).rejects.toThrow(/mean "label"/)
    await expect(engine.runs.rerun(id, { version: 0 })).rejects.toThrow(/version is 0/)
    const rerun = await engine.runs.rerun(id)
    await expect(engine.runs.rerun(id)).rejects.toThrow(`run ${rerun.id} already reruns it`)
  })

  it('makes one run of racing reruns', async () => {
    const { working, open } = stage()
    const engine = await working({ workflows: [broken] })
    const id = await startFailing(engine, broken)
    const callers = [engine, await open(), await open()]
    const tries = await Promise.allSettled(times(6, (n) => callers[n % 3].runs.rerun(id)))
    expect(tries.map(({ reason }) => reason?.code ?? 'made').sort()).toEqual([
      ...times(5, () => 'conflict'),
      'made',
    ])
    expect((await engine.runs.list()).items).toHaveLength(2)
  })

  it('hands the start key to the rerun, and reuses decisions made before `from`', async () => {
    const fixed = { yet: false }
    const flow = workflow({ name: 'flow' }, async (ctx) => {
      const { by } = await ctx.ask('review', { title: 'Refund?', choices: ['yes'] })
      await fragile(ctx, fixed)
      return [by, (await ctx.waitForSignal('go')).payload]
    })
    const engine = await stage().working({ workflows: [flow] })
    const id = await startWaiting(engine, flow, 0, { key: 'k' })
    await engine.tasks.decide((await taskOf(engine, id)).id, { choice: 'yes', by: 'front-desk' })
    await untilRun(engine, id, 'failed')
    fixed.yet = true
    const rerun = await engine.runs.rerun(id)
    expect(await engine.start(flow, 0, { key: 'k' })).toEqual({ id: rerun.id, created: false })
    await engine.signal({ workflow: flow, key: 'k' }, 'go', 'by key')
    expect(await engine.result(rerun.id)).toEqual(['front-desk', 'by key'])
  })

  it('carries signals over with their keys, so none is lost and a repeat is still a repeat', async () => {
    const fixed = { yet: false }
    const flow = workflow({ name: 'flow' }, async (ctx) => {
      const next = async () => (await ctx.waitForSignal('item')).payload
      const first = await next()
      await fragile(ctx, fixed)
      return [first, await next(), await next()]
    })
    const engine = await stage().open({ workflows: [flow] })
    const { id } = await engine.start(flow, 0, { key: 'k' })
    const send = (key) => engine.signal({ workflow: flow, key: 'k' }, 'item', key, { key })
    await send('taken')
    await send('unread')
    await engine.work()
    await untilRun(engine, id, 'failed')
    const second = await engine.runs.rerun(id)
    await untilRun(engine, second.id, 'failed')
    fixed.yet = true
    const third = await engine.runs.rerun(second.id)
    for (const key of ['taken', 'unread', 'new']) await send(key)
    expect(await engine.result(third.id)).toEqual(['taken', 'unread', 'new'])
  })

  it('waits anew for a signal when it is rerun from that wait', async () => {
    const engine = await stage().working({ workflows: [waiter] })
    const { id } = await engine.start(waiter)
    await engine.signal(id, 'go', 'wrong', { key: 'k' })
    await engine.result(id)
    const rerun = await engine.runs.rerun(id, { from: 'go' })
    expect(await story(engine, rerun.id)).not.toContain('go received')
    await engine.signal(rerun.id, 'go', 'right', { key: 'k' })
    expect(await engine.result(rerun.id)).toBe('right')
  })

  it("writes nothing in the caller's transaction when another run holds the coalesce key", async () => {
    const engine = await stage().open({ workflows: [waiter] })
    const { id } = await engine.start(waiter, 1, { coalesce: 'k' })
    await engine.runs.cancel(id)
    await engine.start(waiter, 2, { coalesce: 'k' })
    const refusal = await engine.transaction((transaction) =>
      engine.runs.rerun(id, { transaction }).catch((error) => error),
    )
    expect(refusal.message).toContain('another run holds its coalesce key "k"')
    expect((await engine.runs.list()).items).toHaveLength(2)
  })
})
