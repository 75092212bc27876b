import { capacity } from 'certeza'
import { expect, it } from 'vitest'
import { gate, onBothDatabases, run, times, untilRun } from '../support/engine.ts'
import { held, inDoubt, outcomes, shop, untilEffect } from './carrier.ts'

const purposes = ({ attempts }) => attempts.map(({ purpose }) => purpose)
const found = ({ checks }) => checks.map((check) => check.found)
const CONFIRMED = { certainty: 'confirmed', state: 'closed' }

onBothDatabases('Settling a doubt', (stage) => {
  it.each([['lose'], ['drop']])('replays with the same key after %s', async (fate) => {
    const { carrier, engine, start } = await shop(stage(), { keys: true, script: [fate, fate] })
    const id = await start()
    expect([await engine.result(id)]).toEqual(carrier.shipments)
    const effect = await untilEffect(engine, id, { ...CONFIRMED, duplicates: 0 })
    expect(purposes(effect)).toEqual(['send', 'replay', 'replay'])
  })

  it('asks a person, and does not fail, when the replays run out', async () => {
    const { carrier, engine, id, doubt } = await inDoubt(stage(), {
      keys: true,
      script: ['lose', 500, 429],
    })
    expect(doubt).toMatchObject({ certainty: 'unknown', recovery: 'replay' })
    await untilRun(engine, id, 'waiting')
    expect(carrier.posts).toHaveLength(3)
  })

  it('makes no replay that could end after the key does', async () => {
    const { carrier, doubt } = await inDoubt(stage(), {
      contract: { keyLifetime: '1h' },
      timeout: '1h',
    })
    expect(doubt).toMatchObject({ pending: { cause: 'key_expired' }, recovery: null })
    expect(carrier.posts).toHaveLength(1)
  })

  it('confirms by a lookup, and gives the run the match', async () => {
    const { carrier, engine, start } = await shop(stage(), { lookup: true, script: ['lose'] })
    const id = await start()
    expect([await engine.result(id)]).toEqual(carrier.shipments)
    const effect = await untilEffect(engine, id, { ...CONFIRMED, reference: 'shp_1', error: null })
    expect(effect.checks).toMatchObject([{ source: 'lookup', found: 1 }])
    expect(carrier.posts).toHaveLength(1)
  })

  it('turns to the lookup when replays keep failing', async () => {
    const { carrier, engine, start } = await shop(stage(), {
      ...{ keys: true, lookup: true },
      script: ['lose', 500, 500],
    })
    expect([await engine.result(await start())]).toEqual(carrier.shipments)
    expect([carrier.posts.length, carrier.lookups]).toEqual([3, 1])
  })

  it('confirms and records a duplicate when a lookup finds several', async () => {
    const twice = (key) => carrier.create(key) && 'lose'
    const { carrier, engine, start } = await shop(stage(), { lookup: true, script: [twice] })
    await untilEffect(engine, await start(), { ...CONFIRMED, reference: 'shp_1', duplicates: 1 })
    expect(await engine.effects.stats()).toMatchObject([{ confirmed: 1, duplicates: 1 }])
  })

  it('goes on looking through failures and lag', async () => {
    const { carrier, engine, start } = await shop(stage(), { lookup: true, script: ['lose'] })
    const answers = [500, []]
    carrier.show = (matches) => answers.shift() ?? matches
    expect(found(await untilEffect(engine, await start(), CONFIRMED))).toEqual([null, 0, 1])
    expect(carrier.posts).toHaveLength(1)
  })

  it('proves nothing by empty lookups without visibleAfter, and asks a person', async () => {
    const { carrier, doubt } = await inDoubt(stage(), { lookup: true, script: ['drop'] })
    expect(doubt).toMatchObject({ pending: { cause: 'checks_inconclusive' }, recovery: 'lookup' })
    expect(found(doubt)).toEqual([0, 0, 0])
    expect(carrier.posts).toHaveLength(1)
  })

  it('takes neither a match nor its absence from a lookup that returns no list of them', async () => {
    const answers = [undefined, null, { id: 'shp_9' }, [undefined], [null]]
    const { doubt } = await inDoubt(stage(), {
      retry: { attempts: 5, delay: 0 },
      script: ['drop'],
      lookup: async () => answers.shift(),
    })
    expect(found(doubt)).toEqual(times(5, () => null))
    for (const { error } of doubt.checks) expect(error.message).toContain('must return an array')
  })

  it('gives up on a lookup that hangs, and keeps the doubt', async () => {
    const answers = [new Promise(() => {}), [{ id: 'shp_1' }]]
    const { engine, start } = await shop(stage(), {
      timeout: '2s',
      send: () => Promise.reject(new Error('reset')),
      lookup: () => answers.shift(),
    })
    expect(found(await untilEffect(engine, await start(), CONFIRMED))).toEqual([null, 1])
  })

  it('repeats in doubt only as often as repeatInDoubt allows, and counts each', async () => {
    const { carrier, engine, doubt } = await inDoubt(stage(), {
      repeatInDoubt: 2,
      script: ['lose', 'lose', 'lose'],
    })
    expect(purposes(doubt)).toEqual(['send', 'repeat', 'repeat'])
    expect(doubt.possibleDuplicates).toBe(2)
    expect(carrier.shipments).toHaveLength(3)
    expect(await engine.effects.stats()).toMatchObject([{ duplicates: 0, possibleDuplicates: 2 }])
  })

  it('looks before it repeats', async () => {
    const { carrier, engine, start } = await shop(stage(), {
      ...{ repeatInDoubt: 1, lookup: true },
      script: ['lose', 'drop'],
    })
    await untilEffect(engine, await start(), { ...CONFIRMED, possibleDuplicates: 0 })
    await untilEffect(engine, await start(), { ...CONFIRMED, possibleDuplicates: 1 })
    expect(carrier.shipments).toHaveLength(2)
  })

  it('sends replays through the capacity, and holds no slot for a doubt', async () => {
    const inside = gate()
    const { carrier, engine, start } = await shop(stage(), {
      keys: true,
      capacity: capacity({ name: 'carrier', slots: 1 }),
      script: [held(inside, 'lose'), ...times(2, () => 'lose')],
      retry: { attempts: 2, delay: 0 },
    })
    const first = await start()
    await inside.reached
    const second = await start()
    await untilRun(engine, second, { waitingFor: [{ kind: 'capacity', position: 1 }] })
    expect(carrier.posts).toHaveLength(1)
    inside.open()
    await expect.poll(() => carrier.posts.length).toBe(4)
    await engine.result(await start())
    expect(outcomes(await untilEffect(engine, first, {}))[0]).toBe('unknown')
    expect(carrier.shipments).toHaveLength(3)
  })

  it('ships each of many orders once, through every kind of failure, on two workers', async () => {
    const place = stage()
    const fates = ['lose', 'ok', 429, 'drop', 503, 500, 'ok']
    const { carrier, engine, order, ship } = await shop(place, {
      keys: true,
      retry: { attempts: 60, delay: 0 },
      script: times(56, (n) => fates[n % fates.length]),
    })
    await place.working({ workflows: [order], effects: [ship] })
    const results = await Promise.all(times(30, (n) => run(engine, order, n)))
    expect(results.map((shipment) => shipment.order)).toEqual(times(30, Number))
    expect(carrier.shipments).toHaveLength(30)
    expect(await engine.effects.stats()).toMatchObject([{ confirmed: 30, duplicates: 0 }])
  })
})
