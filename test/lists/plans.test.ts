import { createEngine } from 'certeza'
import pg from 'pg'
import { expect, it, onTestFinished } from 'vitest'
import { filledIn, REQUESTS } from '../../bench/cases/lists-requests.js'
import { SHAPES, seed, TENANT } from '../../bench/cases/lists-seed.js'
import { coreOf } from '../../src/engine/engine.ts'
import { foldTallies } from '../../src/engine/tallies/fold.ts'
import { runGauges } from '../../src/engine/tallies/gauges.ts'
import { readOverview } from '../../src/server/overview/overview.ts'
import { newSchema, onPostgres, postgresUrl, query } from '../support/engine.ts'

// Cost is counted in rows and index entries read, which no load on the machine can change.
const READS = `SELECT sum(pg_stat_get_xact_tuples_returned(oid))::int AS reads FROM pg_class
  WHERE relnamespace = 'certeza'::regnamespace`

// Two filters that each match much, and seldom the same runs, cost as much as the smaller.
const PAIRS = ['runs?key=nightly&status=failed', 'runs?inDoubt=true&status=failed']

function ask(engine, tenant, request) {
  const [path, search] = request.split('?')
  const filter = { tenant }
  for (const [name, text] of new URLSearchParams(search)) {
    filter[name] = /since|until/.test(name)
      ? new Date(text)
      : ({ true: true, false: false }[text] ?? text)
  }
  const { database } = coreOf(engine)
  if (path === 'effects/stats') return engine.effects.stats(filter)
  if (path !== 'overview') return engine[path].list({ ...filter, limit: 5 })
  return tenant ? readOverview(database, tenant, filter.period) : runGauges(database)
}

/** An engine on one connection, so that its plans last, in a database where nobody else voids them. */
async function alone() {
  const name = newSchema()
  await query(`CREATE DATABASE ${name}`)
  const connectionString = Object.assign(new URL(postgresUrl), { pathname: name }).href
  const pool = new pg.Pool({ connectionString, max: 1, idleTimeoutMillis: 0 })
  const engine = await createEngine({ database: pool })
  onTestFinished(async () => {
    await engine.close()
    await pool.end()
    await query(`DROP DATABASE ${name} WITH (FORCE)`)
  })
  const sql = async (text) => (await pool.query(text)).rows
  for (const { tablename } of await sql(`SELECT * FROM pg_tables WHERE schemaname = 'certeza'`)) {
    await sql(`ALTER TABLE certeza.${tablename} SET (autovacuum_enabled = off)`)
  }

  async function costs(known) {
    const cost = {}
    for (const tenant of [TENANT, undefined]) {
      for (const request of REQUESTS.filter((one) => !PAIRS.includes(one))) {
        await sql('BEGIN')
        const [before] = await sql(READS)
        await ask(engine, tenant, filledIn(request, known))
        cost[`${request} of ${tenant ?? 'all'}`] = (await sql(READS))[0].reads - before.reads
        await sql('COMMIT')
      }
    }
    return cost
  }

  async function fill(count) {
    const known = await seed(sql, count, { ...SHAPES.waiting, tenants: 2, percent: MIX })
    while ((await sql(`SELECT ${foldTallies}('{"least": 1}') AS more`))[0].more);
    return known
  }
  return { sql, costs, fill }
}

const MIX = { running: 10, paused: 10, queued: 10, waiting: 20, failed: 10, cancelled: 10 }
const CROWD = 60_000
// Every kind of run is a tenth of the crowd at least, so walking any one kind would read more.
const MOST_READS = 3500

const NOTHING = '00000000-0000-0000-0000-000000000000'
const EMPTY = {
  ...{ parent: NOTHING, run: NOTHING, key: 'none', cursor: `0_${NOTHING}` },
  ...{ early: '2020-01-01', middle: '2020-01-02' },
}

onPostgres('Lists and counts', () => {
  it('read a bounded number of rows, with plans made on empty tables and with fresh ones', async () => {
    const { sql, costs, fill } = await alone()
    await sql('ANALYZE')
    await costs(EMPTY)
    const known = await fill(CROWD)
    const stale = await costs(known)
    await sql('ANALYZE')
    const fresh = await costs(known)
    for (const cost of [stale, fresh]) {
      expect(Object.entries(cost).filter(([, reads]) => !(reads > 0))).toEqual([])
      expect(Object.entries(cost).filter(([, reads]) => reads > MOST_READS)).toEqual([])
    }
  })
})
