import { statfsSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { hasPostgresPrograms, query, startCluster } from '../test/support/cluster.js'

export { freePort, query } from '../test/support/cluster.js'

const TMPFS = 0x01021994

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

async function throwawayCluster() {
  if (!hasPostgresPrograms) {
    throw new Error('Install PostgreSQL, or set CERTEZA_BENCH_DATABASE to the URL of one.')
  }
  // The server is removed on exit, which a signal would skip.
  process.on('SIGINT', () => process.exit(130))
  return (await startCluster()).url
}
