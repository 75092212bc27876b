import { expect, it } from 'vitest'
import { onPostgres } from '../support/engine.ts'
import { spawnWorker } from '../support/processes.ts'
import { checkIn, email, hotelOn, journey } from './support.ts'

onPostgres('a worker that is killed in the middle of a send', (stage) => {
  it('causes no second copy, and the guest still gets the next step', async () => {
    const { open, schema } = stage()
    const { engine, smtp, publish, send, subjects, steps, untilAllEnded } = await hotelOn(
      await open(),
    )
    smtp.fault = ({ attempt }) => attempt === 1 && 'accept and stall'
    await publish(journey([email('a'), email('b')]))
    const fixture = new URL('fixtures/worker.js', import.meta.url)
    const worker = spawnWorker(fixture, { schema, lease: '5s', env: { SMTP_URL: smtp.url } })
    await worker.ready
    await send(checkIn())
    await expect.poll(smtp.stalled).toBe(1)
    await worker.kill()

    await engine.work()
    await untilAllEnded()
    expect(subjects()).toEqual(['a', 'b'])
    expect(await steps()).toEqual(['a in_doubt', 'b sent'])
  })
})
