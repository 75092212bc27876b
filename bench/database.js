import { execFileSync, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, rmSync, statfsSync } from 'node:fs'
import { createServer } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import pg from 'pg'

const TMPFS = 0x01021994

export async function query(url, text) {
  const client = new pg.Client(url)
  await client.connect()
  try {
    return (await client.query(text)).rows
  } finally {
    await client.end()
  }
}

/** The server at CERTEZA_BENCH_DATABASE, else a throwaway one with PostgreSQL's default settings. */
export async function server() {
  // The throwaway server, the embedded database and Restate all keep their files there.
  if (statfsSync(tmpdir()).type === TMPFS) {
    throw new Error(
      `${tmpdir()} is in memory, where fsync is free. Set TMPDIR to a folder on disk.`,
    )
  }
  const url = process.env.CERTEZA_BENCH_DATABASE ?? (await throwawayCluster())
  const [settings] = await query(
    url,
    `SELECT split_part(current_setting('server_version'), ' ', 1) AS version,
            current_setting('fsync') AS fsync, current_setting('synchronous_commit') AS commit`,
  )
  if (settings.fsync !== 'on' || settings.commit !== 'on') {
    throw new Error('The figures mean nothing unless fsync and synchronous_commit are both on.')
  }
  return { url, version: settings.version }
}

/** Gives `work` the URL of an empty database, so that no measurement inherits another's tables. */
export async function inFreshDatabase(serverUrl, work) {
  const name = `certeza_bench_${process.pid}`
  const url = Object.assign(new URL(serverUrl), { pathname: name })
  await query(serverUrl, `CREATE DATABASE ${name}`)
  try {
    return await work(url.href)
  } finally {
    await query(serverUrl, `DROP DATABASE ${name} WITH (FORCE)`)
  }
}

export async function freePort() {
  const probe = createServer().listen(0, '127.0.0.1')
  await once(probe, 'listening')
  const { port } = probe.address()
  await once(probe.close(), 'close')
  return port
}

async function throwawayCluster() {
  const programs = spawnSync('pg_config', ['--bindir'], { encoding: 'utf8' }).stdout?.trim()
  if (!programs) {
    throw new Error('Install PostgreSQL, or set CERTEZA_BENCH_DATABASE to the URL of one.')
  }
  const folder = mkdtempSync(join(tmpdir(), 'certeza-bench-'))
  // PostgreSQL refuses to run as root.
  const asOwner = process.getuid?.() === 0 ? ['runuser', '-u', 'postgres', '--'] : []
  if (asOwner.length > 0) execFileSync('chown', ['postgres', folder])
  const run = (program, ...more) => {
    const [command, ...rest] = [...asOwner, join(programs, program), '-D', folder, ...more]
    execFileSync(command, rest, { cwd: folder, stdio: ['ignore', 'ignore', 'inherit'] })
  }
  const port = await freePort()
  run('initdb', '-U', 'postgres', '--auth=trust', '--encoding=UTF8', '--no-locale')
  run('pg_ctl', 'start', '-l', join(folder, 'log'), '-o', `-h 127.0.0.1 -p ${port} -k ${folder}`)
  process.on('SIGINT', () => process.exit(130))
  process.on('exit', () => {
    run('pg_ctl', 'stop', '-m', 'immediate')
    rmSync(folder, { recursive: true })
  })
  return `postgres://postgres@127.0.0.1:${port}/postgres`
}
