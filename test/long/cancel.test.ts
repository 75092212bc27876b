import { once } from 'node:events'
import { Cancelled, RunEnded, workflow } from 'certeza'
import { expect, it } from 'vitest'
import { gate, onBothDatabases, times, untilRun } from '../support/engine.ts'
import { childrenOf, openReceiver, startWaiting, story, taskOf, waiter } from './support.ts'

/** A workflow that does `body`, and on any error notes its name in a cleanup step. */
const tidy = (name, log, body) =>
  workflow({ name }, async (ctx, input) => {
    try {
      return await body(ctx, input)
    } catch (error) {
      await ctx.cleanup(() => ctx.step('undo', () => log.push(`${name} ${error.name}`)))
      throw error
    }
  })

const waits = {
  sleep: (ctx) => ctx.sleep('nap', '30d'),
  signal: (ctx) => ctx.waitForSignal('never'),
  task: (ctx) => ctx.ask('review', { title: 'Refund?', choices: ['yes'] }),
  child: (ctx) => ctx.child('child', waiter),
  retry: (ctx) =>
    ctx.step('flaky', () => Promise.reject(new Error('down')), {
      optional: true,
      retry: { delay: '5m' },
    }),
}

onBothDatabases('cancellation', (stage) => {
  it('throws Cancelled at the pending await, whatever that waits for', async () => {
    const log = []
    const workflows = Object.entries(waits).map(([name, body]) => tidy(name, log, body))
    const engine = await stage().working({ workflows: [...workflows, waiter] })
    for (const flow of workflows) {
      const id = await startWaiting(engine, flow)
      await engine.runs.cancel(id)
      await expect(engine.result(id)).rejects.toThrow(Cancelled)
    }
    expect(log).toEqual(Object.keys(waits).map((name) => `${name} Cancelled`))
  })

  it('aborts the step in flight, does not retry it, and records who cancelled', async () => {
    const log = []
    const inside = gate()
    const flow = tidy('flow', log, (ctx) =>
      ctx.step('slow', async ({ abortSignal }) => {
        log.push('began')
        void inside.pass()
        await once(abortSignal, 'abort')
        log.push('aborted')
      }),
    )
    const engine = await stage().working({ workflows: [flow] })
    const { id } = await engine.start(flow)
    await inside.reached
    const author = { by: 'front-desk', note: 'Guest left' }
    expect(await engine.runs.cancel(id, author)).toMatchObject({ cancelling: true })
    await untilRun(engine, id, { status: 'cancelled', cancelling: false })
    expect(log).toEqual(['began', 'aborted', 'flow Cancelled'])
    expect((await engine.runs.history(id)).items).toMatchObject([
      { event: 'started' },
      { event: 'cancelling', ...author },
      { step: 'slow', event: 'cancelled' },
      { step: 'undo', event: 'completed' },
      { kind: 'run', event: 'cancelled' },
    ])
  })

  it('reaches children and grandchildren and withdraws their tasks, but spares detached runs', async () => {
    const log = []
    const grandchild = tidy('grandchild', log, waits.task)
    const child = tidy('child', log, (ctx) => ctx.child('down', grandchild))
    const parent = tidy('parent', log, async (ctx) => {
      await ctx.start('apart', waiter)
      await ctx.child('down', child)
    })
    const engine = await stage().working({ workflows: [parent, child, grandchild, waiter] })
    const { id } = await engine.start(parent)
    const { apart, down } = await childrenOf(engine, id, 2)
    const lowest = (await childrenOf(engine, down.id, 1)).down
    const task = await taskOf(engine, lowest.id)
    await engine.runs.cancel(id)
    await expect(engine.tasks.decide(task.id, { choice: 'yes', by: 'front-desk' })).rejects.toThrow(
      /withdrawn.*Its run was cancelled/,
    )
    for (const run of [id, down.id, lowest.id]) await untilRun(engine, run, 'cancelled')
    expect(log.sort()).toEqual(['child Cancelled', 'grandchild Cancelled', 'parent Cancelled'])
    await engine.signal(apart.id, 'go', 'alive')
    expect(await engine.result(apart.id)).toBe('alive')
  })

  it('runs only what is inside ctx.cleanup afterwards, which may itself wait', async () => {
    const { write, done } = await openReceiver()
    const flow = workflow({ name: 'flow' }, async (ctx) => {
      const ignore = () => {}
      await ctx.effect('charge', write, 'charge')
      await ctx.waitForSignal('never').catch(ignore)
      await Promise.all([
        ctx.cleanup(async () => {
          await waits.task(ctx)
          await ctx.effect('refund', write, 'refund')
        }),
        ctx
          .step('beside', () => done.push('beside'))
          .catch(ignore)
          .then(() => ctx.start('detached', waiter))
          .catch(ignore),
      ])
      await ctx.effect('ship', write, 'ship').catch(ignore)
      return 'swallowed'
    })
    const engine = await stage().working({ workflows: [flow, waiter], effects: [write] })
    const { id } = await engine.start(flow)
    await untilRun(engine, id, { waitingFor: [{ kind: 'signal' }] })
    await engine.runs.cancel(id)
    const task = await taskOf(engine, id)
    // A second cancellation must not disturb the cleanup.
    await engine.runs.cancel(id)
    await engine.tasks.decide(task.id, { choice: 'yes', by: 'front-desk' })
    await untilRun(engine, id, { status: 'cancelled', output: undefined, certainty: 'partial' })
    expect(done).toEqual(['charge', 'refund'])
    expect((await engine.runs.list({ parent: id })).items).toEqual([])
  })

  it('spares a child that a cleanup had already started', async () => {
    const flow = workflow({ name: 'flow' }, (ctx) => ctx.cleanup(() => waits.child(ctx)))
    const engine = await stage().working({ workflows: [flow, waiter] })
    const { id } = await engine.start(flow)
    const { child } = await childrenOf(engine, id, 1)
    await engine.runs.cancel(id)
    await engine.signal(child.id, 'go', 'spared')
    expect(await engine.result(child.id)).toBe('spared')
    await untilRun(engine, id, 'cancelled')
  })

  it('tells the parent of a child that completed first, so that its cleanup can undo it', async () => {
    const undone = []
    const parent = workflow({ name: 'parent' }, async (ctx) => {
      const booked = await Promise.allSettled(['a', 'b'].map((name) => ctx.child(name, waiter)))
      const seen = booked.map(({ value, reason }) => value ?? reason.name)
      await ctx.cleanup(() => ctx.step('undo', () => undone.push(...seen)))
    })
    const { working } = stage()
    const engine = await working({ workflows: [parent] })
    const id = await startWaiting(engine, parent)
    await engine.worker.stop()
    const { a, b } = await childrenOf(engine, id, 2)
    await working({ workflows: [waiter] })
    await engine.signal(a.id, 'go', 'room 12')
    await engine.result(a.id)
    await engine.runs.cancel(id)
    await untilRun(engine, b.id, 'cancelled')
    await engine.work()
    await untilRun(engine, id, 'cancelled')
    expect(undone).toEqual(['room 12', 'Cancelled'])
  })

  it('ends as cancelled when the cleanup fails, with that failure as the cause', async () => {
    const flow = workflow({ name: 'flow' }, (ctx) =>
      waits.signal(ctx).finally(() => ctx.cleanup(() => Promise.reject(new Error('No refund')))),
    )
    const engine = await stage().working({ workflows: [flow] })
    const id = await startWaiting(engine, flow)
    await engine.runs.cancel(id)
    const { error } = await untilRun(engine, id, 'cancelled')
    expect(error).toMatchObject({ name: 'Cancelled', cause: { message: 'No refund' } })
  })

  it('ends a run that no worker ever had at once: queued, scheduled or paused', async () => {
    const engine = await stage().open({ workflows: [waiter] })
    const at = new Date(Date.now() + 3600_000)
    const runs = await Promise.all([{}, { at }, {}].map((rule) => engine.start(waiter, 0, rule)))
    await engine.runs.pause(runs[2].id)
    for (const { id } of runs) {
      expect(await engine.runs.cancel(id)).toMatchObject({ status: 'cancelled', waitingFor: [] })
      await expect(engine.runs.cancel(id)).rejects.toThrow(RunEnded)
    }
    expect(await story(engine, runs[0].id)).toEqual([
      'run started',
      'run cancelling',
      'run cancelled',
    ])
  })

  it('cleans up a paused run without a resume', async () => {
    const log = []
    const flow = tidy('flow', log, waits.sleep)
    const engine = await stage().working({ workflows: [flow] })
    const id = await startWaiting(engine, flow)
    await engine.runs.pause(id)
    await engine.runs.cancel(id)
    await untilRun(engine, id, { status: 'cancelled', paused: null })
    expect(log).toEqual(['flow Cancelled'])
  })

  it('has one winner when it races the finish: a cancelled run, or RunEnded', async () => {
    const gates = times(30, gate)
    const flow = workflow({ name: 'flow' }, (ctx, n) => ctx.step('last', () => gates[n].pass()))
    const engine = await stage().working({ workflows: [flow] })
    await Promise.all(
      gates.map(async ({ reached, open }, n) => {
        const { id } = await engine.start(flow, n)
        await reached
        open()
        for (let reads = 0; reads < n % 4; reads++) await engine.runs.get(id)
        const told = await engine.runs.cancel(id).then(
          () => 'cancelled',
          (error) => (error instanceof RunEnded ? 'completed' : error),
        )
        await untilRun(engine, id, { status: told })
      }),
    )
  })

  it('ends every run of a family that is cancelled while its children start and finish', async () => {
    const leaf = workflow({ name: 'leaf' }, (ctx) => ctx.step('work', () => 1))
    const fan = (name, child) =>
      workflow({ name }, async (ctx) => {
        await Promise.all(times(4, (n) => ctx.child(`child:${n}`, child)))
        if (name === 'root') await waits.signal(ctx)
      })
    const branch = fan('branch', leaf)
    const root = fan('root', branch)
    const engine = await stage().working({ workflows: [root, branch, leaf] })
    for (let reads = 0; reads < 8; reads++) {
      const { id } = await engine.start(root)
      for (let n = 0; n < reads * 2; n++) await engine.runs.get(id)
      await engine.runs.cancel(id)
      await expect(engine.result(id)).rejects.toThrow(Cancelled)
    }
    const live = async () =>
      (await engine.runs.list({ limit: 1000 })).items.filter((r) => !r.endedAt)
    await expect.poll(live).toEqual([])
  })

  it('without cleanup ends a run whose version no worker has, and frees it for a rerun', async () => {
    const log = []
    const old = tidy('flow', log, waits.task)
    const next = workflow({ name: 'flow', version: 2 }, () => 'done')
    const { working } = stage()
    const before = await working({ workflows: [old] })
    const { id } = await before.start(old)
    await untilRun(before, id, 'waiting')
    await before.close()
    const engine = await working({ workflows: [next] })
    expect(await engine.runs.cancel(id)).toMatchObject({ status: 'queued', cancelling: true })
    expect(await engine.runs.cancel(id, { cleanup: false })).toMatchObject({ status: 'cancelled' })
    expect(await engine.result((await engine.runs.rerun(id, { version: 2 })).id)).toBe('done')
    expect(log).toEqual([])
  })
})
