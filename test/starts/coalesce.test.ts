import { workflow } from 'certeza'
import { expect, it } from 'vitest'
import { onBothDatabases, times, untilRun } from '../support/engine.ts'

const sync = workflow({ name: 'sync' }, async (ctx, input) => {
  await ctx.waitForSignal('finish')
  return input
})

onBothDatabases('coalesced starts', (stage) => {
  async function underWay() {
    const engine = await stage().working({ workflows: [sync] })
    const start = (input) => engine.start(sync, input, { coalesce: 'k' })
    const finish = (id) => engine.signal(id, 'finish').then(() => engine.result(id))
    const { id: leader } = await start('leader')
    await untilRun(engine, leader, { waitingFor: [{ kind: 'signal' }] })
    return { engine, start, finish, leader }
  }

  it('ten during a run give exactly one more, after it, with the last input', async () => {
    const { engine, start, finish, leader } = await underWay()
    const starts = await Promise.all(times(7, (index) => start(index)))
    for (const input of [7, 8, 9]) starts.push(await start(input))
    const { id } = starts[0]
    expect(starts).toEqual(times(10, (index) => ({ id, created: index === 0 })))
    // A signal is kept for the follower, and does not set it going.
    await engine.signal(id, 'finish')
    expect((await engine.runs.get(id)).waitingFor).toEqual([
      { kind: 'run', step: null, runId: leader },
    ])
    expect([await finish(leader), await engine.result(id)]).toEqual(['leader', 9])
    expect((await engine.runs.list()).items).toHaveLength(2)
    expect(await finish((await start('afresh')).id)).toBe('afresh')
  })

  it('cancelling the run lets its follower go, which then holds the key', async () => {
    const { engine, start, finish, leader } = await underWay()
    const follower = await start('follower')
    await engine.runs.cancel(leader)
    await untilRun(engine, follower.id, { waitingFor: [{ kind: 'signal' }] })
    const third = await start('third')
    await untilRun(engine, third.id, { waitingFor: [{ kind: 'run', runId: follower.id }] })
    expect([await finish(follower.id), await finish(third.id)]).toEqual(['follower', 'third'])
  })

  it('cancelling the follower leaves the run alone, and the next start makes another', async () => {
    const { engine, start, finish, leader } = await underWay()
    const cancelled = await start('cancelled')
    await engine.runs.cancel(cancelled.id)
    await untilRun(engine, cancelled.id, 'cancelled')
    const next = await start('next')
    expect(next.created).toBe(true)
    await untilRun(engine, next.id, { waitingFor: [{ kind: 'run', runId: leader }] })
    expect([await finish(leader), await finish(next.id)]).toEqual(['leader', 'next'])
  })

  it('the follower runs on the version that its input was given for', async () => {
    const newer = workflow({ name: 'sync', version: 3 }, (_, input) => `version 3 got ${input}`)
    const engine = await stage().working({ workflows: [sync, newer] })
    const leader = await engine.start(sync, 'a', { coalesce: 'k' })
    const { id } = await engine.start(sync, 'b', { coalesce: 'k' })
    await engine.start(newer, 'c', { coalesce: 'k' })
    await engine.signal(leader.id, 'finish')
    await untilRun(engine, id, { version: 3, output: 'version 3 got c' })
  })
})
