import { randomUUID } from 'node:crypto'
import { createEngine } from 'certeza'
import pg from 'pg'
import { describe, expect, it, onTestFinished } from 'vitest'
import { beginEffects, confirmEffects } from '../../src/engine/effects/first-attempt.ts'
import { appendEntries } from '../../src/engine/journal/entries.ts'
import { loadRuns } from '../../src/engine/journal/load.ts'
import { claimJobs } from '../../src/engine/queue/claim.ts'
import { parkJobs } from '../../src/engine/queue/park.ts'
import { renewLeases } from '../../src/engine/queue/renew.ts'
import { finishRuns } from '../../src/engine/runs/finish.ts'
import { startRuns } from '../../src/engine/runs/start.ts'
import { sendSignals } from '../../src/engine/signals/send.ts'
import { tick } from '../../src/engine/worker/tick.ts'
import { newSchema, onPostgres, postgresUrl, query, times } from '../support/engine.ts'

// Cost is counted in pages read, which no load on the machine can change.

const BATCH = 10
const CROWD = 40_000
const LANE = 'run:flow@1'
const claim = {
  lanes: [LANE, 'run:idle@1'],
  wanted: BATCH,
  leaseMs: 3_600_000,
  cursor: '',
  since: 0,
  suspect: true,
}

// Any other test's CREATE SCHEMA in the same database would throw the cached plans away.
async function ownDatabase() {
  const name = newSchema()
  await query(`CREATE DATABASE ${name}`)
  onTestFinished(() => query(`DROP DATABASE ${name} WITH (FORCE)`))
  return Object.assign(new URL(postgresUrl), { pathname: name }).href
}

async function session(url) {
  const client = new pg.Client(url)
  await client.connect()
  onTestFinished(() => client.end())
  return async (text, values?) => (await client.query(text, values)).rows
}

onPostgres('The hot statements', () => {
  async function connect() {
    const url = await ownDatabase()
    await (await createEngine({ database: url })).close()
    const query = await session(url)
    const tables = [
      'queue',
      'runs',
      'run_keys',
      'run_ends',
      'journal',
      'messages',
      'effects',
      'effect_links',
    ]
    for (const table of tables)
      await query(`ALTER TABLE certeza.${table} SET (autovacuum_enabled = off)`)

    const call = async (routine, argument) =>
      (await query(`SELECT ${routine}($1) AS answer`, [JSON.stringify(argument)]))[0].answer
    async function pagesOnce(routine, argument) {
      await query('BEGIN')
      const [row] = await query(`EXPLAIN (ANALYZE, BUFFERS, FORMAT JSON) SELECT ${routine}($1)`, [
        JSON.stringify(argument),
      ])
      await query('ROLLBACK')
      const { Plan } = row['QUERY PLAN'][0]
      return Plan['Shared Hit Blocks'] + Plan['Shared Read Blocks']
    }
    // The first call may have to read the catalogue, to plan.
    const pages = async (...call) => Math.min(await pagesOnce(...call), await pagesOnce(...call))
    return {
      url,
      query,
      call,
      pages,
      analyze: () => query(`ANALYZE ${tables.map((table) => `certeza.${table}`)}`),
    }
  }

  /** Takes a batch of runs through their whole life, and gives the pages that each statement read. */
  async function life({ call, pages }) {
    const cost = {}
    async function step(routine, argument) {
      cost[routine.name.slice(0, -13)] = await pages(routine, argument)
      return call(routine, argument)
    }
    const run = { workflow: 'flow', version: 1, lane: LANE, input: '-1', priority: 9, rule: 'key' }
    await step(
      startRuns,
      times(BATCH, (n) => ({ ...run, tenant: `ours${n}`, id: randomUUID(), key: randomUUID() })),
    )
    cost.claim_past_the_last_tenant = await pages(claimJobs, { ...claim, cursor: 'z' })
    const { jobs } = await step(claimJobs, { ...claim, cursor: 'our' })
    expect(jobs).toHaveLength(BATCH)
    const each = (item) =>
      Object.fromEntries(
        jobs.map(({ id, fence, tenant }, n) => [
          id,
          { fence, tenant, activity: {}, items: [item(n)] },
        ]),
      )
    const entry = (seq) => ({ seq, kind: 'effect', step: 'a', event: 'began' })
    const refs = times(BATCH, () => randomUUID())
    const effect = {
      name: 'e',
      input: '-1',
      policy: {},
      attempt: {},
      lane: 'effect:e',
      leaseMs: 1000,
      optional: false,
      shielded: false,
    }
    await step(
      appendEntries,
      each(() => entry(1)),
    )
    await step(
      beginEffects,
      each((n) => ({ ...entry(2), ref: refs[n], effect: { ...effect, intent: refs[n] } })),
    )
    await step(
      confirmEffects,
      each((n) => ({ ...entry(3), ref: refs[n], answer: {} })),
    )
    await step(renewLeases, { leaseMs: 3_600_000, jobs: each(() => ({})) })
    await step(
      sendSignals,
      jobs.map(({ id }) => ({ runId: id, name: 'go', key: 'k', value: '-1' })),
    )
    await step(
      loadRuns,
      jobs.map(({ id }) => ({ id, afterEntry: 0, afterMessage: 0 })),
    )
    await step(tick, { reap: true, blame: true })
    cost.park_jobs = await pages(
      parkJobs,
      each(() => ({ seen: 1 })),
    )
    await step(
      finishRuns,
      each(() => ({ status: 'completed' })),
    )
    return cost
  }

  const crowd = (tenant, lane, state, due) => `
    WITH ids AS (SELECT gen_random_uuid() AS id, ${tenant} AS tenant, n FROM generate_series(1, ${CROWD}) n),
    runs AS (INSERT INTO certeza.runs (id, tenant, workflow, version, input, priority, attached, shielded, created_at)
             SELECT id, tenant, 'flow', 1, '-1', 0, false, false, now() FROM ids),
    keys AS (INSERT INTO certeza.run_keys SELECT tenant, 'flow', 'key', id, id FROM ids),
    journal AS (INSERT INTO certeza.journal SELECT id, 1, tenant, 'step', 'a', 'completed', NULL, NULL, now() FROM ids),
    effects AS (INSERT INTO certeza.effects (id, tenant, name, intent, run_id, step, input, policy, ledger, certainty, state, created_at)
                SELECT gen_random_uuid(), tenant, 'e', id, id, 'a', '-1', '{}', '[]', 'confirmed', 'closed', now() FROM ids)
    INSERT INTO certeza.queue (id, tenant, lane, state, due_at, workflow, created_at)
    SELECT id, tenant, '${lane}', '${state}', ${due}, 'flow', now() FROM ids`

  const crowds = {
    'a backlog': crowd(`'ours0'`, LANE, 'ready', 'now()'),
    'future timers of as many idle tenants': crowd(
      `'p' || n`,
      LANE,
      'waiting',
      `now() + interval '1 day'`,
    ),
    'as many tenants with work': crowd(`'p' || n`, LANE, 'ready', 'now()'),
    'runs that this worker cannot execute': crowd(`'ours0'`, 'run:gone@1', 'ready', 'now()'),
  }

  // Deeper indexes cost a page or two more per row; a scan would cost hundreds.
  function expectFlat(small, large) {
    const grown = Object.keys(small).filter((name) => large[name] > 2 * small[name] + 12 * BATCH)
    expect(grown.map((name) => `${name}: ${small[name]} to ${large[name]} pages`)).toEqual([])
  }

  describe.each(Object.entries(crowds))('beside %s', (_, fill) => {
    it('read no more with plans made on empty tables, nor with fresh ones', async () => {
      const ours = await connect()
      await ours.analyze()
      await life(ours)
      const small = await life(ours)
      await ours.query(fill)
      expectFlat(small, await life(ours))
      await ours.analyze()
      await life(ours)
      expectFlat(small, await life(ours))
    })
  })

  it('read no more with plans made on huge tables that have since emptied', async () => {
    const ours = await connect()
    await life(ours)
    const small = await life(ours)
    await ours.query(crowds['a backlog'])
    await ours.analyze()
    await ours.query('DELETE FROM certeza.queue')
    await life(ours)
    expectFlat(small, await life(ours))
  })

  it('claim in turns from the cursor, past held rows, and lock only what they take from one lane', async () => {
    const ours = await connect()
    const elsewhere = await session(ours.url)
    const run = { workflow: 'flow', version: 1, lane: LANE, input: '-1', priority: 0 }
    await ours.call(
      startRuns,
      [...'aaaabcccdddd'].map((tenant) => ({ ...run, tenant, id: randomUUID() })),
    )
    const served = async (cursor, wanted) => {
      await ours.query('BEGIN')
      const answer = await ours.call(claimJobs, { ...claim, cursor, wanted })
      const free = await elsewhere('SELECT FROM certeza.queue FOR UPDATE SKIP LOCKED')
      await ours.query('ROLLBACK')
      const tenants = answer.jobs.map(({ tenant }) => tenant).toSorted()
      return [tenants.join(''), answer.cursor, free.length]
    }
    expect(await served('b', 3)).toEqual(['acd', 'a', 9])
    expect(await served('d', 2)).toEqual(['ab', 'b', 10])
    expect(await served('a', 6)).toEqual(['abccdd', 'd', 6])
    expect(await served('', 99)).toEqual(['aaaabcccdddd', 'd', 0])
    const holder = await session(ours.url)
    await holder(`BEGIN; SELECT FROM certeza.queue WHERE tenant IN ('a', 'b') FOR UPDATE`)
    expect(await served('', 2)).toEqual(['cd', 'd', 5])
    expect(await served('', 99)).toEqual(['cccdddd', 'd', 0])
  })

  it('claim without reading the dead rows that a long transaction elsewhere keeps', async () => {
    const ours = await connect()
    const elsewhere = await session(ours.url)
    await ours.query(crowd(`'ours0'`, LANE, 'ready', `now() - interval '1 minute'`))
    await elsewhere('BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1')
    await ours.query('DELETE FROM certeza.queue')
    const { now } = await ours.call(claimJobs, claim)
    const [{ heap }] = await ours.query(
      `SELECT pg_relation_size('certeza.queue')::int / 8192 AS heap`,
    )
    const whole = await ours.pages(claimJobs, claim)
    expect(whole).toBeGreaterThan(heap)
    expect(await ours.pages(claimJobs, { ...claim, since: now - 1000 })).toBeLessThan(
      whole - heap + 10,
    )
  })
})
