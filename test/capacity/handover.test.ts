import { capacity, effect, workflow } from 'certeza'
import { expect, it } from 'vitest'
import { gate, onBothDatabases, run } from '../support/engine.ts'
import { join, provider, results } from './support.ts'

onBothDatabases('a deploy that changes a capacity', (stage) => {
  function release(where, slots, send) {
    const scarce = capacity({ name: 'scarce', slots })
    const post = effect({ name: 'post', send, capacity: where === 'effect' ? scarce : undefined })
    const flow = workflow({ name: 'flow' }, (ctx, input) =>
      ctx.effect('post', post, input, where === 'call' ? { capacity: scarce } : {}),
    )
    return { workflows: [flow], effects: [post] }
  }

  it.each(['effect', 'call'])(
    'keeps new limits, given on the %s, over a backlog',
    async (where) => {
      const place = stage()
      const [before, after] = [provider(), provider()]
      const old = await place.working(release(where, 3, before.work))
      for (const name of 'abc') await old.start('flow', name)
      await before.until(3)
      const ids = []
      for (const name of 'defg') ids.push(await join(old, 'flow', name))
      const stopped = old.worker.stop()
      const hold = (tx, until) =>
        tx.query(`UPDATE ${place.schema}.capacities SET held_until = ${until}, due_at = now()`)
      await old.transaction((tx) => hold(tx, "now() + interval '1 hour'"))
      before.open()
      await stopped

      const engine = await place.working(release(where, 1, after.work))
      ids.push(await join(engine, 'flow', 'new'))
      await engine.transaction((tx) => hold(tx, 'NULL'))
      await after.until(1)
      expect(await engine.capacities.get('scarce')).toMatchObject({
        slots: 1,
        inUse: 1,
        waiting: 4,
      })
      after.open()
      await results(engine, ids)
      expect(await engine.capacities.get('scarce')).toMatchObject({ slots: 1 })
    },
  )

  it("applies a call's limits in place of the effect's own of the same name", async () => {
    const scarce = (slots) => capacity({ name: 'scarce', slots })
    const post = effect({ name: 'post', send: () => 1, capacity: scarce(5) })
    const flow = workflow({ name: 'flow' }, (ctx) =>
      ctx.effect('post', post, null, { capacity: scarce(2) }),
    )
    const engine = await stage().working({ workflows: [flow], effects: [post] })
    await run(engine, flow)
    expect(await engine.capacities.get('scarce')).toMatchObject({ slots: 2 })
  })
})

onBothDatabases("a step's new owner", (stage) => {
  /** A cancel has given the run a new owner, while the first attempt is still inside. */
  async function overtaken() {
    const first = gate()
    const seen = { calls: 0 }
    const one = capacity({ name: 'one', slots: 1 })
    const work = () => (++seen.calls === 1 ? first.pass() : undefined)
    const flow = workflow({ name: 'flow' }, (ctx) =>
      ctx.cleanup(() => ctx.step('call', work, { capacity: one })),
    )
    const place = stage()
    const engine = await place.working({ workflows: [flow] })
    const { id } = await engine.start(flow)
    await first.reached
    await engine.runs.cancel(id)
    await expect.poll(async () => (await engine.runs.get(id)).status).toBe('waiting')
    expect(seen.calls).toBe(1)
    return { engine, first, seen, place }
  }

  it('waits until the former one has left, and then goes in', async () => {
    const { engine, first, seen } = await overtaken()
    first.open()
    await expect.poll(() => seen.calls).toBe(2)
    await expect.poll(() => engine.capacities.get('one')).toMatchObject({ inUse: 0, waiting: 0 })
  })

  it("goes in when the former one's slot runs out", async () => {
    const { engine, first, seen, place } = await overtaken()
    // As if its worker had died: nobody renews this token, or leaves with it. Both times come sooner.
    await engine.transaction(async (tx) => {
      await tx.query(`UPDATE ${place.schema}.capacities SET due_at = due_at - interval '1 hour'`)
      await tx.query(
        `UPDATE ${place.schema}.capacity_tickets SET token = gen_random_uuid(), expires_at = now() + interval '1 second'`,
      )
    })
    await expect.poll(() => seen.calls).toBe(2)
    first.open()
  })
})
