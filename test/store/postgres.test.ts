import { inspect } from 'node:util'
import { createEngine } from 'certeza'
import pg from 'pg'
import { describe, expect, it, onTestFinished } from 'vitest'
import { freePort } from '../support/cluster.js'
import { onPostgres, postgresUrl } from '../support/engine.ts'
import { expectEverythingToWork } from './fixtures/tour.ts'

async function refusal(database) {
  const error = await createEngine({ database }).catch((thrown) => thrown)
  expect(inspect(error, { depth: 9 })).not.toContain('hunter2')
  return error
}

function poolOf(options) {
  const pool = new pg.Pool({ connectionString: postgresUrl, ...options })
  onTestFinished(() => pool.end())
  return pool
}

onPostgres("an application's own Pool", (stage) => {
  it('works with a single connection, and stays open', async () => {
    const database = poolOf({ max: 1 })
    const { working } = stage()
    const engine = await expectEverythingToWork((options) => working({ ...options, database }))
    await engine.close()
    expect((await database.query('SELECT 1 AS one')).rows).toEqual([{ one: 1 }])
    expect(database.listenerCount('error')).toBe(0)
  })

  it("works whatever the application has done to pg's type parsers", async () => {
    for (const type of Object.values(pg.types.builtins)) {
      const original = pg.types.getTypeParser(type)
      pg.types.setTypeParser(type, (text) => ({ odd: text }))
      onTestFinished(() => pg.types.setTypeParser(type, original))
    }
    const database = poolOf({})
    const { working } = stage()
    await expectEverythingToWork((options) => working({ ...options, database }))
  })

  it('works with another time zone, search path and isolation level', async () => {
    const database = poolOf({
      options:
        '-c TimeZone=Asia/Kathmandu -c search_path=nowhere -c default_transaction_isolation=repeatable\\ read',
    })
    const { working } = stage()
    await expectEverythingToWork((options) => working({ ...options, database }))
  })
})

describe('a database that cannot be opened is explained, with no password shown', () => {
  it('when nothing listens there', async () => {
    const port = await freePort()
    const { code, message } = await refusal(`postgres://app:hunter2@127.0.0.1:${port}/shop`)
    expect(code).toBe('database_unavailable')
    expect(message).toMatch(
      new RegExp(`127.0.0.1:${port}/shop.*ECONNREFUSED.*Check that it is running`),
    )
  })

  it.each([
    'postgres://app:1/hunter2@127.0.0.1/shop',
    'postgres://app:1#hunter2@127.0.0.1/shop',
    'postgres://app:1?hunter2@127.0.0.1/shop',
    'postgres://app:hunter2/@127.0.0.1/shop',
    'mysql://app:hunter2@127.0.0.1/shop',
  ])('when its URL is %s', async (url) => {
    expect(await refusal(url)).toMatchObject({ code: 'invalid_option' })
  })
})

onPostgres('a database that does not exist', () => {
  it('is named, with the way out', async () => {
    const url = new URL(postgresUrl)
    url.pathname = '/certeza_absent'
    url.password ||= 'hunter2'
    expect((await refusal(url.href)).message).toMatch(
      /"certeza_absent" does not exist. Create that database/,
    )
  })
})
