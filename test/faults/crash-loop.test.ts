import { expect, it } from 'vitest'
import { gate, onPostgres, times } from '../support/engine.ts'
import { openWitness, spawnWorker } from '../support/processes.ts'
import { bystander, poisonBody, poisonStep } from './fixtures/poison.js'
import { fixture } from './support.ts'

onPostgres('a run that keeps killing its workers', (stage) => {
  /** Restarts a worker whenever it dies, as a supervisor would. */
  async function supervised(answer?) {
    const { schema, open } = stage()
    const engine = await open()
    const witness = await openWitness(answer)
    let worker
    async function untilStatus(id, status) {
      for (;;) {
        if (!worker) {
          worker = spawnWorker(fixture('poison'), { schema, witness, lease: '500ms' })
          void worker.exited.then(() => {
            worker = undefined
          })
        }
        const look = async () => (await engine.runs.get(id)).status === status
        await expect.poll(async () => !worker || (await look())).toBe(true)
        if (await look()) return engine.runs.get(id)
      }
    }
    return { engine, witness, untilStatus }
  }

  it('is paused with that cause, its bystanders are not, and it can be resumed', async () => {
    const slow = gate()
    let cured = false
    const { engine, witness, untilStatus } = await supervised(async ({ name }) => {
      if (name === 'fatal') return cured && 'cured'
      // They are all in flight, with no progress to show, at the first two deaths.
      if (witness.seen('fatal').length >= 2 && witness.seen('slow').length > 6) slow.open()
      await slow.pass()
      return 'done'
    })
    const { id } = await engine.start(poisonStep)
    const others = await Promise.all(times(6, () => engine.start(bystander)))
    expect(await untilStatus(id, 'paused')).toMatchObject({ paused: { cause: 'CrashLoop' } })
    for (const other of others)
      expect(await untilStatus(other.id, 'completed')).toMatchObject({ output: 'done' })

    cured = true
    await engine.runs.resume(id)
    expect(await untilStatus(id, 'completed')).toMatchObject({ output: 'survived' })
  })

  it('can be cancelled, which does not run the fatal step again', async () => {
    const { engine, witness, untilStatus } = await supervised()
    const { id } = await engine.start(poisonStep)
    await untilStatus(id, 'paused')
    const deaths = witness.seen('fatal').length
    await engine.runs.cancel(id)
    await untilStatus(id, 'cancelled')
    expect(witness.seen('fatal')).toHaveLength(deaths)
  })

  it('can be ended without its cleanup if even its cleanup cannot be reached', async () => {
    const { engine, untilStatus } = await supervised()
    const { id } = await engine.start(poisonBody)
    await untilStatus(id, 'paused')
    await engine.runs.cancel(id)
    expect(await untilStatus(id, 'paused')).toMatchObject({ cancelling: true })
    await engine.runs.cancel(id, { cleanup: false })
    expect(await engine.runs.get(id)).toMatchObject({ status: 'cancelled' })
  })
})
