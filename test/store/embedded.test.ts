import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises'
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest'
import type { Driver } from '../../src/store/driver.ts'
import { openInMemory } from '../../src/store/embedded/driver.ts'
import { closedAfterTest, scalar } from './fixtures/embedded.ts'

let driver: Driver

beforeAll(async () => {
  driver = await openInMemory()
  await driver.query('CREATE TABLE items (id int CONSTRAINT one_each PRIMARY KEY)')
})
afterAll(() => driver.close())

const has = (id: number) => scalar(driver, 'SELECT count(*) = 1 FROM items WHERE id = $1', [id])

describe('queries', () => {
  const date = new Date('2031-05-06T07:08:09.123Z')
  const awkward = ['a,b', '"', '\\', '{}', 'NULL', '', null]

  test.each([
    ['text', "\ufeff'; ñ😀", "\ufeff'; ñ😀"],
    ['text', '\ud800é', '\ufffdé'],
    ['text', null, null],
    ['text', undefined, null],
    ['bigint', 2 ** 53 - 1, 2 ** 53 - 1],
    ['float8', -0.1, -0.1],
    ['numeric', '1.10', '1.10'],
    ['boolean', false, false],
    ['timestamptz', date, date],
    ['bytea', new Uint8Array([9, 0, 255, 9]).subarray(1, 3), Buffer.from([0, 255])],
    ['text[]', awkward, awkward],
    ['int[]', [1, 2], [1, 2]],
    ['jsonb', '{"a":[1,"b"]}', { a: [1, 'b'] }],
    ['jsonb', '"text"', 'text'],
  ])('read back %s %j as pg does', async (type, sent, read) => {
    expect(await scalar(driver, `SELECT $1::${type}`, [sent])).toEqual(read)
  })

  test('carry values far larger than a protocol buffer', async () => {
    const text = 'añ😀'.repeat(500_000)
    expect((await scalar(driver, 'SELECT $1::text', [text])) === text).toBe(true)
  })

  test("give the last statement's rows, in UTC", async () => {
    expect((await driver.query('SELECT 1; SHOW timezone')).rows).toEqual([{ TimeZone: 'UTC' }])
    expect((await driver.query('SELECT 1; DO $$BEGIN END$$')).rows).toEqual([])
  })

  test("fail with PostgreSQL's message, code, detail and constraint", async () => {
    const error = await driver.query('INSERT INTO items VALUES ($1), ($1)', [1]).catch((e) => e)
    expect(error).toBeInstanceOf(Error)
    expect(error).toMatchObject({
      message: 'duplicate key value violates unique constraint "one_each"',
      code: '23505',
      detail: 'Key (id)=(1) already exists.',
      constraint: 'one_each',
    })
  })

  test('still work after thousands of failures', async () => {
    await driver.query(`CREATE FUNCTION fail(p jsonb) RETURNS jsonb LANGUAGE plpgsql
      AS $$BEGIN INSERT INTO items VALUES (2); RAISE 'no'; END$$`)
    const fail = () => driver.query('SELECT fail($1::jsonb)', ['{}']).catch(({ code }) => code)
    expect(new Set(await Promise.all(Array.from({ length: 5000 }, fail)))).toEqual(
      new Set(['P0001']),
    )
    expect(await has(2)).toBe(false)
  })

  test.each([
    ['deep JSON', 'SELECT $1::jsonb', ['['.repeat(200_000) + ']'.repeat(200_000)], '54001'],
    [
      'endless recursion',
      'CREATE FUNCTION r() RETURNS int LANGUAGE plpgsql AS $$BEGIN RETURN r(); END$$; SELECT r()',
      [],
      '54001',
    ],
    ['COPY FROM STDIN', 'COPY items FROM STDIN', [], '57014'],
    ['a NUL in a value', 'SELECT $1::text', ['\0'], '22021'],
    ['a NUL in the text', 'SELECT 1\0', [], 'invalid_option'],
    ['a transaction outside a session', 'BEGIN', [], '25000'],
  ])('refuse %s, and the database lives on', async (_, text, values, code) => {
    await expect(driver.query(text, values)).rejects.toMatchObject({ code })
    expect(await scalar(driver, 'SELECT 1')).toBe(1)
  })

  test('leave the event loop free while they run', async () => {
    const query = scalar<Date>(driver, 'SELECT clock_timestamp() FROM pg_sleep(2)')
    await sleep(10)
    const timerRanAt = Date.now()
    expect(timerRanAt).toBeLessThan((await query).getTime())
  })
})

describe('a session', () => {
  test('keeps the connection, and those who wait go in order', async () => {
    const order: string[] = []
    const first = await driver.session()
    const waiting = [
      driver.query('INSERT INTO items VALUES (10)'),
      driver.session().then(async (second) => {
        order.push(`second sees ${await scalar(second, 'SELECT max(id) FROM items')}`)
        second.release(false)
      }),
      driver.query('INSERT INTO items VALUES (11)'),
    ]
    order.push(`first sees ${await scalar(first, 'SELECT max(id) FROM items')}`)
    first.release(false)
    await Promise.all(waiting)
    expect(order).toEqual(['first sees null', 'second sees 10'])
  })

  test.each([true, false])('released with %s passes on no open transaction', async (broken) => {
    const session = await driver.session()
    await session.query('BEGIN; INSERT INTO items VALUES (3)')
    session.release(broken)
    expect(await has(3)).toBe(false)
  })

  test("once released cannot query, nor end the next one's transaction", async () => {
    const old = await driver.session()
    old.release(false)
    const next = await driver.session()
    await next.query('BEGIN; INSERT INTO items VALUES (4)')
    await expect(old.query('ROLLBACK')).rejects.toThrow('session was released')
    old.release(true)
    await next.query('COMMIT')
    next.release(false)
    expect(await has(4)).toBe(true)
  })

  test('that sits idle past its timeout does not take the database down', async () => {
    const session = await driver.session()
    await session.query(`BEGIN; SET LOCAL idle_in_transaction_session_timeout = '10ms'`)
    await sleep(200)
    await session.query('INSERT INTO items VALUES (5); COMMIT')
    session.release(false)
    expect(await has(5)).toBe(true)
  })

  test('held for 30 s fails the calls behind it, which never run', async () => {
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'] })
    onTestFinished(() => void vi.useRealTimers())
    const first = await driver.session()
    const second = driver.session()
    const errors: unknown[] = []
    driver.query('INSERT INTO items VALUES (6)').catch((error) => errors.push(error))
    vi.advanceTimersByTime(20_000)
    first.release(false)
    vi.advanceTimersByTime(29_999)
    await nextTurn()
    expect(errors).toEqual([])
    vi.advanceTimersByTime(1)
    await nextTurn()
    expect(errors).toMatchObject([
      { code: 'timeout', message: expect.stringContaining('without passing the transaction') },
    ])
    ;(await second).release(false)
    expect(await has(6)).toBe(false)
  })
})

test('closing finishes what was sent, and refuses what waits or comes later', async () => {
  const closing = await closedAfterTest(openInMemory())
  const session = await closing.session()
  const before = Promise.allSettled([session.query('SELECT 1 AS n'), closing.query('SELECT 2')])
  await closing.close()
  const after = await Promise.allSettled([closing.query(''), closing.session(), session.query('')])
  const closed = { reason: { code: 'closed' } }
  expect(await before).toMatchObject([{ value: { rows: [{ n: 1 }] } }, closed])
  expect(after).toMatchObject([closed, closed, closed])
})
