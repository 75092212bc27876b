import { cpus } from 'node:os'
import { query } from '../database.js'
import open from '../engines/certeza.js'
import { load } from './load.js'

const SIZES = `SELECT (SELECT count(*) FROM certeza.runs)::int AS runs,
  pg_total_relation_size('certeza.queue')::float AS "queueBytes", pg_database_size(current_database())::float AS bytes`

/** Microseconds of processor time so far: this process's, and the whole machine's. */
function spent() {
  const { user, system } = process.cpuUsage()
  const machineMs = cpus().reduce((sum, { times }) => sum + times.user + times.sys + times.irq, 0)
  return { own: user + system, machine: machineMs * 1000 }
}

/** Each minute's rate and processor time for a run, and the sizes at its end. */
export default async function measure(database, { minutes, ...settings }) {
  const { run, close } = await open({ database, role: 'both', ...settings })
  await load(settings.callers, run, 2000)
  const samples = []
  for (let minute = 0; minute < minutes; minute++) {
    const before = spent()
    const rate = await load(settings.callers, run, 60_000)
    const after = spent()
    const [own, machine] = ['own', 'machine'].map((of) => (after[of] - before[of]) / (rate * 60))
    globalThis.gc()
    const { rss, heapUsed } = process.memoryUsage()
    const [sizes] = await query(database, SIZES)
    samples.push({ rate, own, rest: machine - own, rss, heapUsed, ...sizes })
  }
  await close()
  return samples
}
