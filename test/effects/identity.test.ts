import { workflow } from 'certeza'
import { expect, it } from 'vitest'
import { gate, onBothDatabases, run, times, untilRun } from '../support/engine.ts'
import { failureOf, held, inDoubt, OPERATOR, shop, untilEffect } from './carrier.ts'

const keysOf = ({ posts }) => new Set(posts.map(({ key }) => key))
const shared = { call: { intent: 'order-17' } }
const later = { attempts: 3, delay: '1h' }

onBothDatabases("An effect's identity", (stage) => {
  it('makes two intents of two calls with equal input', async () => {
    const { carrier, engine, start } = await shop(stage(), {
      body: (ctx, ship) => Promise.all(['a', 'b'].map((step) => ctx.effect(step, ship, 'books'))),
    })
    await engine.result(await start())
    await engine.result(await start())
    expect(keysOf(carrier).size).toBe(4)
  })

  it('sends the same key and the stored input on every attempt', async () => {
    const { carrier, engine, start } = await shop(stage(), {
      script: [429, 429],
      body(ctx, ship) {
        const order = { item: 'books' }
        const shipped = ctx.effect('ship', ship, order)
        order.item = 'changed'
        return shipped
      },
    })
    const { key } = await engine.result(await start())
    expect(carrier.posts).toEqual(times(3, () => ({ key, order: { item: 'books' } })))
  })

  it('repeats no confirmed effect in reruns, its own or those of its children', async () => {
    const { carrier, engine } = await shop(stage(), {
      workflows: (order, ship) => [
        workflow({ name: 'batch' }, async (ctx) => [
          await ctx.effect('ship', ship, 'own'),
          await ctx.child('a', order, 'books'),
          await ctx.child('b', order, 'books'),
        ]),
      ],
    })
    let { id } = await engine.start('batch')
    const first = await engine.result(id)
    for (const _ of times(2, String)) {
      id = (await engine.runs.rerun(id, { from: 'ship' })).id
      expect(await engine.result(id)).toEqual(first)
    }
    expect(carrier.posts).toHaveLength(3)
    expect(keysOf(carrier).size).toBe(3)
    expect((await engine.runs.get(id)).effects.confirmed).toBe(3)
  })

  it('hands a rerun the doubt of the run before it, and sends nothing', async () => {
    const { carrier, engine, id, doubt } = await inDoubt(stage())
    await engine.runs.cancel(id)
    await untilRun(engine, id, 'cancelled')
    const rerun = await engine.runs.rerun(id)
    await untilEffect(engine, rerun.id, { id: doubt.id, runId: rerun.id, state: 'needs_person' })
    await engine.effects.confirm(doubt.id, { ...OPERATOR, result: 'found' })
    expect(await engine.result(rerun.id)).toBe('found')
    expect(carrier.posts).toHaveLength(1)
  })

  it('lets a rerun send a refused effect again, under its key and with new attempts', async () => {
    const { carrier, engine, start } = await shop(stage(), { script: [429, 429, 429, 429] })
    const id = await start()
    await untilRun(engine, id, 'failed')
    await engine.result((await engine.runs.rerun(id)).id)
    expect(carrier.posts).toHaveLength(5)
    expect(keysOf(carrier).size).toBe(1)
  })

  it('sends a shared intent once, however many runs and workers race for it', async () => {
    const place = stage()
    const { carrier, engine, order, ship } = await shop(place, {
      body: (ctx, ship, intent) => ctx.effect('ship', ship, 'books', { intent }),
    })
    await place.working({ workflows: [order], effects: [ship] })
    const results = await Promise.all(times(24, (n) => run(engine, order, `intent-${n % 3}`)))
    expect(carrier.posts).toHaveLength(3)
    expect(results).toEqual(times(24, (n) => results[n % 3]))
    expect(new Set(results.map(({ id }) => id)).size).toBe(3)
  })

  it('shares an intent only within a tenant', async () => {
    const { carrier, engine, order } = await shop(stage(), shared)
    for (const tenant of ['a', 'b', 'a']) await run(engine, order, 'books', { tenant })
    expect(carrier.shipments).toHaveLength(2)
  })

  it('goes on sending a shared intent while any run awaits it', async () => {
    const first = gate()
    const { carrier, engine, start } = await shop(stage(), {
      ...shared,
      script: [held(first, 429)],
    })
    const leaver = await start()
    await first.reached
    const stayer = await start()
    await untilEffect(engine, stayer, 'sending')
    await engine.runs.cancel(leaver)
    first.open()
    expect(await engine.result(stayer)).toEqual(carrier.shipments[0])
  })

  it.each([
    ['confirmed', 'ok', 'closed'],
    ['in doubt', 'lose', 'needs_person'],
  ])('pauses a run that brings another input to an intent that is %s', async (_, fate, state) => {
    const { carrier, engine, start } = await shop(stage(), { ...shared, script: [fate] })
    await untilEffect(engine, await start('books'), state)
    const { paused } = await untilRun(engine, await start('bricks'), 'paused')
    expect(paused).toMatchObject({ cause: 'IntentMismatch' })
    expect(carrier.posts).toHaveLength(1)
  })

  it('takes the same input in another order of keys as the same', async () => {
    const { carrier, engine, order } = await shop(stage(), shared)
    await run(engine, order, { a: 1, b: new Date(0) })
    expect(await run(engine, order, { b: new Date(0), a: 1 })).toEqual(carrier.shipments[0])
  })

  it('pauses a waiting run whose code now gives another input, until it is put right', async () => {
    let input = 'books'
    const { carrier, engine, id, doubt } = await inDoubt(stage(), {
      body: (ctx, ship) => ctx.effect('ship', ship, input),
    })
    await untilRun(engine, id, 'waiting')
    input = 'bricks'
    await engine.effects.confirm(doubt.id, { ...OPERATOR, result: 'of books' })
    await untilRun(engine, id, { paused: { cause: 'IntentMismatch' } })
    input = 'books'
    await engine.runs.resume(id)
    expect(await engine.result(id)).toBe('of books')
    expect(carrier.posts).toHaveLength(1)
  })

  it('replaces an intent that did not start with a linked one under a new key', async () => {
    const { carrier, engine, start } = await shop(stage(), { ...shared, script: [422] })
    const refused = await start('nowhere')
    await failureOf(engine, refused)
    const { key } = await engine.result(await start('books'))
    const old = await untilEffect(engine, refused, { certainty: 'not_started', replacedBy: key })
    expect(await engine.effects.get(key)).toMatchObject({ replaces: old.id, input: 'books' })
    expect(carrier.shipments).toEqual([{ id: 'shp_1', key, order: 'books' }])
  })

  it('never hands a run the result of an input that another run gave', async () => {
    const { carrier, engine, start } = await shop(stage(), {
      ...shared,
      script: [429],
      retry: later,
    })
    const first = await start('books')
    await untilEffect(engine, first, { certainty: 'not_started' })
    const second = await start('bricks')
    const { paused } = await untilRun(engine, second, 'paused')
    expect(paused.message).toContain('is awaited by another run')

    await engine.runs.cancel(first)
    await engine.runs.resume(second)
    expect(await engine.result(second)).toMatchObject({ order: 'bricks' })
    expect(carrier.shipments).toHaveLength(1)
  })
})
