import { effect, RunEnded, workflow } from 'certeza'
import { expect, it } from 'vitest'
import { gate, onBothDatabases, run, untilRun } from '../support/engine.ts'
import { childrenOf, startWaiting, story, waiter } from './support.ts'

// A run that is started later and has ended shows that the worker had its chance at the paused one.
const witness = workflow({ name: 'witness' }, (ctx) => ctx.sleep('a while', '300ms'))

onBothDatabases('pause', (stage) => {
  it('lets the step in flight finish, starts no other, and goes on when resumed', async () => {
    const log = []
    const inside = gate()
    const flow = workflow({ name: 'flow' }, async (ctx) => {
      await ctx.step('first', ({ abortSignal }) =>
        inside.pass().then(() => log.push(`first, aborted ${abortSignal.aborted}`)),
      )
      await ctx.step('second', () => log.push('second'))
    })
    const engine = await stage().working({ workflows: [flow, witness] })
    const { id } = await engine.start(flow)
    await inside.reached
    const author = { by: 'on-call', note: 'Carrier is down' }
    const paused = { status: 'paused', error: null, paused: { cause: 'Requested', ...author } }
    expect(await engine.runs.pause(id, author)).toMatchObject(paused)
    inside.open()
    await expect.poll(() => story(engine, id)).toContain('first completed')
    await run(engine, witness)
    expect(log).toEqual(['first, aborted false'])
    expect(await engine.runs.pause(id)).toMatchObject({ ...paused, waitingFor: [] })
    await engine.runs.resume(id)
    await engine.result(id)
    expect(log).toEqual(['first, aborted false', 'second'])
    expect((await story(engine, id)).filter((event) => event.startsWith('run'))).toEqual(
      ['started', 'paused', 'resumed', 'completed'].map((event) => `run ${event}`),
    )
  })

  it('shows what a paused run waits for, and keeps the signals that come meanwhile', async () => {
    const engine = await stage().working({ workflows: [waiter, witness] })
    const id = await startWaiting(engine, waiter)
    expect((await engine.runs.pause(id)).waitingFor).toMatchObject([{ kind: 'signal' }])
    await engine.signal(id, 'go', 'kept')
    await run(engine, witness)
    expect((await engine.runs.get(id)).status).toBe('paused')
    await engine.runs.resume(id)
    expect(await engine.result(id)).toBe('kept')
  })

  it('moves neither the end of a sleep nor the time of a scheduled start', async () => {
    const sleeper = workflow({ name: 'sleeper' }, (ctx) => ctx.sleep('nap', '1h'))
    const engine = await stage().working({ workflows: [sleeper] })
    const later = await engine.start(sleeper, 0, { at: new Date(Date.now() + 3600_000) })
    for (const id of [await startWaiting(engine, sleeper), later.id]) {
      const { status, waitingFor } = await engine.runs.get(id)
      await engine.runs.pause(id)
      await engine.runs.resume(id)
      await untilRun(engine, id, { status, waitingFor })
    }
  })

  it('does not pause children, whose results wait for the parent', async () => {
    const parent = workflow({ name: 'parent' }, (ctx) => ctx.child('only', waiter))
    const engine = await stage().working({ workflows: [parent, waiter] })
    const id = await startWaiting(engine, parent)
    await engine.runs.pause(id)
    const { only } = await childrenOf(engine, id, 1)
    await engine.signal(only.id, 'go', 'done')
    await engine.result(only.id)
    await engine.runs.resume(id)
    expect(await engine.result(id)).toBe('done')
  })

  it('stops sends but not lookups', async () => {
    const sending = gate()
    let sends = 0
    const ship = effect({
      name: 'ship',
      timeout: '1s',
      contract: { visibleAfter: '10ms' },
      retry: { delay: '10ms' },
      async send() {
        if (++sends > 1) return { id: 'parcel' }
        await sending.pass()
        throw new Error('The line dropped')
      },
      lookup: () => [],
    })
    const flow = workflow({ name: 'flow' }, (ctx) => ctx.effect('ship', ship))
    const engine = await stage().working({ workflows: [flow, witness], effects: [ship] })
    const { id } = await engine.start(flow)
    await sending.reached
    await engine.runs.pause(id)
    sending.open()
    await untilRun(engine, id, { status: 'paused', certainty: 'not_started' })
    await run(engine, witness)
    expect(sends).toBe(1)
    await engine.runs.resume(id)
    expect([await engine.result(id), sends]).toEqual([{ id: 'parcel' }, 2])
  })

  it('refuses to resume a run that is not paused, or to pause one that has ended', async () => {
    const engine = await stage().open({ workflows: [waiter] })
    const { id } = await engine.start(waiter)
    await expect(engine.runs.resume(id)).rejects.toThrow(/is not paused/)
    await engine.runs.cancel(id)
    await expect(engine.runs.pause(id)).rejects.toThrow(RunEnded)
    await expect(engine.runs.resume(id)).rejects.toThrow(RunEnded)
  })
})
