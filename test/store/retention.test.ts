import { capacity, effect, PermanentError, workflow } from 'certeza'
import { expect, it } from 'vitest'
import { sweepRuns } from '../../src/engine/control/retention.ts'
import { gate, onBothDatabases, run, times, untilRun } from '../support/engine.ts'

const DAY = 86_400_000
const plain = workflow({ name: 'plain' }, (_, input) => input)

onBothDatabases('retention', (stage) => {
  /** A working engine with no retention of its own, whose runs a test can age and sweep. */
  async function scene(code) {
    const place = stage()
    const engine = await place.working(code)
    const sql = async (text, values?) => {
      const qualified = text.replaceAll('certeza.', `${place.schema}.`)
      return (await engine.transaction((tx) => tx.query(qualified, values))).rows
    }
    /** All that has ended did so two days earlier. */
    const age = () => sql(`UPDATE certeza.run_ends SET ended_at = ended_at - interval '2 days'`)
    const start = { at: 0, id: '00000000-0000-0000-0000-000000000000' }
    async function batch(after = start) {
      const argument = JSON.stringify({ retentionMs: DAY, after })
      return (await sql(`SELECT ${sweepRuns}($1::jsonb) AS next`, [argument]))[0].next
    }
    /** One pass, as a worker with a retention of a day makes it. */
    async function sweep() {
      for (let next = await batch(); next; ) next = await batch(next)
    }
    const count = async (table) => (await sql(`SELECT count(*)::int n FROM certeza.${table}`))[0].n
    return { place, engine, sql, age, batch, sweep, count }
  }

  function receiver(more = {}) {
    const keys = []
    const send = async (_, { key }) => keys.push(key)
    return { keys, ship: effect({ name: 'ship', send, ...more }) }
  }

  it('is off until configured, and then a worker deletes old runs and frees their keys', async () => {
    const { place, engine, age, count } = await scene({ workflows: [plain] })
    const { id } = await engine.start(plain, 'old', { key: 'k' })
    await engine.result(id)
    await age()
    await place.working({ workflows: [plain] })
    const recent = await engine.start(plain, 'recent')
    await engine.result(recent.id)
    const live = await engine.start(plain, 'live', { at: new Date('2999-01-01') })
    expect(await count('runs')).toBe(3)

    await place.working({ workflows: [plain], retention: '1d' })
    await expect.poll(() => count('runs')).toBe(2)
    expect((await engine.runs.list()).items).toMatchObject([{ id: live.id }, { id: recent.id }])
    await expect(engine.result(id)).rejects.toMatchObject({ code: 'not_found' })
    expect(await run(engine, plain, 'another input', { key: 'k' })).toBe('another input')
    await expect(place.open({ retention: '30 days' })).rejects.toThrow('retention is "30 days"')
  })

  it('leaves no row of a run in any table', async () => {
    const paced = capacity({ name: 'paced', slots: 1, rate: { count: 100, per: 1 } })
    const { ship } = receiver({ capacity: paced })
    const child = workflow({ name: 'child' }, (ctx) => ctx.effect('ship', ship))
    const everything = workflow({ name: 'everything' }, async (ctx) => {
      await ctx.step('step', () => 1, { capacity: paced })
      await ctx.effect('shared', ship, undefined, { intent: 'once' })
      await ctx.child('child', child)
      await ctx.start('detached', child)
      await ctx.start('coalesced', plain, 1, { coalesce: 'k' })
      await ctx.start('deduped', plain, 1, { dedupe: { key: 'k', window: 1 } })
      await Promise.race([
        ctx.ask('ask', { title: 'Go?', choices: ['go'] }),
        ctx.sleep('enough', 20),
      ])
      throw new PermanentError('Stop')
    })
    const code = { workflows: [everything, child, plain], effects: [ship] }
    const { place, engine, sql, age, sweep, count } = await scene(code)
    const { id } = await engine.start(everything, undefined, { key: 'k' })
    await untilRun(engine, id, 'failed')
    await untilRun(engine, (await engine.runs.rerun(id, { from: 'step' })).id, 'failed')
    await engine.runs.cancel((await engine.start(plain, 1, { at: new Date('2999-01-01') })).id)
    await expect.poll(() => count('queue')).toBe(0)
    await age()
    await sweep()

    const tables = await sql('SELECT tablename FROM pg_tables WHERE schemaname = $1', [
      place.schema,
    ])
    const occupied = []
    // Tallies hold counts by tenant and name, and nothing of any one run.
    const others = tables.filter(({ tablename }) => !/^tall(ies|y_changes)$/.test(tablename))
    for (const { tablename } of others) if (await count(tablename)) occupied.push(tablename)
    expect(occupied.sort()).toEqual(['capacities', 'migrations', 'workers'])
  })

  it('deletes in batches of at most 500 runs', async () => {
    const { engine, age, batch, sweep, count } = await scene({ workflows: [plain] })
    await Promise.all(times(620, () => run(engine, plain)))
    await age()
    await batch()
    expect(await count('runs')).toBe(120)
    await sweep()
    expect(await count('runs')).toBe(0)
  })

  it('clears a chain of runs that each started the next in one pass', async () => {
    const link = workflow({ name: 'link' }, async (ctx, left) => {
      if (left > 0) await ctx.start('next', link, left - 1)
    })
    const { engine, age, sweep, count } = await scene({ workflows: [link] })
    await engine.start(link, 9)
    await expect.poll(() => count('run_ends')).toBe(10)
    await age()
    await sweep()
    expect(await count('runs')).toBe(0)
  })

  it("keeps a run, and its parent, until its effect's doubt is closed", async () => {
    const { ship } = receiver({ send: () => Promise.reject(new Error('No answer')) })
    const child = workflow({ name: 'child' }, async (ctx) => {
      await ctx.effect('ship', ship, undefined, { optional: true })
    })
    const parent = workflow({ name: 'parent' }, (ctx) => ctx.child('child', child))
    const code = { workflows: [parent, child, plain], effects: [ship] }
    const { engine, age, sweep, count } = await scene(code)
    await run(engine, parent)
    await run(engine, plain)
    await age()
    await sweep()
    expect(await count('runs')).toBe(2)
    const [doubt] = (await engine.effects.list({ certainty: 'unknown' })).items
    await engine.effects.confirm(doubt.id, { by: 'operator', reference: 'S1', result: 1 })
    await sweep()
    expect([await count('runs'), await count('effects')]).toEqual([0, 0])
  })

  it('keeps an effect that a callback confirmed while its send is in flight', async () => {
    const sending = gate()
    const { ship } = receiver({ send: (_, { key }) => sending.pass(key) })
    const order = workflow({ name: 'order' }, (ctx) => ctx.effect('ship', ship))
    const { engine, age, sweep, count } = await scene({ workflows: [order], effects: [ship] })
    const { id } = await engine.start(order)
    await engine.effects.report({ name: 'ship', key: await sending.reached, reference: 'S1' })
    await engine.result(id)
    await age()
    await sweep()
    expect(await count('effects')).toBe(1)
    sending.open()
    await expect.poll(() => count('queue')).toBe(0)
    await sweep()
    expect(await count('effects')).toBe(0)
  })

  it('never lets a rerun repeat an effect, of its own, a child or a detached run', async () => {
    const { keys, ship } = receiver()
    const child = workflow({ name: 'child' }, (ctx) => ctx.effect('ship', ship))
    const order = workflow({ name: 'order' }, async (ctx) => {
      await ctx.step('first', () => 1)
      await ctx.effect('ship', ship)
      await ctx.child('child', child)
      await ctx.start('detached', child)
      await ctx.start('coalesced', child, undefined, { coalesce: 'k' })
    })
    const code = { workflows: [order, child], effects: [ship] }
    const { engine, age, sweep, count } = await scene(code)
    const allEnded = () => expect.poll(() => count('queue')).toBe(0)
    let { id } = await engine.start(order)
    await allEnded()
    for (let round = 0; round < 3; round++) {
      await age()
      id = (await engine.runs.rerun(id, { from: 'first' })).id
      await sweep()
      await allEnded()
      await sweep()
    }
    expect(keys).toHaveLength(4)
    await age()
    await sweep()
    await expect(engine.runs.rerun(id)).rejects.toMatchObject({ code: 'not_found' })
  })

  it('keeps a shared intent until its last run goes, and a run until its dedupe window ends', async () => {
    const { keys, ship } = receiver()
    const order = workflow({ name: 'order' }, (ctx) =>
      ctx.effect('ship', ship, undefined, { intent: 'once' }),
    )
    const { engine, age, sweep, count } = await scene({
      workflows: [order, plain],
      effects: [ship],
    })
    const dedupe = { key: 'k', window: '30d' }
    await run(engine, plain, 'first', { dedupe })
    for (let round = 0; round < 3; round++) {
      await age()
      await run(engine, order)
      await sweep()
    }
    expect([keys.length, await count('runs')]).toEqual([1, 2])
    expect(await run(engine, plain, 'second', { dedupe })).toBe('first')
  })
})
