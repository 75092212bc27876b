import { capacity, effect, workflow } from 'certeza'
import { expect, it } from 'vitest'
import { gate, run } from '../support/engine.ts'
import { withTestEngines } from './support.ts'

function shop({ lookup = true, send = async () => {}, ...options } = {}) {
  const calls = []
  const shipments = []
  const ship = effect({
    name: 'ship',
    async send(_, { key }) {
      shipments.push({ id: `S${shipments.length + 1}`, key })
      await send()
      return shipments.at(-1)
    },
    lookup: lookup ? async (_, { key }) => shipments.filter((one) => one.key === key) : undefined,
  })
  const order = workflow({ name: 'order' }, async (ctx) => {
    await ctx.step('quote', () => calls.push('quote'))
    await ctx.step('pack', ({ attempt }) => calls.push(`pack ${attempt}`), options)
    return (await ctx.effect('ship', ship, undefined, options)).id
  })
  return { calls, shipments, order, code: { workflows: [order], effects: [ship] } }
}

withTestEngines("the test engine's faults", (open) => {
  it('loseReply costs a step an attempt, and an effect is looked up and not sent again', async () => {
    const { calls, shipments, order, code } = shop()
    const engine = await open(code)
    engine.loseReply('pack')
    engine.loseReply('pack')
    engine.loseReply('ship')
    expect(await run(engine, order)).toBe('S1')
    expect(calls).toEqual(['quote', 'pack 1', 'pack 2', 'pack 3'])
    expect(shipments).toHaveLength(1)
    expect((await engine.effects.list()).items).toMatchObject([{ certainty: 'confirmed' }])
  })

  it('crashAt repeats only the unfinished step, and gives its capacity slot back', async () => {
    const { calls, shipments, order, code } = shop({ capacity: capacity({ name: 'c', slots: 1 }) })
    const engine = await open(code)
    for (const step of ['pack', 'pack', 'ship']) engine.crashAt(step)
    expect(await run(engine, order)).toBe('S1')
    expect(calls).toEqual(['quote', 'pack 1', 'pack 1', 'pack 1'])
    expect(shipments).toHaveLength(1)
  })

  it('either fault leaves an effect that cannot be checked to a person', async () => {
    const { shipments, order, code } = shop({ lookup: false })
    const engine = await open(code)
    for (const fault of [engine.loseReply, engine.crashAt]) {
      fault('ship')
      await expect(run(engine, order)).rejects.toThrow("state: 'needs_person'")
    }
    expect(shipments).toHaveLength(2)
    expect((await engine.effects.list({ certainty: 'unknown' })).items).toHaveLength(2)
  })

  it('restart kills the worker for good: the answer to its send is never recorded', async () => {
    const sending = gate()
    const { calls, shipments, order, code } = shop({ lookup: false, send: sending.pass })
    const engine = await open(code)
    const { id } = await engine.start(order)
    await sending.reached
    await engine.restart()
    await engine.settle()
    sending.open()
    await engine.skip('1h')
    expect(await engine.runs.get(id)).toMatchObject({ status: 'waiting', certainty: 'unknown' })
    expect([calls, shipments.length]).toEqual([['quote', 'pack 1'], 1])
  })

  it('close fails the test when a fault never happened, and names the step that was meant', async () => {
    const { order, code } = shop()
    const engine = await open(code)
    engine.loseReply('shipp')
    await run(engine, order)
    engine.crashAt('pack')
    await expect(engine.close()).rejects.toThrow(
      /loseReply\("shipp"\) never happened.*Did you mean "ship"\?\ncrashAt\("pack"\).*Arm it before/,
    )
    await expect(engine.now()).rejects.toMatchObject({ code: 'closed' })
  })
})
