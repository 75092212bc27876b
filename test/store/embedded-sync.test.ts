import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import type { Worker, WorkerOptions } from 'node:worker_threads'
import { expect, onTestFinished, test, vi } from 'vitest'
import { openEmbedded } from '../../src/store/embedded/driver.ts'
import { closedAfterTest, scalar, scratchFolder } from './fixtures/embedded.ts'

const { fsyncs, failing, threads } = vi.hoisted(() => ({
  fsyncs: new Int32Array(new SharedArrayBuffer(4)),
  failing: new Int32Array(new SharedArrayBuffer(4)),
  threads: [] as Worker[],
}))

vi.mock('node:worker_threads', async (original) => {
  const real = await original<typeof import('node:worker_threads')>()
  class Watched extends real.Worker {
    constructor(path: string, options: WorkerOptions) {
      const watch = { entry: pathToFileURL(path).href, fsyncs, failing }
      const workerData = { ...options.workerData, watch }
      super(new URL('fixtures/embedded-watched-thread.js', import.meta.url), {
        ...options,
        workerData,
      })
      threads.push(this)
    }
  }
  return { ...real, Worker: Watched }
})

const folder = scratchFolder()
const open = () => closedAfterTest(openEmbedded(folder))

async function fsyncsOf(work: () => Promise<unknown>) {
  const before = Atomics.load(fsyncs, 0)
  await work()
  return Atomics.load(fsyncs, 0) - before
}

test('a first start syncs every file that it creates', async () => {
  const synced = await fsyncsOf(async () => (await openEmbedded(folder)).close())
  expect(synced).toBeGreaterThanOrEqual(
    readdirSync(join(folder, 'postgres'), { recursive: true }).length,
  )
})

test('each commit is synced before it is acknowledged, once, and reads sync nothing', async () => {
  const driver = await open()
  await driver.query('CREATE TABLE synced (id int)')
  const counts: number[] = []
  for (let id = 0; id < 50; id++) {
    counts.push(await fsyncsOf(() => driver.query('INSERT INTO synced VALUES ($1)', [id])))
  }
  expect(counts).not.toContain(0)
  expect(counts.toSorted()[25]).toBe(1)
  expect(await fsyncsOf(() => driver.query('SELECT 1'))).toBe(0)
})

test('a commit whose sync fails is not acknowledged, and the folder opens again', async () => {
  const driver = await open()
  await driver.query('CREATE TABLE unsynced AS SELECT 1 AS id')
  onTestFinished(() => void Atomics.store(failing, 0, 0))
  Atomics.store(failing, 0, 1)
  await expect(driver.query('INSERT INTO unsynced VALUES (2)')).rejects.toMatchObject({
    code: 'database_unavailable',
    message: expect.stringContaining('could not fsync'),
  })
  Atomics.store(failing, 0, 0)
  expect(await scalar(await open(), 'SELECT min(id) FROM unsynced')).toBe(1)
})

test('when the thread dies, running, waiting and later calls fail, and the folder is free', async () => {
  const driver = await open()
  const session = await driver.session()
  const calls = [session.query('SELECT pg_sleep(60)'), driver.query('SELECT 1'), driver.session()]
  const outcomes = Promise.allSettled(calls)
  await threads.at(-1)?.terminate()
  const unavailable = { code: 'database_unavailable', message: expect.stringContaining(folder) }
  expect(await outcomes).toMatchObject(calls.map(() => ({ reason: unavailable })))
  await expect(driver.query('SELECT 1')).rejects.toMatchObject(unavailable)
  await expect(driver.session()).rejects.toMatchObject(unavailable)
  expect(await scalar(await open(), 'SELECT 1')).toBe(1)
})
