import { setTimeout as sleep } from 'node:timers/promises'
import { createEngine, workflow } from '../../dist/index.js'
import { query } from '../database.js'

const patient = workflow({ name: 'patient' }, async (ctx, n) => {
  if (n % 3 === 0) await ctx.sleep('a week', '7d')
  else if (n % 3 === 1) await ctx.waitForSignal('go')
  else await ctx.ask('review', { title: 'Go on?', choices: ['yes'] })
})

/** The worker's live heap, in bytes, once each number of runs has passed through it and is waiting. */
export default async function measure(database, { counts }) {
  const engine = await createEngine({ database, workflows: [patient] })
  await engine.work({ concurrency: 500 })
  const heaps = []
  let started = 0
  for (const count of counts) {
    const starter = async () => {
      while (started < count) await engine.start(patient, started++)
    }
    await Promise.all(Array.from({ length: 500 }, starter))
    const waiting = `SELECT count(*)::int FROM certeza.queue WHERE state = 'waiting'`
    while ((await query(database, waiting))[0].count < count) await sleep(250)
    await sleep(1000)
    globalThis.gc()
    heaps.push(process.memoryUsage().heapUsed)
  }
  await engine.close()
  return heaps
}
