import { effect } from 'certeza'
import { describe, expect, it } from 'vitest'
import { onBothDatabases, untilRun } from '../support/engine.ts'
import { OPERATOR, shop, untilEffect } from './carrier.ts'

/** Four orders of tenant "a" that ended each in its own way, and a doubt of tenant "b". */
async function day(stage) {
  const { engine, start } = await shop(stage, { script: ['ok', 422, 'lose', 'lose', 'lose'] })
  const next = async (tenant, state) => untilEffect(engine, await start(1, { tenant }), state)
  const shipped = await next('a', 'closed')
  const refused = await next('a', 'closed')
  const abandoned = await next('a', 'needs_person')
  const open = await next('a', 'needs_person')
  const foreign = await next('b', 'needs_person')
  await engine.effects.abandon(abandoned.id, OPERATOR)
  await untilRun(engine, shipped.runId, 'completed')
  for (const { runId } of [refused, abandoned]) await untilRun(engine, runId, 'failed')
  return { engine, shipped, refused, abandoned, open, foreign }
}

const ids = (effects) => effects.map(({ id }) => id)

onBothDatabases('Reading effects', (stage) => {
  it('filters and pages them, newest first, within the tenant', async () => {
    const { engine, shipped, refused, abandoned, open, foreign } = await day(stage())
    const own = engine.tenant('a').effects
    for (const [effects, filter, expected] of [
      [engine.effects, { certainty: 'unknown' }, [foreign, open, abandoned]],
      [engine.effects, { tenant: 'b' }, [foreign]],
      [own, { name: 'ship' }, [open, abandoned, refused, shipped]],
      [own, { name: "ship' --" }, []],
      [own, { certainty: 'confirmed' }, [shipped]],
      [own, { certainty: 'not_started' }, [refused]],
      [own, { certainty: 'unknown', state: 'closed' }, [abandoned]],
      [own, { unresolved: true }, [open]],
      [own, { unresolved: false }, [abandoned, refused, shipped]],
      [own, { runId: refused.runId }, [refused]],
      [own, { runId: foreign.runId }, []],
    ]) {
      expect(ids((await effects.list(filter)).items)).toEqual(ids(expected))
    }
    const first = await own.list({ limit: 3 })
    expect(await own.list({ limit: 3, cursor: first.next })).toMatchObject({
      items: [{ id: shipped.id }],
      next: null,
    })
    await expect(own.get(foreign.id)).rejects.toMatchObject({ code: 'not_found' })
  })

  it('refuses a filter that it cannot honour', async () => {
    const { effects } = (await stage().open()).tenant('a')
    for (const filter of [
      ...[{ certainty: 'partial' }, { state: 'open' }, { unresolved: 'yes' }, { status: 'closed' }],
      ...[{ tenant: 'b' }, { limit: 0 }, { cursor: 'next' }],
    ]) {
      await expect(effects.list(filter)).rejects.toMatchObject({ code: 'invalid_option' })
    }
    for (const filter of [{ tenant: 'b' }, { since: 'today' }, { since: null }, { since: 0 }]) {
      await expect(effects.stats(filter)).rejects.toMatchObject({ code: 'invalid_option' })
    }
  })

  it('counts runs closed beside effects confirmed, and keeps old doubts in view', async () => {
    const { engine, open } = await day(stage())
    const own = engine.tenant('a').effects
    expect(await own.stats()).toEqual([
      {
        ...{ name: 'ship', runsClosed: 3, confirmed: 1, duplicates: 0, possibleDuplicates: 0 },
        ...{ unresolved: 1, oldestUnresolvedMs: expect.any(Number), timeToResolveMs: null },
      },
    ])
    expect(await engine.effects.stats({ since: new Date('2100-01-01') })).toMatchObject([
      { runsClosed: 0, confirmed: 0, unresolved: 2 },
    ])
    const { doubtedAt, settledAt } = await own.confirm(open.id, OPERATOR)
    const tookMs = settledAt - doubtedAt
    expect(await own.stats()).toMatchObject([
      { unresolved: 0, oldestUnresolvedMs: null, timeToResolveMs: { median: tookMs, p95: tookMs } },
    ])
    expect(await engine.tenant('c').effects.stats()).toEqual([])
  })
})

describe('Declaring an effect', () => {
  it.each([
    [{ contract: { keyLifeTime: '24h' } }, 'Did you mean "keyLifetime"?'],
    [{ contract: { visibleAfter: 'soon' } }, 'visibleAfter of effect "ship"'],
    [{ timeout: 0 }, 'timeout of effect "ship"'],
    [{ repeatInDoubt: true }, 'repeatInDoubt of effect "ship"'],
    [{ send: undefined }, 'send of effect "ship"'],
    [{ lookup: [] }, 'lookup of effect "ship"'],
    [{ output: {} }, 'Standard Schema'],
    [{ retries: 3 }, 'has no option "retries"'],
  ])('refuses %j', (wrong, message) => {
    expect(() => effect({ name: 'ship', send: async () => {}, ...wrong })).toThrow(message)
  })
})
