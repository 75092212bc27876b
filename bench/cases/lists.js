import assert from 'node:assert/strict'
import { once } from 'node:events'
import http from 'node:http'
import pg from 'pg'
import { foldTallies } from '../../dist/engine/tallies/fold.js'
import { createEngine } from '../../dist/index.js'
import { createServer } from '../../dist/server/index.js'
import { filledIn, REQUESTS } from './lists-requests.js'
import { SHAPES, seed, TENANT } from './lists-seed.js'

const KEY = 'the-key-of-the-benchmark'
// Small, so that the work of showing the items does not hide that of finding them.
const PAGE = 25
const WARM_UP = 3
const ROUNDS = 15

/** Serves a schema of `count` runs, and gives a function that times one request to it. */
async function installation(database, count, shape) {
  const schema = `runs_${count}`
  const engine = await createEngine({ database, schema })
  const client = new pg.Client(database)
  await client.connect()
  const query = async (text) => (await client.query(text.replaceAll('certeza.', `${schema}.`))).rows
  const known = await seed(query, count, shape)
  // What workers and autovacuum would have done meanwhile.
  while ((await query(`SELECT ${foldTallies}('{"least": 1}') AS more`))[0].more);
  await query('VACUUM ANALYZE')
  await client.end()

  const { listener } = await createServer({ engine, adminKey: KEY })
  const server = http.createServer(listener).listen(0, '127.0.0.1')
  await once(server, 'listening')
  return async (request) => {
    const url = new URL(
      filledIn(request, known),
      `http://127.0.0.1:${server.address().port}/v1/tenants/${TENANT}/`,
    )
    const isList = !/^overview|stats/.test(request)
    if (isList) url.searchParams.set('limit', PAGE)
    const startedAt = performance.now()
    const response = await fetch(url, { headers: { authorization: `Bearer ${KEY}` } })
    const body = await response.json()
    assert.equal(response.status, 200, JSON.stringify(body))
    return { ms: performance.now() - startedAt, items: isList ? body.items.length : undefined }
  }
}

const median = (samples) => samples.slice(WARM_UP).sort((a, b) => a.ms - b.ms)[ROUNDS >> 1]

/** Each request's median time at both sizes, which take turns. */
export default async function measure(database, { shape, counts }) {
  const sizes = []
  for (const count of counts) sizes.push(await installation(database, count, SHAPES[shape]))
  const rows = []
  for (const label of REQUESTS) {
    const samples = sizes.map(() => [])
    for (let round = 0; round < WARM_UP + ROUNDS; round++) {
      for (const [index, time] of sizes.entries()) samples[index].push(await time(label))
    }
    const [small, large] = samples.map(median)
    rows.push({ label, small, large, ratio: large.ms / small.ms })
  }
  return rows
}
