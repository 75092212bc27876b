import { expect, it } from 'vitest'
import { onPostgres, times } from '../support/engine.ts'
import { spawnWorker } from '../support/processes.ts'
import { ADMIN_KEY } from '../support/server.ts'
import { mailServer } from '../support/smtp.ts'
import { checkIn, email, groupOf, HOTEL, hotelOn, journey } from './support.ts'

onPostgres('a mail server that has stopped answering', (stage) => {
  async function stalledHotel(engine) {
    const own = await mailServer({ fault: () => 'accept and stall' })
    own.url += '?maxConnections=2'
    const hotel = await hotelOn(engine, { smtp: own })
    await hotel.publish(journey([email('a')]))
    await hotel.send(...times(20, (at) => checkIn(`g${at}`)))
    return { ...hotel, own }
  }

  it("leaves the worker to another group's guest, and gets each of its mails once it is back", async () => {
    const { as, engine, own, enrollments, untilAllEnded } = await stalledHotel(await stage().open())
    await engine.work({ concurrency: 8 })
    await expect
      .poll(async () => (await enrollments('welcome', '?stepStatus=waiting')).length)
      .toBeGreaterThan(8)
    const other = as(ADMIN_KEY, 'other')
    const sound = await mailServer()
    await other.ok('PUT', '/channels/own', { type: 'smtp', host: '127.0.0.1', port: sound.port })
    await other.ok('PUT', '/properties/mar-azul', { ...HOTEL, channel: 'own' })
    await groupOf(other).publish(journey([email('b')]))
    await groupOf(other).send(checkIn())
    await expect.poll(() => sound.mails).toHaveLength(1)

    own.fault = undefined
    own.release()
    await untilAllEnded()
    expect([own.mails.length, new Set(own.mails.map(({ to }) => to)).size]).toEqual([20, 20])
  })

  it('and a worker that is killed put in doubt only the mails that had a connection', async () => {
    const { open, schema } = stage()
    const { engine, own, counts, untilAllEnded } = await stalledHotel(await open())
    const fixture = new URL('fixtures/worker.js', import.meta.url)
    const worker = spawnWorker(fixture, { schema, lease: '5s', env: { SMTP_URL: own.url } })
    await worker.ready
    await expect.poll(own.stalled).toBe(2)
    await worker.kill()

    own.fault = undefined
    await engine.work()
    await untilAllEnded()
    expect(own.mails).toHaveLength(20)
    expect(await counts('a')).toMatchObject({ sent: 18, inDoubt: 2 })
  })
})
