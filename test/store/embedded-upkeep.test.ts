import { setTimeout as sleep } from 'node:timers/promises'
import { afterAll, beforeAll, expect, test } from 'vitest'
import type { Connection, Driver } from '../../src/store/driver.ts'
import { openInMemory } from '../../src/store/embedded/driver.ts'
import { scalar } from './fixtures/embedded.ts'

const MiB = 1024 * 1024
let driver: Driver

beforeAll(async () => {
  driver = await openInMemory()
})
afterAll(() => driver.close())

const vacuums = (connection: Connection, table: string) =>
  scalar<number>(connection, 'SELECT pg_stat_get_vacuum_count($1::regclass)', [table])

test('a little writing is vacuumed and analysed in time, and then nothing is written', async () => {
  await driver.query('CREATE TABLE "Quiet one" AS SELECT generate_series(1, 1000) AS id')
  await driver.query('DELETE FROM "Quiet one" WHERE id > 100')
  const estimate = `SELECT reltuples FROM pg_class WHERE relname = 'Quiet one'`
  await expect.poll(() => scalar(driver, estimate)).toBe(100)
  expect(await vacuums(driver, '"Quiet one"')).toBe(1)
  expect(await scalar(driver, `SELECT count(*) FROM pg_stats WHERE tablename = 'Quiet one'`)).toBe(
    1,
  )
  const position = () => scalar(driver, 'SELECT pg_current_wal_insert_lsn()::text')
  const before = await position()
  await sleep(6000)
  expect(await position()).toBe(before)
})

test('a hot queue and the log stay small while 300,000 rows pass through', async () => {
  await driver.query('CREATE TABLE queue (id bigserial PRIMARY KEY, padding text)')
  for (let batch = 0; batch < 600; batch++) {
    await driver.query(
      `INSERT INTO queue (padding) SELECT repeat('x', 400) FROM generate_series(1, 500)`,
    )
    await driver.query('DELETE FROM queue')
    // Untended, the table would reach 130 MiB and the log 170 MiB.
    expect(await scalar(driver, `SELECT pg_total_relation_size('queue')`)).toBeLessThan(25 * MiB)
  }
  expect(await scalar(driver, 'SELECT sum(size)::bigint FROM pg_ls_waldir()')).toBeLessThan(
    90 * MiB,
  )
})

test("upkeep that falls due waits for the end of someone's transaction", async () => {
  await driver.query('CREATE TABLE held (id int)')
  const session = await driver.session()
  await session.query(
    `INSERT INTO held SELECT generate_series(1, 50000); DELETE FROM held; COMMIT; BEGIN`,
  )
  await sleep(300)
  expect(await vacuums(session, 'held')).toBe(0)
  await session.query('INSERT INTO held VALUES (1); COMMIT')
  session.release(false)
  await expect.poll(() => vacuums(driver, 'held')).toBe(1)
  expect(await scalar(driver, 'SELECT count(*) FROM held')).toBe(1)
})

test('no database is left that upkeep cannot reach, so transaction ids never wrap', async () => {
  expect((await driver.query('SELECT datname FROM pg_database')).rows).toEqual([
    { datname: 'postgres' },
  ])
})
