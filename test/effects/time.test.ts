import { workflow } from 'certeza'
import { createTestEngine } from 'certeza/testing'
import { describe, expect, it, onTestFinished } from 'vitest'
import { onPostgres, postgresUrl } from '../support/engine.ts'
import { OPERATOR, openCarrier, shipping } from './carrier.ts'

const MINUTE = 60_000
const LAG = { contract: { visibleAfter: '1h' }, timeout: '10m', lookup: true }

function suite(database) {
  /** One order, on a clock that jumps. */
  async function order({ script, keys, crash, ...options }) {
    const carrier = await openCarrier({ script, keys })
    const ship = shipping(carrier, { retry: { attempts: 3, delay: '1m' }, ...options })
    const order = workflow({ name: 'order' }, (ctx) => ctx.effect('ship', ship, 'books'))
    const engine = await createTestEngine({ database, workflows: [order], effects: [ship] })
    onTestFinished(() => engine.close())
    if (crash) engine.crashAt('ship')
    const { id } = await engine.start(order)
    await engine.settle()
    const effect = async () => (await engine.effects.list()).items[0]
    return { carrier, engine, id, effect }
  }

  it('believes an empty lookup only visibleAfter past the deadline, then sends again', async () => {
    const { carrier, engine, id, effect } = await order({ ...LAG, script: ['drop'] })
    await engine.skip('65m')
    const { attempts, pending, checks, state } = await effect()
    expect([state, pending.check, checks.length]).toEqual(['checking', 'lookup', 3])
    expect(pending.dueAt - attempts[0].at).toBe(70 * MINUTE)
    expect(carrier.posts).toHaveLength(1)

    expect([await engine.result(id)]).toEqual(carrier.shipments)
    expect(carrier.posts).toEqual([carrier.posts[0], carrier.posts[0]])
    expect((await effect()).attempts).toMatchObject([{ cleared: true }, { outcome: 'confirmed' }])
  })

  it('finds a shipment that shows only at the end of the lag, and sends no other', async () => {
    const { carrier, engine, id } = await order({ ...LAG, script: ['lose'] })
    carrier.show = () => []
    await engine.skip('65m')
    carrier.show = (matches) => matches
    expect([await engine.result(id)]).toEqual(carrier.shipments)
    expect(carrier.posts).toHaveLength(1)
  })

  it('waits out the lag of every doubtful attempt, and fails only on that evidence', async () => {
    const { carrier, engine, id, effect } = await order({
      ...LAG,
      contract: { visibleAfter: '1h', keyLifetime: '24h' },
      retry: { attempts: 2, delay: '30m' },
      script: ['drop', 'drop'],
    })
    await engine.skip('90m')
    expect(await effect()).toMatchObject({ certainty: 'unknown', state: 'checking' })
    await expect(engine.result(id)).rejects.toMatchObject({ name: 'StepError', attempts: 2 })
    const { certainty, attempts, checks } = await effect()
    expect(certainty).toBe('not_started')
    expect(checks.at(-1).at - attempts[1].at).toBeGreaterThanOrEqual(70 * MINUTE)
    expect(carrier.shipments).toEqual([])
  })

  it('takes no failed lookup as evidence, however late, and sends nothing for a cancelled run', async () => {
    const { carrier, engine, id, effect } = await order({ ...LAG, script: ['drop'] })
    carrier.show = () => 500
    await engine.skip('7d')
    const doubt = await effect()
    expect(doubt).toMatchObject({ certainty: 'unknown', state: 'needs_person' })

    await engine.runs.cancel(id)
    carrier.show = (matches) => matches
    await engine.effects.recover(doubt.id, OPERATOR)
    await engine.skip('7d')
    expect(await effect()).toMatchObject({ certainty: 'not_started', state: 'closed' })
    expect(carrier.posts).toHaveLength(1)
  })

  it('counts the lifetime of a key from the first send, whoever asks for a replay', async () => {
    const { carrier, engine, effect } = await order({
      contract: { keyLifetime: '1h' },
      retry: { attempts: 10, delay: '25m', factor: 1, maxDelay: '25m' },
      script: ['lose', 500, 500, 500],
    })
    await engine.skip('55m')
    expect(await effect()).toMatchObject({ state: 'needs_person', recovery: 'replay' })
    await engine.skip('10m')
    const { id, pending } = await effect()
    expect(pending.cause).toBe('key_expired')
    await expect(engine.effects.recover(id, OPERATOR)).rejects.toThrow('the key has expired')
    expect(carrier.posts).toHaveLength(3)
  })

  it('looks up instead of replaying when the key expired during a pause', async () => {
    const { carrier, engine, id } = await order({
      contract: { keyLifetime: '1h' },
      lookup: true,
      script: ['lose'],
    })
    carrier.show = () => []
    await engine.runs.pause(id)
    await engine.skip('2h')
    await engine.runs.resume(id)
    await engine.skip('2h')
    expect(await engine.effects.list()).toMatchObject({
      items: [{ state: 'needs_person', recovery: 'lookup' }],
    })
    expect(carrier.posts).toHaveLength(1)
  })

  it('counts a crash mid-send as a doubt even when the first lookup settles it', async () => {
    const { carrier, engine, id } = await order({ crash: true, lookup: true, retry: { delay: 0 } })
    expect([await engine.result(id)]).toEqual(carrier.shipments)
    expect(await engine.effects.stats()).toMatchObject([
      { confirmed: 1, timeToResolveMs: { median: expect.any(Number) } },
    ])
  })

  it('leaves a doubt when the worker dies mid-send, and measures how long it lasts', async () => {
    const { carrier, engine, effect } = await order({ crash: true })
    const { id, certainty, error } = await effect()
    expect([certainty, error.name]).toEqual(['unknown', 'Interrupted'])
    await engine.skip('2h')
    const hours = (ms) => Math.round(ms / 60 / MINUTE)
    const [open] = await engine.effects.stats()
    expect([hours(open.oldestUnresolvedMs), open.timeToResolveMs]).toEqual([2, null])

    // Abandoning closes the doubt; only evidence resolves it.
    expect((await engine.effects.abandon(id, OPERATOR)).settledAt).toBeNull()
    await engine.skip('3h')
    await engine.effects.report({ name: 'ship', key: id })
    const [{ timeToResolveMs }] = await engine.effects.stats()
    expect([hours(timeToResolveMs.median), hours(timeToResolveMs.p95)]).toEqual([5, 5])
    expect(carrier.posts).toHaveLength(1)
  })
}

describe('Doubts over time, embedded', () => suite(undefined))
onPostgres('Doubts over time', () => suite(postgresUrl))
