import { EffectInDoubt, StepError } from 'certeza'
import { expect, it } from 'vitest'
import { z } from 'zod'
import { gate, onBothDatabases, times, untilRun } from '../support/engine.ts'
import { failureOf, held, inDoubt, OPERATOR, shop, untilEffect } from './carrier.ts'

const ACTIONS = ['recover', 'confirm', 'declareNotStarted', 'correct', 'authorizeNew', 'abandon']
const ONE_ATTEMPT = { attempts: 1, delay: 0 }

const act = (effects, action, id, options = {}) =>
  effects[action](id, { ...OPERATOR, ...(action === 'correct' && { input: 'new' }), ...options })

/** The effect offers exactly `allowed`, and every other action is refused and changes nothing. */
async function expectOnly(engine, id, allowed) {
  const before = await engine.effects.get(id)
  expect(before.actions).toEqual(allowed)
  for (const action of ACTIONS.filter((action) => !allowed.includes(action))) {
    await expect(act(engine.effects, action, id)).rejects.toMatchObject({ code: 'conflict' })
  }
  expect(await engine.effects.get(id)).toEqual(before)
}

onBothDatabases('An operator', (stage) => {
  it('recovers by the replay that was announced, once', async () => {
    const { carrier, engine, id, doubt } = await inDoubt(stage(), {
      ...{ keys: true, retry: ONE_ATTEMPT },
      script: ['drop', 500],
    })
    expect(doubt.recovery).toBe('replay')
    const asked = await engine.effects.recover(doubt.id, OPERATOR)
    expect(asked).toMatchObject({ state: 'checking', pending: { check: 'replay' } })
    await untilEffect(engine, id, { state: 'needs_person', attempts: [{}, { purpose: 'replay' }] })
    await engine.effects.recover(doubt.id, OPERATOR)
    expect([await engine.result(id)]).toEqual(carrier.shipments)
    expect(carrier.posts).toHaveLength(3)
  })

  it('recovers by a lookup now, ahead of the one that is due', async () => {
    const { carrier, engine, start } = await shop(stage(), {
      ...{ lookup: true, script: ['lose'] },
      retry: { delay: '1h' },
    })
    const id = await start()
    const doubt = await untilEffect(engine, id, { state: 'checking', recovery: 'lookup' })
    expect(doubt.pending.dueAt - doubt.attempts[0].answeredAt).toBe(3_600_000)
    await engine.effects.recover(doubt.id, OPERATOR)
    expect([await engine.result(id)]).toEqual(carrier.shipments)
    expect(carrier.posts).toHaveLength(1)
  })

  it('confirms with a result that the output schema accepts, and is on record', async () => {
    const output = z.object({ id: z.string(), at: z.coerce.date() })
    const { carrier, engine, id, doubt } = await inDoubt(stage(), { output })
    await expect(act(engine.effects, 'confirm', doubt.id, { result: { id: 1 } })).rejects.toThrow(
      /not valid\. id: /,
    )
    const note = 'Seen in the portal'
    const proof = { note, reference: 'TRACK-1', result: { id: 'shp_1', at: 0 } }
    expect(await act(engine.effects, 'confirm', doubt.id, proof)).toMatchObject({
      ...{ certainty: 'confirmed', reference: 'TRACK-1', duplicates: 0 },
      decisions: [{ action: 'confirm', ...OPERATOR, note, at: expect.any(Date) }],
    })
    expect(await engine.result(id)).toEqual({ id: 'shp_1', at: new Date(0) })
    await expectOnly(engine, doubt.id, [])
    expect(carrier.posts).toHaveLength(1)
  })

  const usesId = async (ctx, ship, input) =>
    (await ctx.effect('ship', ship, input)).id.toUpperCase()

  it('mends a result that a run has failed on, however often it was rerun in vain', async () => {
    const { carrier, engine, id, doubt } = await inDoubt(stage(), {
      ...{ body: usesId, keys: true, retry: { attempts: 2, delay: 0 } },
      script: ['lose', 'lose'],
    })
    const rerun = async (failed) => (await engine.runs.rerun(failed, { from: 'ship' })).id
    await act(engine.effects, 'confirm', doubt.id)
    await failureOf(engine, id)
    const inVain = await rerun(id)
    await failureOf(engine, inVain)
    await expect(act(engine.effects, 'confirm', doubt.id)).rejects.toThrow('Give a result')

    await act(engine.effects, 'confirm', doubt.id, { result: { id: 1 } })
    await expectOnly(engine, doubt.id, [])
    const mistyped = await rerun(inVain)
    await failureOf(engine, mistyped)
    await act(engine.effects, 'confirm', doubt.id, { result: { id: 'shp_1' } })
    expect(await engine.result(await rerun(mistyped))).toBe('SHP_1')
    await expectOnly(engine, doubt.id, [])
    const callback = { name: 'ship', key: doubt.key, reference: 'shp_1' }
    expect(await engine.effects.report(callback)).toMatchObject({
      reference: 'shp_1',
      duplicates: 0,
    })
    expect(carrier.posts).toHaveLength(2)
  })

  it("gives the result that a callback left out, and never replaces a receiver's", async () => {
    const { engine, start } = await shop(stage(), { body: usesId, script: ['lose', 'lose'] })
    async function failedAfter(proof) {
      const id = await start()
      const { key } = await untilEffect(engine, id, 'needs_person')
      const effect = await engine.effects.report({ name: 'ship', key, ...proof })
      await failureOf(engine, id)
      return { id, effect }
    }
    await expectOnly(engine, (await failedAfter({ result: { id: 1 } })).effect.id, [])

    const { id, effect } = await failedAfter({})
    await act(engine.effects, 'confirm', effect.id, { result: { id: 'shp_2' } })
    expect(await engine.result((await engine.runs.rerun(id, { from: 'ship' })).id)).toBe('SHP_2')
  })

  it('declares it not started, and the same intent is sent with attempts anew', async () => {
    const { carrier, engine, id, doubt } = await inDoubt(stage(), {
      script: ['drop'],
      retry: ONE_ATTEMPT,
    })
    await expectOnly(engine, doubt.id, ['confirm', 'declareNotStarted', 'authorizeNew', 'abandon'])
    await engine.effects.declareNotStarted(doubt.id, { ...OPERATOR, note: 'Not in the portal' })
    expect(await engine.result(id)).toMatchObject({ id: 'shp_1', key: doubt.key })
    expect(carrier.posts).toHaveLength(2)
  })

  it('declares it not started after a cancel, and nothing is sent', async () => {
    const { carrier, engine, id, doubt } = await inDoubt(stage(), { script: ['drop'] })
    await engine.runs.cancel(id)
    expect(await engine.effects.declareNotStarted(doubt.id, OPERATOR)).toMatchObject({
      ...{ certainty: 'not_started', state: 'closed' },
    })
    await untilRun(engine, id, { status: 'cancelled', certainty: 'not_started' })
    await expectOnly(engine, doubt.id, [])
    expect(carrier.posts).toHaveLength(1)
  })

  it('authorizes a new operation under a new key, and the old doubt stays on record', async () => {
    const { carrier, engine, id, doubt } = await inDoubt(stage())
    const next = await engine.effects.authorizeNew(doubt.id, OPERATOR)
    const decisions = [{ action: 'authorizeNew', ...OPERATOR }]
    expect(next).toMatchObject({ replaces: doubt.id, input: 'books', decisions })
    expect(await engine.result(id)).toMatchObject({ id: 'shp_2', key: next.key })
    expect(await engine.effects.get(doubt.id)).toMatchObject({
      ...{ certainty: 'unknown', state: 'closed', replacedBy: next.id, decisions },
    })
    await untilRun(engine, id, { certainty: 'partial', effects: { confirmed: 1, unknown: 1 } })
    await expectOnly(engine, doubt.id, ['confirm', 'declareNotStarted'])

    await engine.effects.report({ name: 'ship', key: doubt.key, reference: 'shp_1' })
    expect(await engine.effects.stats()).toMatchObject([{ confirmed: 2, duplicates: 1 }])
    expect(carrier.posts).toHaveLength(2)
  })

  it('clears a replaced doubt without its being sent again', async () => {
    const { carrier, engine, id, doubt } = await inDoubt(stage(), { script: ['drop'] })
    await engine.effects.authorizeNew(doubt.id, OPERATOR)
    expect((await engine.effects.declareNotStarted(doubt.id, OPERATOR)).state).toBe('closed')
    await untilRun(engine, id, { status: 'completed', certainty: 'confirmed' })
    expect(carrier.posts).toHaveLength(2)
  })

  it('abandons it: the step throws EffectInDoubt, in a rerun too', async () => {
    const { carrier, engine, id, doubt } = await inDoubt(stage(), {
      keys: true,
      retry: ONE_ATTEMPT,
    })
    expect(await engine.effects.abandon(doubt.id, OPERATOR)).toMatchObject({
      ...{ certainty: 'unknown', state: 'closed', pending: null },
    })
    const error = await failureOf(engine, id)
    expect(error).toBeInstanceOf(EffectInDoubt)
    expect(error).not.toBeInstanceOf(StepError)
    expect(error).toMatchObject({ step: 'ship', effectId: doubt.id })
    expect(await failureOf(engine, (await engine.runs.rerun(id)).id)).toBeInstanceOf(EffectInDoubt)
    await expectOnly(engine, doubt.id, ['confirm', 'declareNotStarted', 'authorizeNew'])
    expect(carrier.posts).toHaveLength(1)
  })

  it.each([
    ['a first attempt', []],
    ['a replay', ['lose']],
  ])('can do nothing that sends while %s is in flight', async (_, earlier) => {
    const reply = gate()
    const { carrier, engine, start } = await shop(stage(), {
      ...{ keys: true, lookup: true },
      script: [...earlier, held(reply, 'ok')],
    })
    const id = await start()
    const key = await reply.reached
    await expectOnly(engine, key, ['confirm', 'abandon'])
    await engine.effects.abandon(key, OPERATOR)
    expect(await failureOf(engine, id)).toBeInstanceOf(EffectInDoubt)
    await expectOnly(engine, key, ['confirm'])
    reply.open()
    await untilEffect(engine, id, { certainty: 'confirmed' })
    expect(carrier.shipments).toHaveLength(1)
  })

  it('loses to a lookup in flight that finds it, so nothing is sent', async () => {
    const asking = gate()
    const { carrier, engine, start } = await shop(stage(), { lookup: true, script: ['lose'] })
    carrier.show = (matches) => asking.pass(matches[0].key).then(() => matches)
    const id = await start()
    await engine.effects.declareNotStarted(await asking.reached, OPERATOR)
    asking.open()
    expect([await engine.result(id)]).toEqual(carrier.shipments)
    expect(carrier.posts).toHaveLength(1)
  })

  it('is refused with a stale revision, from another tenant, or without a name', async () => {
    const { engine, doubt } = await inDoubt(stage(), { lookup: true, script: ['drop'] })
    const stranger = engine.tenant('other').effects
    for (const action of ACTIONS) {
      for (const [effects, options, code, message] of [
        [engine.effects, { revision: doubt.revision - 1 }, 'conflict', 'has changed since'],
        [stranger, {}, 'not_found', 'There is no effect'],
        [engine.effects, { by: undefined }, 'invalid_option', 'the person who acts'],
        [engine.effects, { revison: 1 }, 'invalid_option', 'Did you mean "revision"?'],
      ]) {
        await expect(act(effects, action, doubt.id, options)).rejects.toMatchObject({
          code,
          message: expect.stringContaining(message),
        })
      }
    }
    expect(await engine.effects.get(doubt.id)).toEqual(doubt)
  })

  it.each([
    ['declareNotStarted', true],
    ['authorizeNew', true],
    ['authorizeNew', false],
    ['recover', true],
  ])('sends once for many clicks on %s (revision given: %s)', async (action, given) => {
    const { carrier, engine, id, doubt } = await inDoubt(stage(), {
      ...{ keys: true, retry: ONE_ATTEMPT },
      script: ['drop', 'drop'],
    })
    const options = given ? { revision: doubt.revision } : {}
    const clicks = await Promise.allSettled(
      times(6, () => act(engine.effects, action, doubt.id, options)),
    )
    expect(clicks.flatMap(({ reason }) => reason?.code ?? [])).toEqual(times(5, () => 'conflict'))
    await untilEffect(engine, id, { state: 'needs_person', decisions: [{ action }] })
    expect(carrier.posts).toHaveLength(2)
  })

  it('has one winner when people race with different actions', async () => {
    const { engine, doubt } = await inDoubt(stage())
    const clicks = await Promise.allSettled(
      doubt.actions.map((action) =>
        act(engine.effects, action, doubt.id, { revision: doubt.revision }),
      ),
    )
    expect(clicks.filter(({ status }) => status === 'fulfilled')).toHaveLength(1)
    expect((await engine.effects.get(doubt.id)).decisions).toHaveLength(1)
  })
})
