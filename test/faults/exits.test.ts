import { expect, it } from 'vitest'
import { gate, onPostgres } from '../support/engine.ts'
import { openWitness, spawnWorker } from '../support/processes.ts'
import { openProxy } from '../support/proxy.ts'
import { twoSteps } from './fixtures/steps.js'
import { fixture } from './support.ts'

onPostgres('a process exits by itself', (stage) => {
  it.each([
    ['after worker.stop()', 'up', ''],
    ['after engine.close()', 'up', 'yes'],
    ['after engine.close() while the database refuses connections', 'down', 'yes'],
    ['after engine.close() while the network is silent', 'stall', 'yes'],
  ])('%s', async (_, network, THEN_CLOSE) => {
    const proxy = await openProxy()
    const { schema, open } = stage()
    const step = gate()
    const witness = await openWitness(() => step.pass())
    const options = { database: proxy.url, schema, witness, env: { THEN_CLOSE } }
    const worker = spawnWorker(fixture('stopping'), options)
    await worker.ready
    await (await open()).start(twoSteps)
    await step.reached
    proxy[network]()
    step.open()
    process.kill(worker.pid, 'SIGINT')
    let ending
    void worker.exited.then((how) => {
      ending = how
    })
    await expect.poll(() => ending, { timeout: 20_000 }).toEqual({ code: 0, signal: null })
  })
})
