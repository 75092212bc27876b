import assert from 'node:assert/strict'
import { aside } from './aside.js'
import { idleLatencyMs, runsPerSecond } from './load.js'

/**
 * One engine's runs a second, or with `latency` its milliseconds for one. With `workers` those are
 * processes of their own; with `effect` a run is one HTTP request; `delayMs` sets the database apart.
 */
export default async function measure(direct, settings) {
  const { engine, callers = 1, workers = 0, effect, latency, delayMs } = settings
  const proxy = delayMs !== undefined && (await aside('cases/delay.js', { direct, delayMs }))
  const receiver = effect && (await aside('cases/receiver.js'))
  const options = { ...settings, callers, database: proxy.url ?? direct, receiver: receiver?.url }
  const apart = []
  for (let count = 0; count < workers; count++) {
    apart.push(await aside(`engines/${engine}.js`, { ...options, role: 'worker' }))
  }
  const { default: open } = await import(`../engines/${engine}.js`)
  const { run, close } = await open({ ...options, role: workers > 0 ? 'client' : 'both' })
  let runs = 0
  const runOne = (input) => {
    runs++
    return run(input)
  }
  const figure = await (latency ? idleLatencyMs(runOne) : runsPerSecond(callers, runOne))
  await close()
  if (receiver) assert.equal(await receiver.close(), runs)
  await Promise.all(apart.map((worker) => worker.close()))
  if (proxy) await proxy.close()
  return figure
}
