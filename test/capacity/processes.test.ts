import { setTimeout as sleep } from 'node:timers/promises'
import { workflow } from 'certeza'
import { expect, it } from 'vitest'
import { gate, onPostgres, times } from '../support/engine.ts'
import { openWitness, spawnWorker } from '../support/processes.ts'
import { forStepsAndEffects, join, positionOf, results } from './support.ts'

const fixture = new URL('fixtures/provider.js', import.meta.url)

onPostgres('a capacity over two worker processes', (stage) => {
  forStepsAndEffects((kind) => {
    const flow = workflow({ name: kind }, () => {})

    /** The provider counts who is inside. Each worker has room for few runs, so both take part. */
    async function scene(limits, stay, work = { concurrency: 2 }) {
      const place = stage()
      const engine = await place.open()
      const load = { now: 0, most: 0 }
      const witness = await openWitness(async (report) => {
        load.most = Math.max(load.most, ++load.now)
        await stay(report)
        load.now--
        return report.input
      })
      const env = { CAPACITY: JSON.stringify({ name: 'scarce', ...limits }) }
      const workers = times(2, () =>
        spawnWorker(fixture, { schema: place.schema, witness, env, ...work }),
      )
      await Promise.all(workers.map(({ ready }) => ready))
      const start = (count) =>
        Promise.all(times(count, async (index) => (await engine.start(flow, index)).id))
      const until = (state) =>
        expect.poll(() => engine.capacities.get('scarce')).toMatchObject(state)
      return { engine, witness, workers, load, start, until }
    }

    it('thirty runs on 3 slots: never more than 3 inside, positions 1 to 27, no attempt spent', async () => {
      const held = gate()
      const stay = () => held.pass().then(() => sleep(15))
      const { engine, witness, load, start, until } = await scene({ slots: 3 }, stay)
      const ids = await start(30)
      await witness.until('inside', 3)
      await until({ inUse: 3, waiting: 27 })
      const positions = await Promise.all(ids.map((id) => positionOf(engine, id)))
      expect(positions.filter(Boolean).sort((a, b) => a - b)).toEqual(times(27, (n) => n + 1))
      held.open()
      expect(await results(engine, ids)).toEqual(times(30, (index) => index))
      expect([witness.seen('inside').length, load.most]).toEqual([30, 3])
      expect(new Set(witness.seen('inside').map(({ pid }) => pid)).size).toBe(2)
    })

    it('two workers that reach for the last slot together: one gets it', async () => {
      const { engine, load, start } = await scene({ slots: 1 }, () => sleep(10), { concurrency: 1 })
      for (let round = 0; round < 8; round++) await results(engine, await start(2))
      expect(load.most).toBe(1)
    })

    it('a rate is one count for all workers', async () => {
      const { witness, start, until } = await scene({ rate: { count: 7, per: '1h' } }, () => {})
      await start(20)
      await until({ inUse: 0, waiting: 13 })
      expect(witness.seen('inside')).toHaveLength(7)
    })

    it("a dead worker's slot comes back, and a live one's outlasts its lease", async () => {
      const held = gate()
      const stay = () => (witness.seen('inside').length === 1 ? held.pass() : undefined)
      const { engine, witness, workers, start } = await scene({ slots: 1 }, stay, { lease: '2s' })
      await start(1)
      const { pid } = await witness.until('inside')
      const next = await join(engine, flow, 'next')
      await sleep(2500)
      expect(witness.seen('inside')).toHaveLength(1)
      await workers.find((worker) => worker.pid === pid).kill()
      expect(await engine.result(next)).toBe('next')
    })
  })
})
