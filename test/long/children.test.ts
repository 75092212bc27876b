import { setTimeout as sleep } from 'node:timers/promises'
import { PermanentError, StepError, workflow } from 'certeza'
import { expect, it } from 'vitest'
import { z } from 'zod'
import { onBothDatabases, run, times, untilRun } from '../support/engine.ts'
import { childrenOf, startWaiting, waiter } from './support.ts'

const typed = workflow({ name: 'typed', input: z.object({ n: z.number() }) }, (_, { n }) => n)

/** A parent that gives its child's output, or what it caught. */
const parentOf = (child) =>
  workflow({ name: 'parent' }, (ctx, input) => ctx.child('only', child, input).catch((e) => e))

onBothDatabases('children', (stage) => {
  it('finishes 25 parents with 10 children each on 5 slots, never more than 5 steps at once', async () => {
    const steps = { now: 0, most: 0, all: 0 }
    const child = workflow({ name: 'child' }, (ctx, n) =>
      ctx.step('work', async () => {
        steps.all++
        steps.most = Math.max(steps.most, ++steps.now)
        await sleep(5)
        steps.now--
        return n
      }),
    )
    const parent = workflow({ name: 'parent' }, (ctx, base) =>
      Promise.all(times(10, (n) => ctx.child(`child:${n}`, child, base + n))),
    )
    const engine = await stage().working({ workflows: [parent, child], concurrency: 5 })
    const results = await Promise.all(times(25, (n) => run(engine, parent, n * 10)))
    expect(results.flat()).toEqual(times(250, (n) => n))
    expect(steps.all).toBe(250)
    expect(steps.most).toBeLessThanOrEqual(5)
  })

  it('does not replay a parent once per finished child, even on one slot', async () => {
    let passes = 0
    const parent = workflow({ name: 'parent' }, (ctx) => {
      passes++
      return Promise.all(times(100, (n) => ctx.child(`child:${n}`, typed, { n })))
    })
    const engine = await stage().working({ workflows: [parent, typed], concurrency: 1 })
    expect(await run(engine, parent)).toEqual(times(100, (n) => n))
    expect(passes).toBeLessThan(25)
  })

  it('wakes the parent of a child that fails, with its error as the cause', async () => {
    const child = workflow({ name: 'child' }, async (ctx) => {
      await ctx.waitForSignal('go')
      throw new PermanentError('No such room')
    })
    const parent = parentOf(child)
    const engine = await stage().working({ workflows: [parent, child] })
    const id = await startWaiting(engine, parent)
    await engine.signal((await childrenOf(engine, id, 1)).only.id, 'go')
    const error = await engine.result(id)
    expect(error).toBeInstanceOf(StepError)
    expect(error).toMatchObject({ step: 'only', cause: { message: 'No such room' } })
  })

  it.for(['waiting', 'queued'])(
    'wakes the parent of a %s child that is cancelled',
    async (when) => {
      const parent = parentOf(waiter)
      const workflows = when === 'waiting' ? [parent, waiter] : [parent]
      const engine = await stage().working({ workflows })
      const id = await startWaiting(engine, parent)
      const { only } = await childrenOf(engine, id, 1)
      await untilRun(engine, only.id, when)
      await engine.runs.cancel(only.id)
      expect(await engine.result(id)).toMatchObject({
        name: 'StepError',
        cause: { name: 'Cancelled' },
      })
    },
  )

  it("shows each child as a run of its own, with its parent's tenant and priority", async () => {
    const parent = parentOf(typed)
    const engine = await stage().working({ workflows: [parent, typed] })
    const { id } = await engine.start(parent, { n: 7 }, { tenant: 'acme', priority: 3 })
    await engine.result(id)
    expect((await childrenOf(engine, id, 1)).only).toMatchObject({
      ...{ workflow: 'typed', tenant: 'acme', priority: 3, status: 'completed' },
      ...{ input: { n: 7 }, output: 7, parent: { id, step: 'only' } },
    })
  })

  it('starts no child with an invalid input, and tells the parent which field is wrong', async () => {
    const parent = parentOf(typed)
    const engine = await stage().working({ workflows: [parent, typed] })
    expect(await run(engine, parent, { n: 'seven' })).toMatchObject({
      name: 'StepError',
      cause: { code: 'invalid_input', message: expect.stringMatching(/"typed" is not valid. n: /) },
    })
    expect((await engine.runs.list({ workflow: 'typed' })).items).toEqual([])
  })

  it.for(['completed', 'failed'])(
    'cancels the children that a %s parent leaves',
    async (status) => {
      const parent = workflow({ name: 'parent' }, async (ctx) => {
        await Promise.race(['first', 'second'].map((name) => ctx.child(name, waiter)))
        if (status === 'failed') throw new Error('No good')
      })
      const engine = await stage().working({ workflows: [parent, waiter] })
      const { id } = await engine.start(parent)
      const { first, second } = await childrenOf(engine, id, 2)
      await engine.signal(first.id, 'go')
      await untilRun(engine, id, status)
      await untilRun(engine, second.id, 'cancelled')
      expect((await engine.runs.history(second.id)).items).toContainEqual(
        expect.objectContaining({ event: 'cancelling', note: 'Its parent ended without it' }),
      )
    },
  )
})

onBothDatabases('detached runs', (stage) => {
  const starter = workflow({ name: 'starter' }, async (ctx, starts) => {
    const results = []
    for (const [n, [input, rule]] of starts.entries()) {
      results.push(await ctx.start(`start:${n}`, waiter, input, rule).catch((error) => error))
    }
    return results
  })
  const workflows = [starter, waiter]

  it('outlives a starter that ends without awaiting the start', async () => {
    const flow = workflow({ name: 'flow' }, (ctx) => {
      void ctx.start('one', waiter)
      void ctx.start('two', waiter, undefined, { key: 'k' })
    })
    const engine = await stage().working({ workflows: [flow, waiter] })
    const { id } = await engine.start(flow)
    await engine.result(id)
    const { items } = await engine.runs.list({ parent: id })
    expect(items.map(({ key }) => key)).toEqual(['k', null])
    for (const detached of items) {
      await engine.signal(detached.id, 'go', 'alive')
      expect(await engine.result(detached.id)).toBe('alive')
    }
  })

  it.for([{ key: 'k' }, { dedupe: { key: 'k', window: '1h' } }])(
    'shares the run of %j with starts from outside',
    async (rule) => {
      const engine = await stage().working({ workflows })
      const [first, second] = await run(
        engine,
        starter,
        times(2, () => ['same', rule]),
      )
      expect([first.created, second]).toEqual([true, { id: first.id, created: false }])
      expect(await engine.start(waiter, 'same', rule)).toEqual(second)
    },
  )

  it('folds coalesced starts into one more run, with the last input', async () => {
    const engine = await stage().working({ workflows })
    const [first, second, third] = await run(
      engine,
      starter,
      times(3, (n) => [n, { coalesce: 'k' }]),
    )
    expect(third).toEqual({ id: second.id, created: false })
    expect(await engine.runs.get(second.id)).toMatchObject({
      input: 2,
      waitingFor: [{ kind: 'run', runId: first.id }],
    })
  })

  it('refuses a key that has another input, even if the worker died before recording that', async () => {
    const flow = workflow({ name: 'flow' }, async (ctx) => {
      const outcome = await ctx.start('start', waiter, 'other', { key: 'k' }).catch((e) => e.cause)
      await ctx.waitForSignal('go')
      return outcome
    })
    const { working, schema } = stage()
    const engine = await working({ workflows: [flow, waiter] })
    await engine.start(waiter, 'first', { key: 'k' })
    const [whole, cut] = await Promise.all(times(2, () => startWaiting(engine, flow)))
    // The journal as it stands between the start's two commits.
    await engine.transaction((sql) =>
      sql.query(`DELETE FROM ${schema}.journal WHERE run_id = $1 AND seq > 1`, [cut]),
    )
    for (const id of [whole, cut]) {
      await engine.signal(id, 'go')
      expect(await engine.result(id)).toMatchObject({ code: 'conflict' })
    }
  })
})
