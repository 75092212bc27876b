import { expect, it } from 'vitest'
import { onBothDatabases } from '../support/engine.ts'
import { inDoubt, KEYS, OPERATOR, shipping, untilEffect } from './carrier.ts'

onBothDatabases('A contract that changes between attempts', (stage) => {
  /** A doubt that arose under one definition, and a worker that has only the other. */
  async function redeploy(before, after) {
    const place = stage()
    const old = await inDoubt(place, { retry: { attempts: 1, delay: 0 }, ...before })
    await old.engine.worker.stop()
    const engine = await place.working({ effects: [shipping(old.carrier, after)] })
    return { ...old, engine, doubt: await engine.effects.get(old.doubt.id) }
  }

  it.each([
    ['were not promised at the time', {}, KEYS],
    ['are no longer promised', KEYS, {}],
    ['lasted too short at the time', { keyLifetime: '1s' }, KEYS],
    ['now last too short', KEYS, { keyLifetime: '1s' }],
  ])('allows no replay if keys %s', async (_, before, after) => {
    const { carrier, engine, doubt } = await redeploy({ contract: before }, { contract: after })
    expect(doubt).toMatchObject({ state: 'needs_person', recovery: null })
    await expect(engine.effects.recover(doubt.id, OPERATOR)).rejects.toMatchObject({
      code: 'conflict',
    })
    expect(carrier.posts).toHaveLength(1)
  })

  it.each([
    ['was not promised at the time', {}, { visibleAfter: 0 }],
    ['was longer at the time', { visibleAfter: '1h' }, { visibleAfter: 0 }],
    ['is no longer promised', { visibleAfter: 0 }, {}],
    ['is longer now', { visibleAfter: 0 }, { visibleAfter: '1h' }],
  ])('believes no empty lookup if visibleAfter %s', async (_, before, after) => {
    // The timeout is how this doubt arises, so its deadline has passed by the time of the lookup.
    const { carrier, engine, id, doubt } = await redeploy(
      { contract: before, timeout: '2s', send: () => new Promise(() => {}) },
      { contract: after, lookup: true },
    )
    await engine.effects.recover(doubt.id, OPERATOR)
    const checked = await untilEffect(engine, id, { checks: [{}, {}, {}] })
    expect(checked).toMatchObject({ certainty: 'unknown', attempts: [{ cleared: false }] })
    expect(carrier.posts).toEqual([])
  })

  it('promises no check that nobody has scheduled, and offers a new lookup to a person', async () => {
    const { carrier, engine, id, doubt } = await redeploy({}, { lookup: true })
    expect(doubt).toMatchObject({
      ...{ state: 'needs_person', recovery: 'lookup' },
      pending: { check: 'person', dueAt: null },
    })
    await engine.effects.recover(doubt.id, OPERATOR)
    await untilEffect(engine, id, { certainty: 'confirmed', result: carrier.shipments[0] })
  })
})
