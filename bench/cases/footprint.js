import { execFileSync } from 'node:child_process'
import { setTimeout as sleep } from 'node:timers/promises'
import pg from 'pg'
import open from '../engines/certeza.js'
import { median } from '../figures.js'
import { aside } from './aside.js'
import { load } from './load.js'

const IDLE_SECONDS = 10
const IMPORTS = 15

export default async function measure(database, { slots }) {
  return {
    importMs: importTimes({ pg: 'pg', certeza: 'certeza', engine: './dist/engine/engine.js' }),
    idleQueries: await idleQueries(database),
    workerBytes: await busyWorkerBytes(database, slots),
  }
}

function importTimes(modules) {
  const names = Object.keys(modules)
  const time = (name) => {
    const program = `const at = performance.now(); await import('${modules[name]}'); console.log(performance.now() - at)`
    const cwd = new URL('../..', import.meta.url)
    return Number(execFileSync(process.execPath, ['--input-type=module', '-e', program], { cwd }))
  }
  const rounds = Array.from({ length: IMPORTS }, () => names.map(time))
  return Object.fromEntries(
    names.map((name, at) => [name, median(rounds.map((times) => times[at]))]),
  )
}

async function idleQueries(url) {
  let count = 0
  const pool = new pg.Pool({ connectionString: url }).on('connect', (client) =>
    client.connection.on('readyForQuery', () => count++),
  )
  const { run, close } = await open({ database: pool, role: 'both', callers: 100 })
  await run(1)
  await sleep(3000)
  count = 0
  await sleep(IDLE_SECONDS * 1000)
  const rate = count / IDLE_SECONDS
  await close()
  await pool.end()
  return rate
}

async function busyWorkerBytes(database, slots) {
  const worker = await aside('engines/certeza.js', { database, role: 'worker', callers: slots })
  const { run, close } = await open({ database, role: 'client' })
  await load(slots * 2, run, 15_000)
  await close()
  return worker.close()
}
