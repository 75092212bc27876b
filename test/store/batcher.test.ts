import { setImmediate } from 'node:timers/promises'
import { workflow } from 'certeza'
import { expect, it } from 'vitest'
import { Batcher } from '../../src/store/batcher.ts'
import {
  gate,
  onBothDatabases,
  onPostgres,
  query,
  run,
  times,
  untilRun,
} from '../support/engine.ts'
import { openProxy } from '../support/proxy.ts'

const echo = workflow({ name: 'echo' }, (ctx, input) => ctx.step('echo', () => input))
const listening = workflow(
  { name: 'listening' },
  async (ctx) => (await ctx.waitForSignal('go')).payload,
)

it('writes that trickle in, one to a turn of the event loop, share commits', async () => {
  const flushed = []
  const batcher = new Batcher(undefined, {
    async flush(items) {
      flushed.push(items)
      return items
    },
  })
  const added = []
  for (let item = 0; item < 200; item++) {
    added.push(batcher.add(item))
    await setImmediate()
  }
  expect(await Promise.all(added)).toEqual(times(200, (item) => item))
  expect(flushed.length).toBeLessThan(50)
})

onBothDatabases('group commit', (stage) => {
  it('one bad row fails alone', async () => {
    const { working, schema } = stage()
    const engine = await working({ workflows: [echo] })
    await engine.transaction((tx) =>
      tx.query(`ALTER TABLE ${schema}.runs ADD CHECK (tenant <> 'bad')`),
    )
    const tenantOf = (index) => (index % 17 === 3 ? 'bad' : 'good')
    const outcomes = await Promise.all(
      times(40, (index) =>
        run(engine, echo, index, { tenant: tenantOf(index) }).catch(() => 'refused'),
      ),
    )
    expect(outcomes).toEqual(times(40, (index) => (tenantOf(index) === 'bad' ? 'refused' : index)))
  })
})

onPostgres('group commit', (stage) => {
  /** Leaves a transaction open once `work` is done, until the function that it gives is called. */
  async function holding(engine, work) {
    const hold = gate()
    const committed = engine.transaction(async (transaction) => hold.pass(await work(transaction)))
    await hold.reached
    return () => {
      hold.open()
      return committed
    }
  }

  it('acknowledged means committed: another connection sees each write at once', async () => {
    const { working, schema } = stage()
    const count = async (table, column, id) =>
      (await query(`SELECT FROM ${schema}.${table} WHERE ${column} = $1`, [id])).length
    const checking = workflow({ name: 'checking' }, async (ctx) => {
      await ctx.step('first', () => 1)
      const steps = await ctx.step('look', () => count('journal', 'run_id', ctx.runId))
      await ctx.waitForSignal('go')
      return steps
    })
    const engine = await working({ workflows: [checking] })
    async function observe() {
      const { id } = await engine.start(checking)
      const runs = await count('runs', 'id', id)
      await engine.signal(id, 'go')
      return [runs, await count('messages', 'run_id', id), await engine.result(id)]
    }
    expect(await Promise.all(times(5, observe))).toEqual(times(5, () => [1, 1, 1]))
  })

  it('starts that come together share commits', async () => {
    const proxy = await openProxy()
    const engine = await stage().open({ database: proxy.url })
    const before = proxy.answers()
    const started = await Promise.all(times(1200, (index) => engine.start(echo, index)))
    expect(new Set(started.map(({ id }) => id)).size).toBe(1200)
    expect(proxy.answers() - before).toBeLessThan(20)
  })

  it('start keys held by an open transaction hold up no other start, however many', async () => {
    const engine = await stage().working({ workflows: [echo] })
    const start = (index, more?) => engine.start(echo, index, { key: `key-${index}`, ...more })
    const firsts = []
    const commit = await holding(engine, async (transaction) => {
      for (let index = 0; index < 60; index++) firsts.push(await start(index, { transaction }))
    })
    const held = times(60, start)
    const others = times(10, (index) => run(engine, echo, index))
    expect(await Promise.all(others)).toEqual(times(10, (index) => index))
    expect(await run(engine, echo, 'later')).toBe('later')
    await commit()
    expect(await Promise.all(held)).toEqual(firsts.map(({ id }) => ({ id, created: false })))
  })

  it("a run held by an open transaction holds up no other run's steps or signals", async () => {
    const step = gate()
    let arrived = 0
    const gated = workflow({ name: 'gated' }, (ctx) =>
      ctx.step('work', () => step.pass(arrived++).then(() => 'done')),
    )
    const engine = await stage().working({ workflows: [gated, listening] })
    const [held, ...others] = await Promise.all(times(5, () => engine.start(gated)))
    const free = await engine.start(listening)
    await expect.poll(() => arrived).toBe(5)
    await untilRun(engine, free.id, 'waiting')
    const commit = await holding(engine, (transaction) =>
      engine.signal(held.id, 'note', 1, { transaction }),
    )

    step.open()
    const heldSignal = engine.signal(held.id, 'note', 2).catch(({ name }) => name)
    await engine.signal(free.id, 'go', 'heard')
    for (const { id } of others) expect(await engine.result(id)).toBe('done')
    expect(await engine.result(free.id)).toBe('heard')
    expect(await engine.runs.get(held.id)).toMatchObject({ status: 'running' })
    await commit()
    await heldSignal
    expect(await engine.result(held.id)).toBe('done')
  })

  it("an application's open transactions cannot take the worker's connections", async () => {
    const engine = await stage().working({ workflows: [echo] })
    const commits = await Promise.all(times(10, () => holding(engine, (tx) => tx.query('SELECT'))))
    expect(await run(engine, echo, 'unhindered')).toBe('unhindered')
    await Promise.all(commits.map((commit) => commit()))
  })
})
