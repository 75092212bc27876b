import { workflow } from 'certeza'
import { expect, it } from 'vitest'
import { failureOf, OPERATOR, shop, untilEffect } from '../effects/carrier.ts'
import { onBothDatabases, run, times, untilRun } from '../support/engine.ts'
import { once, startFailing } from './support.ts'

const fail = (ctx, name, fixed) =>
  ctx.step(name, () => fixed.yet || Promise.reject(new Error('Not yet')), once)

/** Holds something, does `work`, and lets the hold go if that fails. */
async function holding(ctx, log, work) {
  await ctx.step('hold', () => log.push('hold'))
  try {
    return await work()
  } catch (error) {
    await ctx.cleanup(() => ctx.step('release', () => log.push('release')))
    throw error
  }
}

onBothDatabases('A rerun that is given no step', (stage) => {
  it('keeps all that the run went on to do after a failure that it handled', async () => {
    const fixed = { yet: false }
    const flow = workflow({ name: 'flow' }, async (ctx) => {
      await fail(ctx, 'thumbnail', { yet: false }).catch(() => {})
      const { payload } = await ctx.waitForSignal('paid')
      if (!fixed.yet) throw new TypeError('A bug')
      return payload
    })
    const engine = await stage().working({ workflows: [flow] })
    const { id } = await engine.start(flow)
    await engine.signal(id, 'paid', 100)
    await untilRun(engine, id, 'failed')
    fixed.yet = true
    expect(await engine.result((await engine.runs.rerun(id)).id, { timeout: '20s' })).toBe(100)
  })

  it('takes the results of all the children that were repaired alone', async () => {
    const fixed = { yet: false }
    const part = workflow({ name: 'part' }, (ctx, n) => (n % 2 ? fail(ctx, 'read', fixed) : true))
    const whole = workflow({ name: 'whole' }, async (ctx) => {
      const parts = await Promise.allSettled(times(6, (n) => ctx.child(`part:${n}`, part, n)))
      if (parts.some(({ status }) => status === 'rejected')) throw new Error('Some failed')
      return parts.length
    })
    const engine = await stage().working({ workflows: [whole, part] })
    const id = await startFailing(engine, whole)
    fixed.yet = true
    for (const child of (await engine.runs.list({ parent: id, status: 'failed' })).items) {
      await engine.result((await engine.runs.rerun(child.id)).id)
    }
    fixed.yet = false
    expect(await engine.result((await engine.runs.rerun(id)).id)).toBe(6)
  })

  it("is refused once the run's cleanup, or a child's, may have undone its work", async () => {
    const log = []
    const fixed = { yet: false }
    const child = workflow({ name: 'child' }, (ctx) =>
      holding(ctx, log, () => fail(ctx, 'use', fixed)),
    )
    const parent = workflow({ name: 'parent' }, (ctx) => ctx.child('child', child))
    const engine = await stage().working({ workflows: [parent, child] })
    await expect(engine.runs.rerun(await startFailing(engine, parent))).rejects.toThrow(
      /cleanup of its child/,
    )
    const id = await startFailing(engine, child)
    await expect(engine.runs.rerun(id)).rejects.toThrow(/its cleanup may have undone.*`from`/)

    fixed.yet = true
    await engine.result((await engine.runs.rerun(id, { from: 'hold' })).id)
    expect(log).toEqual(['hold', 'release', 'hold', 'release', 'hold'])
  })

  it('is not made by a correction either, so a refunded order is not shipped', async () => {
    const { carrier, engine, start } = await shop(stage(), {
      script: [422],
      body: (ctx, ship, input) => holding(ctx, [], () => ctx.effect('ship', ship, input)),
    })
    const id = await start()
    await failureOf(engine, id)
    const refusal = await untilEffect(engine, id, { state: 'closed', actions: [] })
    await expect(
      engine.effects.correct(refusal.id, { ...OPERATOR, input: 'fixed' }),
    ).rejects.toThrow(/cleanup may have undone/)
    expect(carrier.shipments).toEqual([])
  })

  it('cleans up what it took over when it is cancelled before any worker has had it', async () => {
    const log = []
    const flow = workflow({ name: 'flow' }, async (ctx) => {
      await ctx.step('hold', () => log.push('hold'))
      await fail(ctx, 'use', { yet: false }).catch(async (error) => {
        if (error.name === 'Cancelled')
          await ctx.cleanup(() => ctx.step('release', () => log.push('release')))
        throw error
      })
    })
    const engine = await stage().working({ workflows: [flow] })
    const id = await startFailing(engine, flow)
    const rerun = await engine.transaction(async (transaction) =>
      engine.runs.cancel((await engine.runs.rerun(id, { transaction })).id, { transaction }),
    )
    await untilRun(engine, rerun.id, 'cancelled')
    expect(log).toEqual(['hold', 'release'])
  })

  it.each([[{ coalesce: 'k' }], [{ dedupe: { key: 'k', window: 0 } }]])(
    'finds the run that ctx.start gave with %j, although its key has lapsed',
    async (rule) => {
      const synced = []
      const sync = workflow({ name: 'sync' }, (ctx, n) => ctx.step('sync', () => synced.push(n)))
      const flow = workflow({ name: 'flow' }, (ctx) => ctx.start('kick', sync, 1, rule))
      const engine = await stage().working({ workflows: [flow, sync] })
      const { id } = await engine.start(flow)
      const first = await engine.result(id)
      await engine.result(first.id)
      expect(await engine.result((await engine.runs.rerun(id)).id)).toEqual({
        id: first.id,
        created: false,
      })
      await run(engine, sync, 2, rule)
      expect(synced).toEqual([1, 2])
    },
  )
})
