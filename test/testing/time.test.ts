import { workflow } from 'certeza'
import { createTestEngine } from 'certeza/testing'
import { expect, it } from 'vitest'
import { gate, onPostgres, postgresUrl, query, run, times } from '../support/engine.ts'
import { withTestEngines } from './support.ts'

const HOUR = 3_600_000

const refund = workflow({ name: 'refund' }, async (ctx) => {
  const { choice } = await ctx.ask('review', { title: 'Refund?', choices: ['accept', 'reject'] })
  return choice
})
const nap = workflow({ name: 'nap' }, async (ctx, hours) => {
  const from = ctx.now()
  await ctx.sleep('nap', hours * HOUR)
  return Math.round((ctx.now() - from) / HOUR)
})

withTestEngines("the test engine's clock", (open) => {
  it('lets a run wait a week for a person, from the date that the test chose', async () => {
    const engine = await open({ workflows: [refund], now: new Date('2020-02-25T10:00Z') })
    const { id } = await engine.start(refund)
    await engine.skip('7d')
    expect(await engine.runs.get(id)).toMatchObject({ waitingFor: [{ kind: 'task' }] })
    const [task] = (await engine.tasks.list()).items
    await engine.tasks.decide(task.id, { choice: 'accept', by: 'reviewer' })
    expect(await engine.result(id)).toBe('accept')
    expect((await engine.runs.get(id)).endedAt.toISOString()).toMatch(/^2020-03-03T10:0/)
  })

  it('stops at each thing that falls due, in order, and no further than it was asked', async () => {
    const engine = await open({ workflows: [nap] })
    const ids = []
    for (const hours of [30, 2, 11, 50]) ids.push((await engine.start(nap, hours)).id)
    const outputs = () => Promise.all(ids.map(async (id) => (await engine.runs.get(id)).output))
    await engine.settle()
    expect((await engine.runs.list({ status: 'waiting' })).items).toHaveLength(4)
    await engine.skip('1d')
    await engine.skip(new Date((await engine.now()).getTime() + 24 * HOUR))
    expect(await outputs()).toEqual([30, 2, 11, undefined])

    const before = await engine.now()
    await engine.skip(new Date(0))
    expect((await engine.now()) >= before).toBe(true)
    await expect(engine.skip(new Date('soon'))).rejects.toThrow('The time to skip to is Invalid')
    await expect(engine.skip('1 week')).rejects.toThrow('is not a duration')
  })

  it('gives many results at once, also to a tenant, and costs no run its lease', async () => {
    const engine = await open({ workflows: [nap] })
    const clients = [engine, engine.tenant('acme')]
    const results = await Promise.all(
      times(8, async (index) => run(clients[index % 2], nap, index + 1)),
    )
    expect(results).toEqual(times(8, (index) => index + 1))
    for (const { id } of (await engine.runs.list()).items) {
      expect(JSON.stringify(await engine.runs.history(id))).not.toContain('interrupted')
    }
  })

  it('says at once what a run waits for when time cannot bring it', async () => {
    const absent = workflow({ name: 'absent' }, () => {})
    const engine = await open({ workflows: [refund, nap] })
    await engine.schedules.set({ name: 'daily', workflow: absent, cron: '0 0 * * *' })
    await expect(run(engine, refund)).rejects.toThrow(
      /will not end it.*kind: 'task'.*tasks\.decide/,
    )
    await expect(run(engine, absent)).rejects.toThrow(
      /kind: 'worker'.*available: false.*Add its workflow/,
    )
    const { id } = await engine.start(nap, 1)
    await engine.runs.pause(id)
    await expect(engine.result(id)).rejects.toThrow(`Run ${id} is paused`)
  })

  it('gives up on a step that hangs, and on a run that never stops, with the reason', async () => {
    const held = gate()
    const stuck = workflow({ name: 'stuck' }, (ctx) => ctx.step('dial', () => held.pass()))
    const endless = workflow({ name: 'endless' }, async (ctx) => {
      for (;;) await ctx.sleep('again', '1h')
    })
    const engine = await open({ workflows: [stuck, endless], timeout: '300ms' })
    await engine.start(stuck)
    await expect.poll(() => engine.settle().catch(String)).toMatch('Still running: "dial"')
    held.open()
    const { id } = await engine.start(endless)
    await expect.poll(() => engine.result(id).catch(String)).toMatch('keeps falling due')
  })
})

onPostgres('a test engine', () => {
  it('drops its schema when it is closed', async () => {
    const record = workflow({ name: 'record' }, () => {})
    const engine = await createTestEngine({ database: postgresUrl, workflows: [record] })
    const [{ name }] = await engine.transaction(async (transaction) => {
      await engine.start(record, undefined, { transaction })
      const locked = await transaction.query(
        `SELECT DISTINCT relnamespace::regnamespace::text AS name FROM pg_locks JOIN pg_class ON oid = relation
         WHERE pid = pg_backend_pid() AND relname = 'runs'`,
      )
      return locked.rows
    })
    expect(name).toMatch(/^certeza_test_/)
    await engine.close()
    expect(await query('SELECT FROM pg_namespace WHERE nspname = $1', [name])).toEqual([])
  })

  it('is refused without workflows, or with a mistyped option', async () => {
    await expect(createTestEngine({ database: postgresUrl })).rejects.toThrow('nothing to run')
    await expect(createTestEngine({ workflow: [] })).rejects.toThrow('Did you mean "workflows"?')
  })
})
