import { workflow } from 'certeza'
import { expect, it } from 'vitest'
import { onBothDatabases, times, untilRun } from '../support/engine.ts'
import { failureOf, OPERATOR, shop, untilEffect } from './carrier.ts'

const fixed = { ...OPERATOR, input: 'fixed' }
const orders = ({ posts }) => posts.map(({ order }) => order)

/** A shop with one run that has failed on a rejection. */
async function rejected(stage, options = {}) {
  const opened = await shop(stage, { script: [422], ...options })
  const id = await opened.start('wrong')
  await failureOf(opened.engine, id)
  return { ...opened, id, refusal: await untilEffect(opened.engine, id, 'closed') }
}

onBothDatabases('Correcting an input', (stage) => {
  it('reruns the failed run from that step, once however many click', async () => {
    let quotes = 0
    const { carrier, engine, id, refusal } = await rejected(stage(), {
      async body(ctx, ship, input) {
        await ctx.step('quote', () => ++quotes)
        return ctx.effect('ship', ship, input)
      },
    })
    expect(refusal.actions).toEqual(['correct'])
    await expect(engine.effects.correct(refusal.id, OPERATOR)).rejects.toThrow('corrected input')
    const clicks = await Promise.allSettled(
      times(4, () => engine.effects.correct(refusal.id, fixed)),
    )
    const [next, ...others] = clicks.flatMap(({ value }) => value ?? [])
    expect(others).toEqual([])
    expect(next).toMatchObject({ input: 'fixed', replaces: refusal.id, decisions: [OPERATOR] })
    expect(await engine.result(next.runId)).toMatchObject({ order: 'fixed', key: next.key })
    await untilRun(engine, next.runId, { rerunOf: id, certainty: 'confirmed' })
    await untilRun(engine, id, { status: 'failed', certainty: 'not_started' })
    expect([quotes, orders(carrier)]).toEqual([1, ['wrong', 'fixed']])
  })

  it('keeps the correction for later reruns, whose code still gives the old input', async () => {
    const { carrier, engine, refusal } = await rejected(stage())
    const { runId } = await engine.effects.correct(refusal.id, fixed)
    const result = await engine.result(runId)
    expect(await engine.result((await engine.runs.rerun(runId)).id)).toEqual(result)
    expect(carrier.posts).toHaveLength(2)
  })

  it('sends a correction that is rejected too only once, and takes another', async () => {
    const { carrier, engine, refusal } = await rejected(stage(), { script: [422, 422] })
    const second = await engine.effects.correct(refusal.id, { ...OPERATOR, input: 'still wrong' })
    await failureOf(engine, second.runId)
    await engine.result((await engine.effects.correct(second.id, fixed)).runId)
    expect(orders(carrier)).toEqual(['wrong', 'still wrong', 'fixed'])
  })

  it('sends nothing if the rerun is cancelled first', async () => {
    const { carrier, engine, refusal } = await rejected(stage())
    await engine.worker.stop()
    const { runId } = await engine.effects.correct(refusal.id, fixed)
    await engine.runs.cancel(runId)
    await engine.work()
    await untilRun(engine, runId, 'cancelled')
    await untilEffect(engine, runId, { state: 'closed', attempts: [] })
    expect(orders(carrier)).toEqual(['wrong'])
  })

  it('reruns the parents that failed with it, and repeats none of their effects', async () => {
    const { carrier, engine } = await shop(stage(), {
      script: ['ok', 422],
      workflows(order) {
        const batch = workflow({ name: 'batch' }, async (ctx) => [
          await ctx.child('a', order, 'books'),
          await ctx.child('b', order, 'wrong'),
        ])
        return [batch, workflow({ name: 'day' }, (ctx) => ctx.child('batch', batch))]
      },
    })
    const { id } = await engine.start('day')
    await failureOf(engine, id)
    const [refusal] = (await engine.effects.list({ certainty: 'not_started' })).items
    await engine.effects.correct(refusal.id, fixed)
    const { rerunBy } = await engine.runs.get(id)
    expect(await engine.result(rerunBy)).toEqual(carrier.shipments)
    await untilRun(engine, rerunBy, { certainty: 'confirmed', effects: { confirmed: 2 } })
    expect(orders(carrier)).toEqual(['books', 'wrong', 'fixed'])
  })

  it('reruns the last run that asked for a shared intent, at its own step', async () => {
    const { engine, refusal } = await rejected(stage(), {
      script: [422, 422],
      call: { intent: 'order-17' },
      workflows: (_, ship) => [
        workflow({ name: 'other' }, (ctx) =>
          ctx.effect('dispatch', ship, 'wrong', { intent: 'order-17' }),
        ),
      ],
    })
    const { id } = await engine.start('other')
    await failureOf(engine, id)
    const { runId, step } = await engine.effects.correct(refusal.id, fixed)
    expect(step).toBe('dispatch')
    await untilRun(engine, runId, { rerunOf: id, output: { order: 'fixed' } })
  })

  it('needs no rerun while the run still waits', async () => {
    const { carrier, engine, start } = await shop(stage(), {
      script: [429],
      retry: { delay: '1h' },
    })
    const id = await start('wrong')
    const waiting = await untilEffect(engine, id, { actions: ['correct'] })
    await engine.effects.correct(waiting.id, fixed)
    expect([await engine.result(id)]).toEqual(carrier.shipments)
    await untilRun(engine, id, { certainty: 'confirmed', effects: { notStarted: 0 } })
    expect(orders(carrier)).toEqual(['wrong', 'fixed'])
  })

  it('sends an optional effect after its run has gone on', async () => {
    const { carrier, engine, start } = await shop(stage(), {
      script: [422],
      call: { optional: true },
    })
    const id = await start('wrong')
    await engine.result(id)
    await engine.effects.correct((await untilEffect(engine, id, 'closed')).id, fixed)
    await untilRun(engine, id, { certainty: 'confirmed', rerunBy: null })
    expect(orders(carrier)).toEqual(['wrong', 'fixed'])
  })

  it('is refused when the workflow has dealt with the rejection itself', async () => {
    const { engine, start } = await shop(stage(), {
      script: [422],
      body: (ctx, ship) => ctx.effect('ship', ship, 'wrong').catch(() => 'refunded'),
    })
    const id = await start()
    await engine.result(id)
    const refusal = await untilEffect(engine, id, { actions: [] })
    await expect(engine.effects.correct(refusal.id, fixed)).rejects.toThrow('has moved on')
  })
})
