import { setTimeout as sleep } from 'node:timers/promises'
import { capacity, NoCapacity, RunEnded } from 'certeza'
import { expect, it } from 'vitest'
import { onBothDatabases, times } from '../support/engine.ts'
import { caller, forStepsAndEffects } from './support.ts'

onBothDatabases('a capacity in a storm', (stage) => {
  forStepsAndEffects((kind) => {
    it('strands nobody and leaks no slot through refusals, pauses, cancels and deploys', async () => {
      const load = { now: 0, most: 0, calls: 0 }
      const served = []
      const { flow, code } = caller(kind, capacity({ name: 'three', slots: 3 }), async (index) => {
        if (++load.calls % 7 === 0) throw new NoCapacity({ retryAfter: 10 })
        load.most = Math.max(load.most, ++load.now)
        await sleep(10)
        load.now--
        served.push(index)
      })
      const place = stage()
      const engine = await place.working(code)
      const second = await place.working(code)
      const start = (index) => engine.start(flow, index, { tenant: `tenant-${index % 3}` })
      const ids = (await Promise.all(times(48, start))).map(({ id }) => id)
      const unlessEnded = (error) => {
        if (!(error instanceof RunEnded)) throw error
      }
      for (let index = 0; index < ids.length; index += 4) {
        const paused = await engine.runs.pause(ids[index + 1]).catch(unlessEnded)
        await engine.runs.cancel(ids[index]).catch(unlessEnded)
        if (index % 12 === 0) {
          await second.worker.stop()
          second.worker = await second.work()
        }
        if (paused) await engine.runs.resume(paused.id).catch(unlessEnded)
      }
      const kept = times(48, (index) => index).filter((index) => index % 4 > 0)
      await Promise.all(kept.map((index) => engine.result(ids[index])))
      expect(served.filter((index) => index % 4 > 0).sort((a, b) => a - b)).toEqual(kept)
      expect(load.most).toBeLessThanOrEqual(3)
      await expect
        .poll(() => engine.capacities.get('three'))
        .toMatchObject({ inUse: 0, waiting: 0 })
    })
  })
})
