import { workflow } from 'certeza'
import { expect, it } from 'vitest'
import { onBothDatabases, untilRun } from '../support/engine.ts'
import { childrenOf, once, openReceiver, startFailing, waiter } from './support.ts'

onBothDatabases('reruns in a family', (stage) => {
  /** A parent that has failed, since the child "bad" did after its effect; "good" had completed. */
  async function failedFamily() {
    const { write, done } = await openReceiver()
    const ran = []
    const bad = { fixed: false, waits: false }
    const family = [1, 2].flatMap((version) => {
      const child = workflow({ name: 'child', version }, async (ctx, name) => {
        await ctx.step('read', () => ran.push(name))
        await ctx.effect('file', write, name)
        const sound = () => name === 'good' || bad.fixed || version === 2
        await ctx.step('check', () => sound() || Promise.reject(new Error('Unreadable')), once)
        if (await ctx.step('must wait', () => bad.waits)) await ctx.waitForSignal('go')
        return `${name} v${version}`
      })
      const parent = workflow({ name: 'parent', version }, async (ctx) => [
        await ctx.child('good', child, 'good'),
        await ctx.child('bad', child, 'bad'),
      ])
      return [parent, child]
    })
    const engine = await stage().working({ workflows: family, effects: [write] })
    const id = await startFailing(engine, family[0])
    return { engine, id, children: await childrenOf(engine, id, 2), ran, done, bad }
  }

  const whole = { status: 'completed', certainty: 'confirmed', effects: { confirmed: 2 } }

  it('reuses a completed child and takes a failed one on from where it stopped', async () => {
    const { engine, id, children, ran, done, bad } = await failedFamily()
    expect(await engine.runs.get(id)).toMatchObject({
      certainty: 'partial',
      effects: whole.effects,
    })
    bad.fixed = true
    const rerun = await engine.runs.rerun(id)
    await untilRun(engine, rerun.id, { ...whole, output: ['good v1', 'bad v1'] })
    expect((await childrenOf(engine, rerun.id, 1)).bad.rerunOf).toBe(children.bad.id)
    expect({ ran, done }).toEqual({ ran: ['good', 'bad'], done: ['good', 'bad'] })
  })

  it('reruns a child alone without changing its parent, whose own rerun then uses the result', async () => {
    const { engine, id, children, ran, done, bad } = await failedFamily()
    const parent = () => Promise.all([engine.runs.get(id), engine.runs.history(id)])
    const before = await parent()
    bad.fixed = true
    const alone = await engine.runs.rerun(children.bad.id)
    expect(await engine.result(alone.id)).toBe('bad v1')
    expect(await parent()).toEqual(before)
    const rerun = await engine.runs.rerun(id)
    await untilRun(engine, rerun.id, { ...whole, output: ['good v1', 'bad v1'] })
    expect({ ran, done }).toEqual({ ran: ['good', 'bad'], done: ['good', 'bad'] })
  })

  it("adopts a child's rerun that is under way", async () => {
    const { engine, id, children, ran, bad } = await failedFamily()
    Object.assign(bad, { fixed: true, waits: true })
    const alone = await engine.runs.rerun(children.bad.id)
    const rerun = await engine.runs.rerun(id)
    await untilRun(engine, rerun.id, { waitingFor: [{ kind: 'child', runId: alone.id }] })
    await engine.signal(alone.id, 'go')
    await untilRun(engine, rerun.id, whole)
    expect(ran).toEqual(['good', 'bad'])
  })

  it('starts children afresh from `from` on, and repeats none of their effects', async () => {
    const { engine, id, ran, done, bad } = await failedFamily()
    bad.fixed = true
    const rerun = await engine.runs.rerun(id, { from: 'good' })
    await untilRun(engine, rerun.id, whole)
    expect({ ran, done }).toEqual({ ran: ['good', 'bad', 'good', 'bad'], done: ['good', 'bad'] })
  })

  it("lets another version of the parent choose the failed child's version", async () => {
    const { engine, id, done } = await failedFamily()
    const rerun = await engine.runs.rerun(id, { version: 2 })
    await untilRun(engine, rerun.id, { ...whole, output: ['good v1', 'bad v2'] })
    expect(done).toEqual(['good', 'bad'])
  })

  it('cancels the children that a rerun took over, even before a worker has had it', async () => {
    const { engine, id } = await failedFamily()
    await engine.worker.stop()
    const rerun = await engine.runs.rerun(id)
    await engine.runs.cancel(rerun.id)
    const { bad } = await childrenOf(engine, rerun.id, 1)
    expect(bad.cancelling).toBe(true)
    await engine.work()
    await untilRun(engine, bad.id, 'cancelled')
  })

  it('does not start a detached run a second time', async () => {
    const flow = workflow({ name: 'flow' }, (ctx) => ctx.start('apart', waiter))
    const engine = await stage().working({ workflows: [flow, waiter] })
    const { id } = await engine.start(flow)
    const first = await engine.result(id)
    const rerun = await engine.runs.rerun(id, { from: 'apart' })
    expect(await engine.result(rerun.id)).toEqual({ id: first.id, created: false })
    expect((await engine.runs.list({ workflow: 'waiter' })).items).toHaveLength(1)
  })
})
