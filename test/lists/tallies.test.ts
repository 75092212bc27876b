import { workflow } from 'certeza'
import { expect, it } from 'vitest'
import { coreOf } from '../../src/engine/engine.ts'
import { runGauges } from '../../src/engine/tallies/gauges.ts'
import { shop } from '../effects/carrier.ts'
import { onBothDatabases, run, times } from '../support/engine.ts'
import { clockOf, fold, sqlOf, unfolded } from './support.ts'

const plain = workflow({ name: 'plain' }, () => {})
const gaugesOf = (engine) => runGauges(coreOf(engine).database)

onBothDatabases('Tallies', (stage) => {
  it('count each run once, while two workers fold them and a start is rolled back', async () => {
    const place = stage()
    const engine = await place.working({ workflows: [plain] })
    const second = await place.working({ workflows: [plain] })
    const undone = engine.transaction(async (transaction) => {
      await engine.start(plain, 0, { transaction })
      throw new Error('Undone')
    })
    await expect(undone).rejects.toThrow('Undone')
    for (let round = 0; round < 5; round++) {
      const runs = times(40, (n) => run(engine, plain, 0, { key: `${round}:${n % 20}` }))
      await Promise.all([...runs, fold(engine), fold(second)])
    }
    const expected = [{ started: 100, completed: 100, backlog: 0, running: 0, waiting: 0 }]
    expect(await gaugesOf(engine)).toMatchObject(expected)
    await run(engine, plain, 0, { tenant: 'zeta' })
    await expect.poll(() => unfolded(engine)).toBe(0)
    expect(await gaugesOf(engine)).toMatchObject([...expected, { tenant: 'zeta', completed: 1 }])
  })

  it('are folded by a reader when no worker does it', async () => {
    const engine = await stage().open({ workflows: [plain] })
    await engine.start(plain)
    await sqlOf(engine)(`INSERT INTO certeza.tally_changes
      SELECT c.* FROM certeza.tally_changes c, generate_series(2, 1500) WHERE kind = 'run'
      UNION ALL SELECT c.* FROM certeza.tally_changes c, generate_series(2, 1500) WHERE kind = 'queue'`)
    expect(await gaugesOf(engine)).toMatchObject([{ started: 1500, backlog: 1500 }])
    expect(await unfolded(engine)).toBe(0)
  })

  it('outlive the runs that retention deletes', async () => {
    const place = stage()
    const { engine, order } = await shop(place)
    await run(engine, order, 1)
    await place.working({ workflows: [plain], retention: 1 })
    await expect.poll(async () => (await engine.runs.list()).items).toEqual([])
    expect(await engine.effects.stats()).toMatchObject([{ runsClosed: 1, confirmed: 1 }])
    expect(await gaugesOf(engine)).toMatchObject([{ started: 1, completed: 1 }])
  })

  it('give stats since a minute, and for older times since its hour or day', async () => {
    const place = stage()
    const { engine, order } = await shop(place)
    const setTime = await clockOf(engine)
    for (const at of ['01T23:59', '02T00:10', '02T10:10', '02T10:40', '02T11:00', '03T05:00']) {
      await setTime(`2030-01-${at}Z`)
      await run(engine, order, 1)
    }
    async function confirmedSince() {
      const [{ confirmed, runsClosed }] = await engine.effects.stats({
        since: new Date('2030-01-02T10:40:59Z'),
      })
      expect(runsClosed).toBe(confirmed)
      return confirmed
    }
    expect(await confirmedSince()).toBe(3)
    const spans = []
    for (const [now, expected] of [
      ['01-03T06:00', 3],
      ['01-09T00:00', 4],
      ['03-01T00:00', 5],
    ]) {
      await setTime(`2030-${now}Z`)
      await engine.start(order, 1, { at: new Date('2999-01-01') })
      await fold(engine)
      expect(await confirmedSince()).toBe(expected)
      const kept = await sqlOf(engine)(
        `SELECT DISTINCT span_ms FROM certeza.tallies WHERE kind = 'effect'`,
      )
      spans.push(kept.length)
    }
    expect(spans).toEqual([4, 3, 2])
  })
})
