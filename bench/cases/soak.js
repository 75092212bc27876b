import { query } from '../database.js'
import open from '../engines/certeza.js'
import { load } from './load.js'

const SIZES = `SELECT (SELECT count(*) FROM certeza.runs)::int AS runs,
  pg_total_relation_size('certeza.queue')::float AS "queueBytes", pg_database_size(current_database())::float AS bytes`

/** Each minute's rate, and the sizes at its end. */
export default async function measure(database, { minutes, ...settings }) {
  const { run, close } = await open({ database, role: 'both', ...settings })
  await load(settings.callers, run, 2000)
  const samples = []
  for (let minute = 0; minute < minutes; minute++) {
    const rate = await load(settings.callers, run, 60_000)
    globalThis.gc()
    const { rss, heapUsed } = process.memoryUsage()
    samples.push({ rate, rss, heapUsed, ...(await query(database, SIZES))[0] })
  }
  await close()
  return samples
}
