import { execFile, execFileSync, spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { chownSync, mkdirSync, openSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { promisify } from 'node:util'
import { freePort, query } from '../../bench/database.js'

const run = promisify(execFile)
const SETTINGS = ['fsync=on', 'synchronous_commit=on', 'max_connections=300']

/** A throwaway server in `folder`, which can be killed and started again. */
export async function openPostgres(folder, defer) {
  const programs = spawnSync('pg_config', ['--bindir'], { encoding: 'utf8' }).stdout?.trim()
  if (!programs) throw new Error('Install PostgreSQL: pg_config is not on the PATH.')
  const data = join(folder, 'postgres')
  const owner = ownerOfData()
  mkdirSync(data)
  if (owner) chownSync(data, owner.uid, owner.gid)
  const as = { ...owner, cwd: data }
  const made = ['-D', data, '-U', 'postgres', '--auth=trust', '--encoding=UTF8', '--no-locale']
  const making = run(join(programs, 'initdb'), made, as)
  defer(() => making.catch(() => {}))
  await making

  const port = await freePort()
  const log = openSync(join(folder, 'postgres.log'), 'a')
  const flags = ['-D', data, '-h', '127.0.0.1', '-p', `${port}`, '-k', data]
  let server
  let closed = false
  const isAlive = () => server?.exitCode === null && server.signalCode === null
  const answers = () =>
    query(`postgres://postgres@127.0.0.1:${port}/postgres`, 'SELECT').catch(() => false)

  async function start() {
    for (let tries = 0; tries < 600 && !closed; tries++) {
      // It refuses to start while a backend of the killed one is still dying.
      if (!isAlive()) {
        const all = [...flags, ...SETTINGS.flatMap((setting) => ['-c', setting])]
        const options = { ...as, detached: true, stdio: ['ignore', log, log] }
        server = spawn(join(programs, 'postgres'), all, options)
      }
      await sleep(200)
      if (await answers()) return
    }
    throw new Error('PostgreSQL did not start. Run again with --keep, and read postgres.log.')
  }

  /** SIGKILL for the server and every backend, so that none writes another byte. */
  async function kill() {
    const exited = once(server, 'exit')
    // Stopped first, or it would fork more while they are listed.
    server.kill('SIGSTOP')
    const backends = execFileSync('pgrep', ['-P', `${server.pid}`], { encoding: 'utf8' })
    for (const pid of backends.match(/\d+/g)) process.kill(Number(pid), 'SIGKILL')
    server.kill('SIGKILL')
    await exited
  }

  defer(async () => {
    closed = true
    // Unlike SIGKILL, this gives back its shared memory.
    if (isAlive() && server.kill('SIGQUIT')) await once(server, 'exit')
  })
  await start()
  return { port, start, kill }
}

/** PostgreSQL refuses to run as root. */
function ownerOfData() {
  if (process.getuid() !== 0) return undefined
  const id = (flag) => Number(execFileSync('id', [flag, 'postgres']))
  return { uid: id('-u'), gid: id('-g') }
}
