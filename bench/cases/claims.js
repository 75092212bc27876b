import assert from 'node:assert/strict'
import { coreOf } from '../../dist/engine/engine.js'
import { claimJobs } from '../../dist/engine/queue/claim.js'
import { createEngine } from '../../dist/index.js'
import { median } from '../figures.js'

const LANE = 'run:claimed@1'
const WANTED = 100
const WARM_UP = 10
const CLAIMS = 50

const seed = (count, tenants, state) => `
  WITH made AS (
    INSERT INTO certeza.runs (id, tenant, workflow, version, input, priority, attached, shielded, created_at)
    SELECT (lpad(to_hex(n), 31, '0') || '${state === 'ready' ? 0 : 1}')::uuid, 't' || n % ${tenants}, 'claimed', 1, '[1]', 0, false, false, now()
    FROM generate_series(1, ${count}) n RETURNING id, tenant)
  INSERT INTO certeza.queue (id, tenant, lane, state, due_at, workflow, created_at)
  SELECT id, tenant, '${LANE}', '${state}', now() + interval '${state === 'ready' ? 0 : 30} days', 'claimed', now() FROM made`

/** The median milliseconds of a claim of 100 runs, in each crowd. The crowds take turns. */
export default async function measure(url, { crowds }) {
  const places = []
  for (const [at, { ready, sleeping, tenants = 1 }] of crowds.entries()) {
    const engine = await createEngine({ database: url, schema: `crowd_${at}` })
    const { database } = coreOf(engine)
    await database.lengthyTransaction(async (sql) => {
      await sql.rows(seed(ready, tenants, 'ready'))
      if (sleeping) await sql.rows(seed(sleeping, tenants, 'waiting'))
    })
    places.push({ engine, database, cursor: '', times: [] })
  }
  await places[0].database.lengthyTransaction((sql) => sql.rows('ANALYZE; CHECKPOINT'))
  for (let claim = 0; claim < WARM_UP + CLAIMS; claim++) {
    for (const place of places) {
      const request = { lanes: [LANE], wanted: WANTED, leaseMs: 600_000, since: 0, suspect: false }
      const startedAt = performance.now()
      const { cursor, jobs } = await place.database.call(claimJobs, {
        ...request,
        cursor: place.cursor,
      })
      place.times.push(performance.now() - startedAt)
      assert.equal(jobs.length, WANTED)
      place.cursor = cursor
    }
  }
  for (const { engine } of places) await engine.close()
  return places.map(({ times }) => median(times.slice(WARM_UP)))
}
