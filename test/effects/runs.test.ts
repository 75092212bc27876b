import { PermanentError, workflow } from 'certeza'
import { expect, it } from 'vitest'
import { gate, onBothDatabases, untilRun } from '../support/engine.ts'
import { failureOf, held, inDoubt, OPERATOR, shop, untilEffect } from './carrier.ts'

/** A shop with one run, to which `interrupt` is done while its first request is at the carrier. */
async function interrupted(stage, interrupt, fate, options = {}) {
  const reply = gate()
  const opened = await shop(stage, { script: [held(reply, fate)], ...options })
  const id = await opened.start()
  await reply.reached
  await interrupt(opened.engine, id)
  reply.open()
  return { ...opened, id }
}
const cancel = (engine, id) => engine.runs.cancel(id)
const pause = (engine, id) => engine.runs.pause(id)

onBothDatabases('An effect whose run has gone', (stage) => {
  it('keeps its doubt and is not replayed, until a rerun awaits it', async () => {
    const { carrier, engine, id } = await interrupted(stage(), cancel, 'drop', { keys: true })
    const doubt = await untilEffect(engine, id, 'needs_person')
    expect(doubt).toMatchObject({ pending: { cause: 'not_awaited' }, recovery: null })
    await untilRun(engine, id, { status: 'cancelled', certainty: 'unknown' })
    await expect(engine.effects.recover(doubt.id, OPERATOR)).rejects.toThrow('a run that awaits it')
    expect(carrier.posts).toHaveLength(1)
    expect(await engine.result((await engine.runs.rerun(id)).id)).toMatchObject({ key: doubt.key })
  })

  it('is still looked up', async () => {
    const options = { keys: true, lookup: true }
    const { carrier, engine, id } = await interrupted(stage(), cancel, 'lose', options)
    await untilEffect(engine, id, { certainty: 'confirmed' })
    await untilRun(engine, id, { status: 'cancelled', certainty: 'partial' })
    expect([carrier.posts.length, carrier.lookups]).toEqual([1, 1])
  })

  it.each([
    ['ok', { certainty: 'confirmed', state: 'closed' }],
    [429, { certainty: 'not_started', state: 'closed' }],
    ['lose', { certainty: 'unknown', state: 'needs_person' }],
  ])('records the answer in flight (%s) and makes no other attempt', async (fate, expected) => {
    const { carrier, engine, id } = await interrupted(stage(), cancel, fate, { repeatInDoubt: 1 })
    await untilEffect(engine, id, expected)
    expect(carrier.posts).toHaveLength(1)
  })

  it('is closed at once if it was waiting for its next attempt', async () => {
    const { engine, start } = await shop(stage(), { script: [429], retry: { delay: '1h' } })
    const id = await start()
    await untilEffect(engine, id, { pending: { check: 'send' } })
    await engine.runs.cancel(id)
    await untilEffect(engine, id, { state: 'closed', actions: [] })
  })

  it('is not replayed for a run that ended without it', async () => {
    const end = (engine, id) => engine.signal(id, 'enough').then(() => engine.result(id))
    const { carrier, engine, id } = await interrupted(stage(), end, 'drop', {
      keys: true,
      body: (ctx, ship) => Promise.race([ctx.effect('ship', ship, 1), ctx.waitForSignal('enough')]),
    })
    await untilEffect(engine, id, { pending: { cause: 'not_awaited' } })
    expect(carrier.posts).toHaveLength(1)
  })

  it('is replayed if it belongs to the cleanup of a cancelled run', async () => {
    const { carrier, engine, id } = await interrupted(stage(), cancel, 'lose', {
      keys: true,
      body: (ctx, ship) => ctx.cleanup(() => ctx.effect('return', ship, 1)),
    })
    await untilRun(engine, id, { status: 'cancelled', effects: { confirmed: 1 } })
    expect([carrier.posts.length, carrier.shipments.length]).toEqual([2, 1])
  })
})

onBothDatabases('An effect whose run is paused', (stage) => {
  it.each([
    ['sent again', 429, {}],
    ['replayed', 'drop', { keys: true }],
    ['repeated', 'drop', { repeatInDoubt: 1 }],
  ])('is %s only after the resume', async (_, fate, options) => {
    const { carrier, engine, id } = await interrupted(stage(), pause, fate, options)
    await untilEffect(engine, id, { pending: { check: 'resume' }, recovery: null })
    expect(carrier.posts).toHaveLength(1)
    await engine.runs.resume(id)
    expect([await engine.result(id)]).toEqual(carrier.shipments)
  })

  it('is still looked up', async () => {
    const options = { keys: true, lookup: true }
    const { carrier, engine, id } = await interrupted(stage(), pause, 'lose', options)
    await untilEffect(engine, id, { certainty: 'confirmed' })
    await untilRun(engine, id, 'paused')
    await engine.runs.resume(id)
    expect([await engine.result(id)]).toEqual(carrier.shipments)
    expect(carrier.posts).toHaveLength(1)
  })
})

onBothDatabases('An optional effect', (stage) => {
  const call = { optional: true }

  it('gives its certainty, with the value or the error, and the run goes on', async () => {
    const { carrier, engine, start } = await shop(stage(), { call, script: ['ok', 422, 'lose'] })
    const next = async () => engine.result(await start())
    expect(await next()).toEqual({ certainty: 'confirmed', value: carrier.shipments[0] })
    expect(await next()).toMatchObject({ certainty: 'not_started', error: { name: 'StepError' } })
    expect(await next()).toMatchObject({ certainty: 'unknown', error: { name: 'TypeError' } })
  })

  it('holds the run while the doubt is being checked', async () => {
    const { engine, start } = await shop(stage(), { call, keys: true, script: ['lose'] })
    expect(await engine.result(await start())).toMatchObject({ certainty: 'confirmed' })
  })

  it('leaves its doubt open after the run, and is sent again only on a person’s word', async () => {
    const { carrier, engine, id, doubt } = await inDoubt(stage(), { call, script: ['drop'] })
    await untilRun(engine, id, { status: 'completed', certainty: 'unknown' })
    expect(carrier.posts).toHaveLength(1)
    await engine.effects.declareNotStarted(doubt.id, OPERATOR)
    await untilRun(engine, id, { certainty: 'confirmed', output: { certainty: 'unknown' } })
    expect(carrier.shipments).toHaveLength(1)
  })
})

onBothDatabases("A run's certainty", (stage) => {
  it('adds up its effects', async () => {
    const { carrier, engine, start } = await shop(stage(), {
      async body(ctx, ship, { count, fail }) {
        for (let n = 0; n < count; n++) await ctx.effect(`ship:${n}`, ship, n, { optional: true })
        if (fail) throw new PermanentError('stopped short')
      },
    })
    for (const [script, fail, certainty, [confirmed, unknown, notStarted]] of [
      [[], false, null, [0, 0, 0]],
      [['ok', 'ok'], false, 'confirmed', [2, 0, 0]],
      [[422], false, 'not_started', [0, 0, 1]],
      [[422, 'lose'], false, 'unknown', [0, 1, 1]],
      [['ok', 422], false, 'partial', [1, 0, 1]],
      [['ok', 'lose'], false, 'partial', [1, 1, 0]],
      [['ok'], true, 'partial', [1, 0, 0]],
    ]) {
      carrier.script = [...script]
      const id = await start({ count: script.length, fail })
      expect(await untilRun(engine, id, fail ? 'failed' : 'completed')).toMatchObject({
        certainty,
        effects: { confirmed, unknown, notStarted },
      })
    }
  })

  it('includes its children, and lists it while one of them has a doubt', async () => {
    const { engine, start } = await shop(stage(), {
      script: ['ok', 'ok', 'lose'],
      workflows: (order) => [
        workflow({ name: 'batch' }, async (ctx) => {
          for (const step of ['a', 'b']) await ctx.child(step, order, step)
        }),
      ],
    })
    await engine.result(await start())
    const { id } = await engine.start('batch')
    const inDoubt = async () => (await engine.runs.list({ inDoubt: true })).items
    await expect.poll(inDoubt).toMatchObject([
      { parent: { id, step: 'b' }, certainty: 'unknown' },
      { id, certainty: 'partial', effects: { confirmed: 1, unknown: 1, notStarted: 0 } },
    ])
    const [doubt] = (await engine.effects.list({ unresolved: true })).items
    await engine.effects.abandon(doubt.id, OPERATOR)
    expect(await failureOf(engine, id)).toMatchObject({ name: 'EffectInDoubt', effectId: doubt.id })
    expect(await inDoubt()).toEqual([])
    await untilRun(engine, id, { certainty: 'partial', effects: { unknown: 1 } })
  })
})
