// A throwaway PostgreSQL server. It is plain JavaScript, so that programs outside the tests can use it.
import { execFile, execFileSync, spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import * as fs from 'node:fs'
import { createServer } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { promisify } from 'node:util'
import pg from 'pg'

const programs = spawnSync('pg_config', ['--bindir'], { encoding: 'utf8' }).stdout?.trim() ?? ''

export const hasPostgresPrograms = fs.existsSync(join(programs, 'initdb'))

export async function freePort() {
  const probe = createServer().listen(0, '127.0.0.1')
  await once(probe, 'listening')
  const { port } = probe.address()
  await once(probe.close(), 'close')
  return port
}

export async function query(url, text, values) {
  const client = new pg.Client(url).on('error', () => {})
  await client.connect()
  try {
    return (await client.query(text, values)).rows
  } finally {
    await client.end()
  }
}

/**
 * Makes a server in a new folder under `parent`, and starts it on loopback. With `standbyOf`, the
 * URL of another, it follows that one by streaming replication. `initdb` is more flags for that program.
 */
export async function startCluster({
  parent = tmpdir(),
  settings = {},
  initdb = [],
  standbyOf,
} = {}) {
  if (!hasPostgresPrograms) throw new Error("Install PostgreSQL's server, with pg_config.")
  const folder = fs.mkdtempSync(join(parent, 'certeza-pg-'))
  const owner = ownerOf(folder)
  const options = { ...owner, cwd: folder }
  const run = (program, ...flags) => promisify(execFile)(join(programs, program), flags, options)
  const port = await freePort()
  const url = `postgres://postgres@127.0.0.1:${port}/postgres`
  let child
  let exited
  let log = ''
  const running = () => child !== undefined && child.exitCode === null && !child.signalCode

  /** Resolves once it answers. After a crash, that is when it has recovered. */
  async function start() {
    const all = { listen_addresses: '127.0.0.1', port, unix_socket_directories: '', ...settings }
    const flags = Object.entries(all).flatMap(([name, value]) => ['-c', `${name}=${value}`])
    child = spawn(join(programs, 'postgres'), ['-D', folder, ...flags], {
      ...options,
      stdio: ['ignore', 'ignore', 'pipe'],
    })
    exited = once(child, 'close')
    child.stderr.on('data', (text) => {
      log = (log + text).slice(-20_000)
    })
    // It must not be what keeps a program alive.
    child.unref()
    child.stderr.unref()
    while (!(await query(url, 'SELECT 1').catch(() => false))) {
      if (!running()) throw new Error(`PostgreSQL did not start:\n${log}`)
      await sleep(50)
    }
  }

  async function ended() {
    child?.ref()
    child?.stderr.ref()
    await exited
  }

  /** As a power cut would: no process of the server gets to say or write anything more. Linux only. */
  async function kill() {
    if (running()) {
      child.kill('SIGSTOP')
      for (const pid of childrenOf(child.pid)) process.kill(pid, 'SIGKILL')
      child.kill('SIGKILL')
    }
    await ended()
  }

  function discard() {
    process.off('exit', discard)
    if (running()) child.kill('SIGQUIT')
    fs.rmSync(folder, { recursive: true, force: true, maxRetries: 10 })
  }
  process.on('exit', discard)

  if (standbyOf) await run('pg_basebackup', '-D', folder, '-d', standbyOf, '-R', '-N', '-c', 'fast')
  else {
    const plain = ['-U', 'postgres', '--auth=trust', '--encoding=UTF8', '--no-locale', '--no-sync']
    await run('initdb', '-D', folder, ...plain, ...initdb)
  }
  await start()
  return {
    ...{ url, port, folder, start, kill, run },
    query: (text, values) => query(url, text, values),
    /** Stops it, and deletes its folder. The end of this process does the same. */
    async remove() {
      child.kill('SIGQUIT')
      await ended()
      discard()
    },
  }
}

// PostgreSQL refuses to run as root.
function ownerOf(folder) {
  if (process.getuid?.() !== 0) return {}
  const [uid, gid] = ['-u', '-g'].map((flag) => Number(execFileSync('id', [flag, 'postgres'])))
  fs.chownSync(folder, uid, gid)
  return { uid, gid }
}

// Each leads a process group of its own, so no one signal reaches them all.
function childrenOf(pid) {
  const listed = fs.readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8')
  return listed.match(/\d+/g)?.map(Number) ?? []
}
