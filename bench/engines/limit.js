import pg from 'pg'
import { v7 } from 'uuid'
import { createEngine } from '../../dist/index.js'

const ROWS = 'FROM unnest($1::uuid[], $2::text[]) given (id, value)'

const START = `WITH run AS (
    INSERT INTO certeza.runs (id, tenant, workflow, version, input, priority, attached, shielded, created_at)
    SELECT id, 'default', 'three-steps', 1, value, 0, false, false, now() ${ROWS})
  INSERT INTO certeza.queue (id, tenant, lane, state, fence, due_at, workflow, created_at)
  SELECT id, 'default', 'run:three-steps@1', 'running', 1, now(), 'three-steps', now() ${ROWS}`
const STEP = `INSERT INTO certeza.journal (run_id, seq, tenant, kind, step, event, value, detail, at)
  SELECT id, $3, 'default', 'step', $4, 'completed', value, '{"attempt":1,"durationMs":0}', now() ${ROWS}`
const END = `WITH gone AS (DELETE FROM certeza.queue WHERE id = ANY ($1))
  INSERT INTO certeza.run_ends (run_id, tenant, status, output, ended_at, workflow, created_at)
  SELECT id, 'default', 'completed', value, now(), 'three-steps', now() ${ROWS}`

/** No engine: a run's rows in Certeza's tables, in five commits that a whole batch shares. */
export default async function open({ database, batch: size }) {
  await (await createEngine({ database })).close()
  const pool = new pg.Pool({ connectionString: database, options: '-c enable_seqscan=off' })
  async function write(runs) {
    const ids = runs.map(() => v7())
    const commit = (name, text, added, ...more) => {
      const values = [ids, runs.map(({ input }) => `[${input + added}]`), ...more]
      return pool.query({ name, text, values })
    }
    await commit('start', START, 0)
    for (const [at, step] of ['a', 'b', 'c'].entries())
      await commit('step', STEP, at + 1, at + 1, step)
    await commit('end', END, 3)
    for (const { input, resolve } of runs) resolve(input + 3)
  }
  const gathered = []
  function flush() {
    while (gathered.length > 0) void write(gathered.splice(0, size))
  }
  return {
    run: (input) =>
      new Promise((resolve) => {
        if (gathered.push({ input, resolve }) === 1) setImmediate(flush)
      }),
    close: () => pool.end(),
  }
}
