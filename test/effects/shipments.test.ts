import { expect, it, onTestFinished } from 'vitest'
import { playRound, prepareRound, WORK } from '../../src/cli/demo/check/round.ts'
import { SCENARIOS } from '../../src/cli/demo/check/scenarios.ts'
import { onBothDatabases, times } from '../support/engine.ts'

const EVERY_ORDER = times(1000, (index) => index + 1)
const ALL_SHIPPED = { shipments: 1000, duplicates: 0, missing: 0, completed: 1000, doubts: 0 }

onBothDatabases('1,000 shipments with 10 replies lost, 8 of them carried out', (stage) => {
  async function play(name) {
    const round = await prepareRound(SCENARIOS.find((scenario) => scenario.name === name))
    const { carrier, workflow, effects } = round
    onTestFinished(() => carrier.close())
    const engine = await stage().working({ workflows: [workflow], effects, ...WORK })
    const figures = await playRound(engine, round)
    expect(figures).toMatchObject({ lost: 10, lostButShipped: 8 })
    const orders = carrier.books.map(({ shipment }) => shipment.order).sort((a, b) => a - b)
    const { items } = await engine.effects.list({ limit: 1000 })
    const lost = items.filter(({ input }) => carrier.lost.has(input.order))
    return { engine, carrier, figures, orders, items, lost }
  }

  /** Each order is shipped once, and its effect holds that very shipment. */
  async function expectExact({ engine, carrier, orders, items }) {
    expect(orders).toEqual(EVERY_ORDER)
    expect(new Map(items.map(({ key, result }) => [key, result]))).toEqual(
      new Map(carrier.books.map(({ key, shipment }) => [key, shipment])),
    )
    expect(await engine.effects.stats()).toMatchObject([
      { runsClosed: 1000, confirmed: 1000, unresolved: 0, duplicates: 0 },
    ])
  }

  const purposes = ({ attempts }) => attempts.map(({ purpose }) => purpose)

  it('a plain retried step makes 1,008 and reports 1,000 successes', async () => {
    const { figures, orders } = await play('plain')
    expect(orders).toHaveLength(1008)
    expect(figures.final).toEqual({ ...ALL_SHIPPED, shipments: 1008, duplicates: 8 })
  })

  it('replays with keys make 1,000, with no person asked', async () => {
    const played = await play('keys')
    expect(played.figures.alone).toEqual(ALL_SHIPPED)
    expect(played.lost.map(purposes)).toEqual(times(10, () => ['send', 'replay']))
    await expectExact(played)
  })

  it('a lagging lookup makes 1,000, and sends again only the 2 that never happened', async () => {
    const played = await play('lookup')
    expect(played.figures.alone).toEqual(ALL_SHIPPED)
    for (const { input, checks, attempts } of played.lost) {
      if (played.carrier.lost.get(input.order).shipped) expect(checks.at(-1).found).toBe(1)
      else expect(attempts.filter(({ cleared }) => cleared)).not.toEqual([])
    }
    await expectExact(played)
  })

  it.each([
    ['neither keys nor a lookup', 'neither', 'no way to check'],
    ['an expired key', 'expired', 'key has expired'],
  ])('%s makes 998 and exactly 10 doubts, which a person brings to 1,000', async (_, name, why) => {
    const played = await play(name)
    const { figures, carrier, lost } = played
    expect(figures.alone).toEqual({
      shipments: 998,
      duplicates: 0,
      missing: 2,
      completed: 990,
      doubts: 10,
    })
    expect(new Set(figures.resolutions.map(({ order }) => order))).toEqual(
      new Set(carrier.lost.keys()),
    )
    for (const resolution of figures.resolutions) expect(resolution.why).toContain(why)
    for (const effect of lost) {
      const { shipped } = carrier.lost.get(effect.input.order)
      expect(effect.decisions).toMatchObject([
        { action: shipped ? 'confirm' : 'declareNotStarted' },
      ])
      expect(purposes(effect)).toEqual(shipped ? ['send'] : ['send', 'send'])
    }
    expect(figures.final).toEqual(ALL_SHIPPED)
    await expectExact(played)
  })
})
