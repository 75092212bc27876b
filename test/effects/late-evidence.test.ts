import { NotStarted, PermanentError } from 'certeza'
import { expect, it } from 'vitest'
import { z } from 'zod'
import { gate, onBothDatabases, times, untilRun } from '../support/engine.ts'
import {
  failureOf,
  held,
  inDoubt,
  OPERATOR,
  openCarrier,
  outcomes,
  post,
  shop,
  untilEffect,
} from './carrier.ts'

const callback = (key, id = 'shp_1') => ({ name: 'ship', key, reference: id, result: { id } })

/** A send through a client of its own, which no abort reaches. Its first answer waits at `slow`. */
async function stubborn() {
  const slow = gate()
  const carrier = await openCarrier({ script: [held(slow, 'ok')] })
  return { slow, carrier, send: (order, { key }) => post(carrier.url, order, { key, fetch }) }
}

onBothDatabases('A callback', (stage) => {
  it('confirms a doubt, however often it comes', async () => {
    const { carrier, engine, id, doubt } = await inDoubt(stage())
    await Promise.all(times(4, () => engine.effects.report(callback(doubt.key))))
    expect(await engine.result(id)).toEqual({ id: 'shp_1' })
    expect(await engine.effects.get(doubt.id)).toMatchObject({
      ...{ certainty: 'confirmed', reference: 'shp_1', duplicates: 0 },
      checks: [{ source: 'callback' }],
    })
    expect(carrier.posts).toHaveLength(1)
  })

  it.each([
    ['ok', 'confirmed'],
    ['lose', 'unknown'],
    [429, 'not_started'],
  ])('confirms before send returns, and holds when send then meets %s', async (fate, outcome) => {
    const reply = gate()
    const { carrier, engine, start } = await shop(stage(), { script: [held(reply, fate)] })
    const id = await start()
    await engine.effects.report(callback(await reply.reached))
    expect(await engine.result(id)).toEqual({ id: 'shp_1' })
    reply.open()
    await untilEffect(engine, id, {
      ...{ certainty: 'confirmed', state: 'closed', duplicates: 0, result: { id: 'shp_1' } },
      attempts: [{ outcome }],
    })
    expect(carrier.posts).toHaveLength(1)
  })

  it('gives each run one outcome when it races the reply', async () => {
    const reports = []
    const racing = (key) => reports.push(engine.effects.report(callback(key, key))) && 'ok'
    const { carrier, engine, start } = await shop(stage(), {
      script: times(12, () => racing),
      reference: ({ key }) => key,
    })
    const ids = await Promise.all(times(12, () => start()))
    const results = await Promise.all(ids.map((id) => engine.result(id)))
    await Promise.all(reports)
    for (const [n, id] of ids.entries()) {
      await untilEffect(engine, id, { result: results[n], attempts: [{ outcome: 'confirmed' }] })
    }
    expect(await engine.effects.stats()).toMatchObject([{ confirmed: 12, duplicates: 0 }])
    expect(carrier.posts).toHaveLength(12)
  })

  it('stops the next attempt of an effect that was thought not to have started', async () => {
    const { carrier, engine, start } = await shop(stage(), {
      script: [429],
      retry: { delay: '1h' },
    })
    const id = await start()
    const { key } = await untilEffect(engine, id, { certainty: 'not_started' })
    expect(await engine.effects.report(callback(key))).toMatchObject({ pending: null })
    await engine.result(id)
    expect(carrier.posts).toHaveLength(1)
  })

  it('shows a duplicate when it names a second operation', async () => {
    const { engine, doubt } = await inDoubt(stage())
    await engine.effects.report(callback(doubt.key, 'shp_1'))
    expect(await engine.effects.report(callback(doubt.key, 'shp_2'))).toMatchObject({
      ...{ duplicates: 1, reference: 'shp_1', result: { id: 'shp_1' } },
    })
  })

  it('is refused, changing nothing, with a wrong name, key, tenant or result', async () => {
    const { engine, doubt } = await inDoubt(stage(), { output: z.object({ id: z.string() }) })
    const right = callback(doubt.key)
    for (const [effects, wrong, code] of [
      [engine.effects, { name: 'charge' }, 'not_found'],
      [engine.effects, { key: crypto.randomUUID() }, 'not_found'],
      [engine.effects, { key: "' OR true --" }, 'not_found'],
      [engine.tenant('other').effects, {}, 'not_found'],
      [engine.effects, { result: { id: 7 } }, 'invalid_input'],
      [engine.effects, { result: undefined }, 'invalid_input'],
      [engine.effects, { reference: 'a\0b' }, 'invalid_option'],
      [engine.effects, { refrence: 'shp_1' }, 'invalid_option'],
    ]) {
      await expect(effects.report({ ...right, ...wrong })).rejects.toMatchObject({ code })
    }
    expect(await engine.effects.get(doubt.id)).toEqual(doubt)
  })
})

onBothDatabases('A late answer', (stage) => {
  it('confirms an effect that had timed out', async () => {
    const { slow, carrier, send } = await stubborn()
    const { engine, id } = await inDoubt(stage(), { send, timeout: '2s' })
    slow.open()
    expect([await engine.result(id)]).toEqual(carrier.shipments)
    expect(outcomes(await untilEffect(engine, id, 'closed'))).toEqual(['confirmed'])
  })

  it('clears its own attempt if it is a refusal, and the effect is sent again', async () => {
    const slow = gate()
    const sends = [() => slow.pass().then(() => Promise.reject(new NotStarted())), async () => 'ok']
    const { engine, id } = await inDoubt(stage(), { send: () => sends.shift()(), timeout: '2s' })
    slow.open()
    expect(await engine.result(id)).toBe('ok')
    expect(outcomes(await untilEffect(engine, id, 'closed'))).toEqual(['not_started', 'confirmed'])
  })

  /** An optional effect whose first send is held past its timeout, and then says that it never left. */
  async function leftBehind(afterwards, retryAfter?) {
    const slow = gate()
    const refusal = new NotStarted('No room', { retryAfter })
    const sends = [() => slow.pass().then(() => Promise.reject(refusal)), async () => 'ok']
    const { engine, id } = await inDoubt(stage(), {
      ...{ send: () => sends.shift()(), timeout: '2s' },
      async body(ctx, ship) {
        await ctx.effect('ship', ship, 'books', { optional: true })
        return afterwards(ctx)
      },
    })
    async function outcomesOnceAnswered() {
      slow.open()
      return outcomes(await untilEffect(engine, id, 'closed'))
    }
    return { engine, id, answer: slow.open, outcomesOnceAnswered }
  }

  it('that nothing left has an optional effect sent, after its run went on in doubt', async () => {
    const { engine, id, outcomesOnceAnswered } = await leftBehind(() => 'done')
    await engine.result(id)
    expect(await outcomesOnceAnswered()).toEqual(['not_started', 'confirmed'])
  })

  it('has nothing sent for a run that went on and then failed', async () => {
    const { engine, id, outcomesOnceAnswered } = await leftBehind(() => {
      throw new PermanentError('No stock')
    })
    await untilRun(engine, id, { status: 'failed' })
    expect(await outcomesOnceAnswered()).toEqual(['not_started'])
  })

  it.each([true, false])(
    'has nothing sent for a run that went on and was then cancelled, with cleanup %s',
    async (cleanup) => {
      const { engine, id, outcomesOnceAnswered } = await leftBehind((ctx) =>
        ctx.waitForSignal('go'),
      )
      await untilRun(engine, id, { waitingFor: [{ kind: 'signal' }] })
      await engine.runs.cancel(id, { cleanup })
      await untilRun(engine, id, { status: 'cancelled' })
      expect(await outcomesOnceAnswered()).toEqual(['not_started'])
    },
  )

  it('has nothing sent for a run that fails while that send waits its turn', async () => {
    const { engine, id, answer, outcomesOnceAnswered } = await leftBehind(async (ctx) => {
      await ctx.waitForSignal('go')
      throw new PermanentError('No stock')
    }, '8s')
    await untilRun(engine, id, { waitingFor: [{ kind: 'signal' }] })
    answer()
    await untilEffect(engine, id, 'sending')
    await engine.signal(id, 'go')
    expect(await outcomesOnceAnswered()).toEqual(['not_started'])
  })

  it("shows as a duplicate when it proves a person's check wrong", async () => {
    const { slow, carrier, send } = await stubborn()
    const { engine, id, doubt } = await inDoubt(stage(), { send, timeout: '2s' })
    await slow.reached
    await engine.effects.declareNotStarted(doubt.id, OPERATOR)
    const result = await engine.result(id)
    slow.open()
    await untilEffect(engine, id, { duplicates: 1, result })
    expect(carrier.shipments).toHaveLength(2)
    expect(await engine.effects.stats()).toMatchObject([{ duplicates: 1 }])
  })

  it('is recorded after the effect was abandoned, and a rerun takes it', async () => {
    const { slow, carrier, send } = await stubborn()
    const { engine, id, doubt } = await inDoubt(stage(), { send, timeout: '2s' })
    await engine.effects.abandon(doubt.id, OPERATOR)
    await failureOf(engine, id)
    slow.open()
    await untilEffect(engine, id, { certainty: 'confirmed' })
    expect([await engine.result((await engine.runs.rerun(id)).id)]).toEqual(carrier.shipments)
  })

  it('is recorded by a worker that has lost its lease', async () => {
    const place = stage()
    const { slow, carrier, send } = await stubborn()
    const { engine, order, ship, start } = await shop(place, { send })
    const id = await start()
    await slow.reached
    await engine.worker.stop({ timeout: 0 })
    await place.working({ workflows: [order], effects: [ship] })
    await untilEffect(engine, id, 'needs_person')
    await untilRun(engine, id, 'waiting')
    slow.open()
    expect([await engine.result(id)]).toEqual(carrier.shipments)
    expect(carrier.posts).toHaveLength(1)
  })
})
