import { capacity, NoCapacity, workflow } from 'certeza'
import { expect, it } from 'vitest'
import { run, times } from '../support/engine.ts'
import { withTestEngines } from '../testing/support.ts'
import { caller, forStepsAndEffects, join, positionOf, results } from './support.ts'

withTestEngines('the pace of a capacity', (open) => {
  forStepsAndEffects((kind) => {
    it('lets no more than `count` begin in any window of `per`', async () => {
      const paced = capacity({ name: 'paced', slots: 2, rate: { count: 3, per: '1h' } })
      let begun = 0
      const { flow, code } = caller(kind, paced, async () => ++begun)
      const engine = await open(code)
      await run(engine, flow)
      await engine.skip('30m')
      await Promise.all(times(7, () => engine.start(flow)))
      const counts = []
      for (const wait of ['20m', '20m', '30m', '30m', '30m']) {
        await engine.skip(wait)
        counts.push(begun)
      }
      expect(counts).toEqual([3, 4, 6, 7, 8])
    })

    it('NoCapacity holds the line, keeps the place across tenants and spends no attempt', async () => {
      const calls = []
      const { flow, code } = caller(kind, capacity({ name: 'one', slots: 1 }), async (name) => {
        if (calls.push(name) <= 3) throw new NoCapacity({ retryAfter: '10m' })
        return name
      })
      const engine = await open(code)
      const ids = [(await engine.start(flow, 'm1', { tenant: 'm' })).id]
      await engine.settle()
      for (const name of ['m2', 'a1', 'z1']) {
        ids.push(await join(engine, flow, name, { tenant: name[0] }))
      }
      await engine.skip('9m')
      expect(calls).toEqual(['m1'])
      expect(await Promise.all(ids.map((id) => positionOf(engine, id)))).toEqual([1, 4, 3, 2])
      const { heldUntil, inUse } = await engine.capacities.get('one')
      expect([heldUntil > (await engine.now()), inUse]).toEqual([true, 0])
      expect(await results(engine, ids)).toEqual(['m1', 'm2', 'a1', 'z1'])
      expect(calls).toEqual(['m1', 'm1', 'm1', 'm1', 'z1', 'a1', 'm2'])
    })

    it('NoCapacity with no capacity declared delays only its own run, and spends no attempt', async () => {
      const calls = []
      const { flow, code } = caller(kind, undefined, async (name) => {
        calls.push(name)
        if (name === 'refused' && calls.length < 6) throw new NoCapacity({ retryAfter: '10m' })
        return name
      })
      const engine = await open(code)
      const { id } = await engine.start(flow, 'refused')
      await engine.skip('15m')
      await run(engine, flow, 'other')
      expect(calls).toEqual(['refused', 'refused', 'other'])
      expect(await engine.result(id)).toBe('refused')
      expect(calls).toHaveLength(6)
    })
  })

  it('a failed attempt frees its slot for the length of its backoff', async () => {
    const options = { capacity: capacity({ name: 'one', slots: 1 }), retry: { delay: '1m' } }
    const calls = []
    const flaky = workflow({ name: 'flaky' }, (ctx, name) =>
      ctx.step(
        'call',
        ({ attempt }) => {
          if (calls.push(`${name} ${attempt}`) === 1) throw new Error('Try later')
        },
        options,
      ),
    )
    const engine = await open({ workflows: [flaky] })
    const { id } = await engine.start(flaky, 'a')
    await engine.settle()
    await run(engine, flaky, 'b')
    await engine.result(id)
    expect(calls).toEqual(['a 1', 'b 1', 'a 2'])
  })
})
