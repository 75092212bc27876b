import { setTimeout as sleep } from 'node:timers/promises'
import { RunEnded, workflow } from 'certeza'
import { expect, it } from 'vitest'
import {
  gate,
  onBothDatabases,
  onPostgres,
  query,
  run,
  times,
  untilRun,
} from '../support/engine.ts'
import { moveClock, startWaiting, story, waiter } from './support.ts'

const collector = workflow({ name: 'collector' }, async (ctx, { names, count }) => {
  const seen = []
  while (seen.length < count) {
    const { name, payload } = await ctx.waitForSignal(names)
    seen.push(`${name}:${payload}`)
  }
  return seen
})

onBothDatabases('signals', (stage) => {
  it('keeps early signals, in the order sent, across several names', async () => {
    const engine = await stage().open({ workflows: [collector] })
    const { id } = await engine.start(collector, { names: ['a', 'b'], count: 20 })
    const sent = times(20, (n) => [n % 3 ? 'a' : 'b', n])
    await engine.signal(id, 'other', 'ignored')
    await Promise.all(sent.map(([name, n]) => engine.signal(id, name, n)))
    await engine.work()
    expect(await engine.result(id)).toEqual(sent.map((signal) => signal.join(':')))
  })

  it('delivers a repeated name and key once, and knows the repeat after the end', async () => {
    const engine = await stage().working({ workflows: [collector] })
    const { id } = await engine.start(collector, { names: ['a', 'b'], count: 3 })
    const fates = await Promise.all(times(5, (n) => engine.signal(id, 'a', n, { key: 'k' })))
    expect(fates.map(({ delivered }) => delivered)).toEqual([true, false, false, false, false])
    await engine.signal(id, 'b', 'other name', { key: 'k' })
    await engine.signal(id, 'a', 'other key', { key: 'l' })
    expect(await engine.result(id)).toEqual(['a:0', 'b:other name', 'a:other key'])
    expect(await engine.signal(id, 'a', 9, { key: 'k' })).toEqual({ runId: id, delivered: false })
  })

  it.for([{ key: 'k' }, { dedupe: { key: 'k', window: '1h' } }, { coalesce: 'k' }])(
    'reaches a run by the key of the start %j, and says when that run has ended',
    async (rule) => {
      const engine = await stage().working({ workflows: [waiter] })
      const { id } = await engine.start(waiter, undefined, rule)
      const payload = { at: new Date(0), text: 'a\0b', big: 1n }
      const { runId } = await engine.signal({ workflow: waiter, key: 'k' }, 'go', payload)
      expect([runId, await engine.result(id)]).toEqual([id, payload])
      await expect(engine.signal({ workflow: 'waiter', key: 'k' }, 'go')).rejects.toThrow(RunEnded)
    },
  )

  it('refuses a run that has ended or never was, and bad arguments, each with its reason', async () => {
    const engine = await stage().open({ workflows: [waiter] })
    const { id } = await engine.start(waiter)
    await expect(engine.signal(id, '')).rejects.toThrow(/signal's name/)
    await expect(engine.signal(id, 'go', () => {})).rejects.toThrow(/cannot be stored/)
    await expect(engine.signal(id, 'go', 'x'.repeat(2 ** 20))).rejects.toThrow(/1 MiB/)
    await expect(engine.signal(id, 'go', 1, { kye: 'k' })).rejects.toThrow(/mean "key"/)
    for (const target of ['order-17', crypto.randomUUID(), { workflow: 'waiter', key: 'none' }]) {
      await expect(engine.signal(target, 'go')).rejects.toMatchObject({ code: 'not_found' })
    }
    await engine.runs.cancel(id)
    const refusal = await engine.signal(id, 'go').catch((error) => error)
    expect(refusal).toBeInstanceOf(RunEnded)
    expect(refusal.message).toContain('already ended (cancelled)')
    expect(await story(engine, id)).not.toContain('go received')
  })

  it('delivers a signal in a transaction only if that commits', async () => {
    const engine = await stage().working({ workflows: [waiter] })
    const id = await startWaiting(engine, waiter)
    const undone = engine.transaction(async (transaction) => {
      await engine.signal(id, 'go', 'rolled back', { transaction, key: 'k' })
      throw new Error('changed my mind')
    })
    await expect(undone).rejects.toThrow('changed my mind')
    await engine.transaction((transaction) =>
      engine.signal(id, 'go', 'committed', { transaction, key: 'k' }),
    )
    expect(await engine.result(id)).toBe('committed')
  })

  it('neither restarts a step nor loses a signal that arrives in the middle of it', async () => {
    const middle = gate()
    let starts = 0
    const flow = workflow({ name: 'flow' }, async (ctx) => {
      await ctx.step('slow', () => middle.pass(starts++))
      return (await ctx.waitForSignal('note')).payload
    })
    const engine = await stage().working({ workflows: [flow, waiter] })
    const { id } = await engine.start(flow)
    await middle.reached
    await engine.signal(id, 'note', 'kept')
    // The worker has claimed since, so it would have taken the run again by now.
    await startWaiting(engine, waiter)
    middle.open()
    expect([await engine.result(id), starts]).toEqual(['kept', 1])
  })

  it('journals each timeout of a wait in a loop', async () => {
    const flow = workflow({ name: 'flow' }, async (ctx) => {
      const seen = []
      for (let round = 0; round < 3; round++) {
        seen.push(await ctx.waitForSignal('go', { timeout: '10ms' }))
      }
      return [...seen, await ctx.waitForSignal('go')]
    })
    const engine = await stage().working({ workflows: [flow] })
    const { id } = await engine.start(flow)
    await untilRun(engine, id, { waitingFor: [{ kind: 'signal', step: 'go#4' }] })
    await engine.signal(id, 'go', 4)
    expect(await engine.result(id)).toEqual([
      ...times(3, () => ({ received: false })),
      { received: true, name: 'go', payload: 4 },
    ])
    const ends = (await story(engine, id)).filter((event) => /^go.* completed/.test(event))
    expect(ends).toEqual(['go completed', 'go#2 completed', 'go#3 completed', 'go#4 completed'])
  })

  it('gives a signal that races its timeout exactly one outcome, the same on replay', async () => {
    const about = times(20, gate)
    const flow = workflow({ name: 'flow' }, async (ctx, n) => {
      await ctx.step('about to wait', () => void about[n].pass())
      const first = await ctx.waitForSignal('go', { timeout: '60ms' })
      const live = await ctx.step('as first seen', () => first.received)
      await ctx.waitForSignal('replay')
      const second = await ctx.waitForSignal('go', { timeout: 0 })
      return { live, replayed: first.received, later: second.received }
    })
    const engine = await stage().working({ workflows: [flow] })
    const outcomes = await Promise.all(
      times(20, async (n) => {
        const { id } = await engine.start(flow, n)
        await about[n].reached
        await sleep(n * 8)
        await engine.signal(id, 'go')
        await untilRun(engine, id, { waitingFor: [{ step: 'replay' }] })
        await engine.signal(id, 'replay')
        return engine.result(id)
      }),
    )
    expect(outcomes).toEqual(outcomes.map(({ live }) => ({ live, replayed: live, later: !live })))
  })

  it("judges a timeout by the database's times when no worker was there to see it", async () => {
    const flow = workflow({ name: 'flow' }, async (ctx) => {
      const first = await ctx.waitForSignal('go', { timeout: '1h' })
      const second = await ctx.waitForSignal('go', { timeout: 0 })
      return [first.received, second.received]
    })
    const { working, schema } = stage()
    const engine = await working({ workflows: [flow] })
    const [early, late] = await Promise.all(times(2, () => startWaiting(engine, flow)))
    await engine.worker.stop()
    await engine.signal(early, 'go')
    await moveClock(engine, schema, '1 day')
    await engine.signal(late, 'go')
    await engine.work()
    expect(await engine.result(early)).toEqual([true, false])
    expect(await engine.result(late)).toEqual([false, true])
  })

  it('serves concurrent waits for one name in the order that they began', async () => {
    const flow = workflow({ name: 'flow' }, async (ctx) => {
      const signals = await Promise.all(times(3, () => ctx.waitForSignal('go')))
      return signals.map(({ payload }) => payload)
    })
    const engine = await stage().working({ workflows: [flow] })
    const id = await startWaiting(engine, flow)
    for (const n of [1, 2, 3]) await engine.signal(id, 'go', n)
    expect(await engine.result(id)).toEqual([1, 2, 3])
  })

  it('fails a wait for no name, or with a timeout that is no duration', async () => {
    const flow = workflow({ name: 'flow' }, (ctx, [names, options]) =>
      ctx.waitForSignal(names, options),
    )
    const engine = await stage().working({ workflows: [flow] })
    await expect(run(engine, flow, [[]])).rejects.toThrow(/name of a signal/)
    await expect(run(engine, flow, [['a', '']])).rejects.toThrow(/signal's name/)
    await expect(run(engine, flow, ['a', { timeout: 'soon' }])).rejects.toThrow(/not a duration/)
  })
})

onPostgres('signals', (stage) => {
  it('follows a coalesce key that passes to the next run while the signal waits its turn', async () => {
    const { open, schema } = stage()
    const engine = await open({ workflows: [waiter] })
    const first = await engine.start(waiter, 1, { coalesce: 'k' })
    const next = await engine.start(waiter, 2, { coalesce: 'k' })
    const blocked = `SELECT FROM pg_stat_activity
      WHERE wait_event_type = 'Lock' AND query LIKE '%${schema}%send_signals%'`
    let signalling
    await engine.transaction(async (transaction) => {
      await engine.runs.cancel(first.id, { transaction })
      signalling = engine.transaction((transaction) =>
        engine.signal({ workflow: waiter, key: 'k' }, 'go', 'found', { transaction }),
      )
      await expect.poll(() => query(blocked)).toHaveLength(1)
    })
    expect(await signalling).toEqual({ runId: next.id, delivered: true })
  })
})
