import { once } from 'node:events'
import { workflow } from 'certeza'
import { expect, it } from 'vitest'
import { gate, onBothDatabases, run, times, untilRun } from '../support/engine.ts'

onBothDatabases('A worker', (stage) => {
  const recording = (began, during = () => {}) =>
    workflow({ name: 'flow' }, (ctx, label) =>
      ctx.step('work', () => {
        began.push(label ?? ctx.tenant)
        return during()
      }),
    )
  const startMany = (engine, flow, count, options) =>
    Promise.all(times(count, () => engine.start(flow, undefined, options)))

  it("with 20 slots starts at most 20 of one tenant's 5,000 waiting runs before another tenant's new run", async () => {
    const began = []
    const flow = recording(began)
    const engine = await stage().open({ workflows: [flow] })
    await startMany(engine, flow, 5000, { tenant: 'big' })
    await engine.work({ concurrency: 20 })
    await expect.poll(() => began.length).toBeGreaterThan(40)
    // On either side of the busy tenant's name, since turns go in the order of names.
    for (const tenant of ['a-small', 'z-small']) {
      const { id } = await engine.start(flow, undefined, { tenant })
      const before = began.length
      await engine.result(id)
      expect(began.indexOf(tenant) - before).toBeLessThanOrEqual(20)
    }
    expect(began.length).toBeLessThan(5000)
  })

  it('begins the runs of one claim in the order of turns, not of arrival', async () => {
    const began = []
    const flow = recording(began)
    const engine = await stage().open({ workflows: [flow] })
    await startMany(engine, flow, 2, { tenant: 'b' })
    await startMany(engine, flow, 1, { tenant: 'a' })
    await engine.work({ concurrency: 4 })
    await expect.poll(() => began.join('')).toBe('abb')
  })

  it('gives tenants turns, whatever their backlogs and workflows', async () => {
    const began = []
    const flow = recording(began)
    const other = workflow({ name: 'other' }, (ctx) =>
      ctx.step('work', () => began.push(ctx.tenant)),
    )
    const engine = await stage().open({ workflows: [flow, other] })
    await startMany(engine, flow, 6, { tenant: 'a' })
    await startMany(engine, other, 6, { tenant: 'a' })
    await startMany(engine, flow, 2, { tenant: 'b' })
    await startMany(engine, other, 3, { tenant: 'c' })
    await engine.work({ concurrency: 1 })
    await expect.poll(() => began.join('')).toBe('abcabcacaaaaaaaaa')
  })

  it('shares its slots evenly, and gives a lone tenant all of them', async () => {
    const began = []
    const busy = gate()
    const flow = recording(began, busy.pass)
    const engine = await stage().open({ workflows: [flow] })
    for (const [tenant, count] of [
      ['a', 30],
      ['b', 30],
      ['c', 2],
    ])
      await startMany(engine, flow, count, { tenant })
    await engine.work({ concurrency: 12 })
    await expect.poll(() => began.toSorted().join('')).toBe('aaaaabbbbbcc')
    busy.open()

    const alone = []
    const held = gate()
    const lone = recording(alone, held.pass)
    const second = await stage().working({ workflows: [lone], concurrency: 12 })
    await startMany(second, lone, 30, { tenant: 'a' })
    await expect.poll(() => alone.length).toBe(12)
    expect((await second.runs.list({ status: 'queued' })).items).toHaveLength(18)
    held.open()
  })

  it("takes a tenant's runs by priority and then age, across workflows", async () => {
    const began = []
    const flow = recording(began)
    const other = workflow({ name: 'other' }, (ctx, label) =>
      ctx.step('work', () => began.push(label)),
    )
    const engine = await stage().open({ workflows: [flow, other] })
    await engine.start(other, 'low', { priority: -1 })
    await engine.start(other, 'old')
    await engine.start(flow, 'middle')
    await engine.start(other, 'young')
    await engine.start(flow, 'high', { priority: 5 })
    await engine.work({ concurrency: 1 })
    await expect.poll(() => began).toEqual(['high', 'old', 'middle', 'young', 'low'])
  })

  it('shares a queue with others, and no run goes to two of them', async () => {
    const began = []
    const flow = recording(began)
    const { working } = stage()
    const engines = await Promise.all(
      times(3, () => working({ workflows: [flow], concurrency: 7 })),
    )
    await Promise.all(times(300, (n) => run(engines[n % 3], flow, n, { tenant: `t${n % 5}` })))
    expect(began.toSorted((a, b) => a - b)).toEqual(times(300, (n) => n))
  })

  it('spends no slot on a run that waits, for long or for a moment', async () => {
    let inside = 0
    let most = 0
    const work = async () => {
      most = Math.max(most, ++inside)
      await new Promise((resolve) => setTimeout(resolve, 2))
      inside--
    }
    const flow = workflow({ name: 'flow' }, async (ctx, wait) => {
      await ctx.step('before', work)
      await ctx.sleep('wait', wait)
      await ctx.step('after', work)
    })
    const engine = await stage().working({ workflows: [flow], concurrency: 2 })
    await Promise.all(times(10, () => engine.start(flow, '1h')))
    await Promise.all(times(20, (n) => run(engine, flow, n * 10)))
    expect(most).toBeLessThanOrEqual(2)
    expect((await engine.runs.list({ status: 'waiting' })).items).toHaveLength(10)
  })

  it('drains: the step in flight finishes, nothing new starts, and another worker goes on', async () => {
    const ran = []
    const first = gate()
    const flow = workflow({ name: 'flow' }, async (ctx, label) => {
      await ctx.step('first', () => first.pass(ran.push(`${label} first`)))
      await ctx.step('second', () => ran.push(`${label} second`))
    })
    const engine = await stage().working({ workflows: [flow], lease: '1h' })
    const { id } = await engine.start(flow, 'a')
    await first.reached
    const stopped = engine.worker.stop()
    const later = await engine.start(flow, 'b')
    first.open()
    await stopped
    expect(ran).toEqual(['a first'])
    expect((await engine.runs.get(id)).status).toBe('queued')

    await engine.work({ concurrency: 1 })
    await Promise.all([engine.result(id), engine.result(later.id)])
    expect(ran).toEqual(['a first', 'a second', 'b first', 'b second'])
  })

  it('aborts a step that outlasts the drain, and hands its run back at no cost in attempts', async () => {
    const began = gate()
    const attempts = []
    const flow = workflow({ name: 'flow' }, (ctx) =>
      ctx.step('long', async ({ abortSignal, attempt }) => {
        if (attempts.push(attempt) > 1) return 'done'
        void began.pass()
        await once(abortSignal, 'abort')
        throw abortSignal.reason
      }),
    )
    const engine = await stage().working({ workflows: [flow], lease: '1h' })
    const { id } = await engine.start(flow)
    await began.reached
    await engine.worker.stop({ timeout: 20 })
    await untilRun(engine, id, 'queued')
    await engine.work()
    expect([await engine.result(id), attempts]).toEqual(['done', [1, 1]])
  })
})
