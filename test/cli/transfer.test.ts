import { randomBytes } from 'node:crypto'
import { PassThrough, Readable } from 'node:stream'
import { buffer } from 'node:stream/consumers'
import { gunzipSync, gzipSync } from 'node:zlib'
import { describe, expect, it } from 'vitest'
import { coreOf } from '../../src/engine/engine.ts'
import { openBlobs } from '../../src/store/blobs/blobs.ts'
import { migrate } from '../../src/store/migrate.ts'
import { engineMigrations } from '../../src/store/migrations/index.ts'
import { exportTo } from '../../src/store/transfer/export.ts'
import { importFrom, migrationsFor } from '../../src/store/transfer/import.ts'
import { ExportReader } from '../../src/store/transfer/reader.ts'
import {
  embeddedStage,
  onBothDatabases,
  onPostgres,
  query,
  temporaryFolder,
} from '../support/engine.ts'

const shop = {
  module: 'shop',
  steps: [
    `CREATE TYPE certeza.mood AS ENUM ('calm', 'cross');
     CREATE TABLE certeza.things (
       id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, tenant text, big bigint, exact numeric,
       real float8, at timestamptz, day date, span interval, doc jsonb, raw json, bytes bytea,
       list text[], grid int[], mood certeza.mood, "odd ""name" text,
       twice bigint GENERATED ALWAYS AS (id * 2) STORED);
     CREATE TABLE certeza.parts (thing bigint REFERENCES certeza.things, number serial);
     CREATE TABLE certeza.counts (name text PRIMARY KEY, count int);
     INSERT INTO certeza.counts VALUES ('things', 0);
     CREATE FUNCTION certeza.count_thing() RETURNS trigger LANGUAGE plpgsql AS
       $$BEGIN UPDATE certeza.counts SET count = count + 1; RETURN NULL; END$$;
     CREATE TRIGGER counted AFTER INSERT ON certeza.things FOR EACH ROW EXECUTE FUNCTION certeza.count_thing()`,
  ],
}

const THINGS = String.raw`INSERT INTO certeza.things
    (tenant, big, exact, real, at, day, span, doc, raw, bytes, list, grid, mood, "odd ""name") VALUES
  ('a', 9223372036854775807, 0.1000000000000000000000000010, 0.1::float8 + 0.2, '2030-03-31 01:59:59.999999+02',
   '0044-03-15 BC', '-1 mon +2 days -00:00:00.000001', '{"n": 12345678901234567890.10, "t": "ñ😀\n"}',
   '{"b":1,  "b":2}', '\x00ff5c0a', ARRAY['a,b', NULL, 'NULL', '"\', ''], '[0:1][1:1]={{1},{2}}', 'cross', E'\t\\N\r\n'),
  ('b', -1, 'NaN', '-0', 'infinity', NULL, NULL, 'null', 'null', '', '{}', NULL, NULL, repeat('ñ', 1500000)),
  (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '');
  INSERT INTO certeza.parts SELECT 1 + n % 3 FROM generate_series(1, 1200) n`

async function source(stage) {
  const { database } = coreOf(await stage().open())
  await migrate(database, shop)
  await database.rows(THINGS)
  return { database, blobs: openBlobs(temporaryFolder()) }
}

/** A schema that does not exist, on the stage's database. */
async function target(stage) {
  const { database } = coreOf(await stage().open())
  await database.rows(`DROP SCHEMA ${database.schema} CASCADE`)
  return { database, blobs: openBlobs(temporaryFolder()) }
}

async function exported(from, output = new PassThrough()) {
  const writing = exportTo(output, { ...from, defaultTenant: 'default', release: '0.0.1' })
  return (await Promise.all([buffer(output), writing]))[0]
}

async function imported(file, into, modules = [shop]) {
  const reader = new ExportReader(Readable.from([file]))
  const header = await reader.header()
  return importFrom(reader, header, migrationsFor(header, [engineMigrations, ...modules]), into)
}

const contents = ({ database }) =>
  database
    .transaction(async (sql) => {
      await sql.rows('SET LOCAL TimeZone = UTC')
      return sql.rows(`SELECT t::text AS row FROM certeza.things t
      UNION ALL SELECT p::text FROM certeza.parts p UNION ALL SELECT c::text FROM certeza.counts c`)
    })
    .then((rows) => rows.map(({ row }) => row).sort())

const schemaExists = async ({ database }) =>
  (await database.rows('SELECT FROM pg_namespace WHERE nspname = $1', [database.schema])).length > 0

const edited = (file, from, to) =>
  gzipSync(Buffer.from(gunzipSync(file).toString('latin1').replace(from, to), 'latin1'))

onPostgres('An export', (stage) => {
  it('keeps every value exactly, from the embedded database and back', async () => {
    const first = await source(embeddedStage)
    const [second, third] = [await target(stage), await target(embeddedStage)]
    expect(await imported(await exported(first), second)).toEqual({ rows: 1204, blobs: 0 })
    await imported(await exported(second), third)
    expect(await contents(second)).toEqual(await contents(first))
    expect(await contents(third)).toEqual(await contents(first))
  })

  it('is of one moment, whatever is written while it is read', async () => {
    const from = await source(stage)
    const before = await contents(from)
    // Writes at its first read of a table's rows, when the snapshot has been taken.
    const { database } = from
    const meddled = {
      schema: database.schema,
      within: (connection) => database.within(connection),
      applicationTransaction: (work) =>
        database.applicationTransaction((connection) =>
          work({
            async query(text, values) {
              if (text.startsWith('DECLARE')) {
                await query(`INSERT INTO ${database.schema}.things DEFAULT VALUES`)
              }
              return connection.query(text, values)
            },
          }),
        ),
    }
    const into = await target(stage)
    await imported(await exported({ ...from, database: meddled }), into)
    expect(await contents(from)).not.toEqual(before)
    expect(await contents(into)).toEqual(before)
  })
})

onBothDatabases('An import', (stage) => {
  it('fires no trigger, and leaves triggers, foreign keys and sequences to go on', async () => {
    const into = await target(stage)
    await imported(await exported(await source(stage)), into)
    const { database } = into
    expect(await database.rows('SELECT count FROM certeza.counts')).toEqual([{ count: 3 }])
    expect(await database.rows('INSERT INTO certeza.things DEFAULT VALUES RETURNING id')).toEqual([
      { id: 4 },
    ])
    expect(await database.rows('INSERT INTO certeza.parts VALUES (4) RETURNING number')).toEqual([
      { number: 1201 },
    ])
    expect(await database.rows('SELECT count FROM certeza.counts')).toEqual([{ count: 4 }])
    await expect(database.rows('INSERT INTO certeza.parts VALUES (99)')).rejects.toThrow(
      'foreign key',
    )
  })

  it("loads an older release's export as it was, and then migrates it", async () => {
    const later = {
      ...shop,
      steps: [
        ...shop.steps,
        `ALTER TABLE certeza.things RENAME big TO large; UPDATE certeza.things SET large = large / 7`,
      ],
    }
    const into = await target(stage)
    await imported(await exported(await source(stage)), into, [later])
    expect(await into.database.rows('SELECT large::text FROM certeza.things WHERE id = 1')).toEqual(
      [{ large: '1317624576693539401' }],
    )
    await expect(imported(await exported(into), await target(stage))).rejects.toThrow(
      /version 2 of "shop".*"0.0.1", or a later one/,
    )
  })

  it('takes a schema that was migrated, and refuses one that has data or is further on', async () => {
    const from = await source(stage)
    const file = await exported(from)
    const migrated = { database: coreOf(await stage().open()).database }
    await imported(file, migrated)
    await expect(imported(file, migrated)).rejects.toThrow('is not empty')
    expect(await contents(migrated)).toEqual(await contents(from))

    const further = { database: coreOf(await stage().open()).database }
    await migrate(further.database, { module: 'other', steps: ['SELECT 1'] })
    await expect(imported(file, further)).rejects.toThrow('migrated further than the export')
  })

  it('leaves no row and no blob when the file turns out to be bad', async () => {
    const from = await source(stage)
    await from.blobs.forTenant('a').put('kept', { key: 'was there' })
    await from.blobs.forTenant('a').put('small', { key: 'one' })
    await from.blobs.forTenant('b').put(randomBytes(400_000), { key: 'two' })
    const file = await exported(from)
    const into = await target(stage)
    await into.blobs.forTenant('a').put('kept', { key: 'was there' })
    const flipped = Buffer.from(file)
    flipped[file.length - 100_000] ^= 1
    for (const [bad, fault] of [
      [file.subarray(0, -100_000), 'cut short'],
      [file.subarray(0, -1), 'cut short'],
      [edited(file, /\{"kind":"end".*\n/, ''), 'cut short'],
      [flipped, 'damaged'],
      [Buffer.concat([file, file]), 'damaged'],
      [edited(file, '"table":"parts"', '"table":"mine"'), 'table "mine" that Certeza did not make'],
    ]) {
      await expect(imported(bad, into)).rejects.toThrow(fault)
      expect(await schemaExists(into)).toBe(false)
      expect((await into.blobs.forTenant('a').list()).items).toEqual([
        { key: 'was there', size: 4 },
      ])
      expect((await into.blobs.forTenant('b').list()).items).toEqual([])
    }
    await expect(imported(file, { database: into.database })).rejects.toThrow('no blob store')
    await into.blobs.forTenant('a').put('other', { key: 'one' })
    await expect(imported(file, into)).rejects.toThrow('a different blob "one"')
    await into.blobs.forTenant('a').delete('one')
    expect(await imported(file, into)).toMatchObject({ blobs: 3 })
  })
})

describe('A file that is not an export of this release', () => {
  const header = { format: 'certeza-export', version: 2, release: '9.0.0', modules: { engine: 1 } }
  it.each([
    ['text', Buffer.from('-- PostgreSQL database dump\n'), 'not an export'],
    ['other compressed text', gzipSync('a,b\n1,2\n'), 'not an export'],
    ['other JSON', gzipSync('null\n'), 'not an export'],
    ['one endless line', gzipSync(Buffer.alloc(5_000_000, 'a')), 'not an export'],
    ['nothing', Buffer.alloc(0), 'cut short'],
    ['a newer format', gzipSync(`${JSON.stringify(header)}\n`), /format 2.*"9.0.0"/],
  ])('is refused before any database is touched: %s', async (_, file, fault) => {
    await expect(imported(file, undefined)).rejects.toThrow(fault)
  })
})
