import { setTimeout as sleep } from 'node:timers/promises'
import { createEngine } from 'certeza'
import { expect, it, onTestFinished, vi } from 'vitest'
import { onPostgres, temporaryFolder, times } from '../support/engine.ts'
import { openWitness, spawnWorker } from '../support/processes.ts'
import { effects, order, workflows } from './fixtures/orders.js'
import { fixture, seeded } from './support.ts'

/** Ships at once and answers a little later, so that a sender can die in between. */
async function openCarrier() {
  const unanswered = new Set()
  const doomed = new Set()
  let quotes = 0
  const witness = await openWitness(async (report) => {
    if (report.name === 'quote') return ++quotes
    if (report.name === 'lookup') {
      return witness.seen('ship').flatMap(({ key }) => (key === report.key ? { id: key } : []))
    }
    if (report.name !== 'ship') return null
    unanswered.add(report)
    await sleep(60)
    if (doomed.has(report.pid)) await new Promise(() => {})
    unanswered.delete(report)
    return { id: report.key }
  })
  return {
    ...witness,
    /** The process will never hear of a shipment again. Resolves once it has one out. */
    async catchSending({ pid }) {
      doomed.add(pid)
      await expect.poll(() => [...unanswered].some((report) => report.pid === pid)).toBe(true)
    },
  }
}

function expectEachOnce(carrier, results) {
  const about = (name, number) => carrier.seen(name).filter(({ order }) => order === number)
  const { reports } = carrier
  for (const { order, quote, shipment } of results) {
    expect(about('ship', order).map(({ key }) => key)).toEqual([shipment])
    // Each quote differs, so one that ran again after it had finished would show here.
    expect(new Set(about('invoice', order).map((invoice) => invoice.quote))).toEqual(
      new Set([quote]),
    )
    const shippedAt = reports.indexOf(about('ship', order)[0])
    expect(reports.indexOf(about('quote', order).at(-1))).toBeLessThan(shippedAt)
  }
}

onPostgres('workers killed with SIGKILL', (stage) => {
  it('finish every run, duplicate no effect and repeat no finished step', async () => {
    const { schema, open } = stage()
    const engine = await open()
    const carrier = await openCarrier()
    const random = seeded(20270117)
    const spawn = () =>
      spawnWorker(fixture('orders'), { schema, witness: carrier, lease: '1s', concurrency: 4 })
    const workers = times(3, spawn)
    const ids = []
    const startMore = async () => ids.push((await engine.start(order, ids.length)).id)

    let killing = true
    const feeding = (async () => {
      while (killing) await Promise.all([startMore(), sleep(50)])
    })()
    for (let kill = 0; kill < 10; kill++) {
      const victim = Math.floor(random() * 3)
      await workers[victim].ready
      await sleep(random() * 300)
      if (kill % 2 === 0) await carrier.catchSending(workers[victim])
      await workers[victim].kill()
      workers[victim] = spawn()
    }
    killing = false
    await feeding

    expectEachOnce(carrier, await Promise.all(ids.map((id) => engine.result(id))))
    const shipped = new Set(carrier.seen('ship').map(({ key }) => key))
    const foundByAsking = carrier.seen('lookup').filter(({ key }) => shipped.has(key))
    expect(new Set(foundByAsking.map(({ key }) => key)).size).toBeGreaterThanOrEqual(5)
  })
})

it('the embedded database, killed at work, reopens with all that it acknowledged', async () => {
  const database = { folder: temporaryFolder() }
  const carrier = await openCarrier()
  const random = seeded(424242)
  for (let life = 0; life < 3; life++) {
    const env = { FIRST_ORDER: String(life * 100) }
    const worker = spawnWorker(fixture('orders'), { database, witness: carrier, lease: '1s', env })
    await worker.ready
    if (life !== 1) await carrier.catchSending(worker)
    await sleep(random() * 300)
    await worker.kill()
  }

  vi.stubEnv('WITNESS', carrier.url)
  const engine = await createEngine({ database, workflows, effects })
  onTestFinished(() => engine.close())
  await engine.work()
  const { items } = await engine.runs.list()
  const acknowledged = carrier.seen('acknowledged').map(({ id }) => id)
  expect(acknowledged).not.toEqual([])
  expect(items.map(({ id }) => id)).toEqual(expect.arrayContaining(acknowledged))
  expectEachOnce(carrier, await Promise.all(items.map(({ id }) => engine.result(id))))
  expect(carrier.seen('lookup').length).toBeGreaterThanOrEqual(2)
})
