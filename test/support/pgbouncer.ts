import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { chmodSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished } from 'vitest'
import { freePort } from './cluster.js'
import { postgresUrl, temporaryFolder } from './engine.ts'

// Debian puts it where only root's PATH looks.
const env = { PATH: `${process.env.PATH}:/usr/sbin` }

export const hasPgBouncer = !spawnSync('pgbouncer', ['--version'], { env }).error

/** A PgBouncer in transaction mode, stopped after the test. Its URL has the password `right`. */
export async function startPgBouncer(server = postgresUrl, poolSize = 3) {
  const port = await freePort()
  const folder = temporaryFolder()
  const file = join(folder, 'pgbouncer.ini')
  chmodSync(folder, 0o755)
  writeFileSync(join(folder, 'users'), '"app" "right"\n')

  function configure(url) {
    const target = new URL(url)
    const password = target.password && `password=${decodeURIComponent(target.password)}`
    const lines = [
      '[databases]',
      `shop = host=${target.hostname} port=${target.port || 5432} dbname=${target.pathname.slice(1)} user=${target.username} ${password}`,
      '[pgbouncer]',
      'listen_addr = 127.0.0.1',
      `listen_port = ${port}`,
      'unix_socket_dir =',
      'auth_type = md5',
      `auth_file = ${join(folder, 'users')}`,
      'pool_mode = transaction',
      `default_pool_size = ${poolSize}`,
      'server_login_retry = 1',
      // Wipes each connection after each transaction, so that no session state can survive by luck.
      'server_reset_query_always = 1',
    ]
    writeFileSync(file, lines.join('\n'))
  }
  configure(server)

  // It does not run as root.
  const user = process.getuid() === 0 ? ['-u', 'nobody'] : []
  const child = spawn('pgbouncer', [...user, file], { env })
  const exited = once(child, 'close')
  onTestFinished(() => child.kill('SIGKILL') && exited)
  let log = ''
  child.stderr.on('data', (text) => {
    log += text
  })
  await expect.poll(() => log).toContain('process up')
  return {
    url: `postgres://app:right@127.0.0.1:${port}/shop`,
    /** Edits its file and has it reload, as an operator does in a failover. */
    pointAt(url) {
      configure(url)
      child.kill('SIGHUP')
    },
  }
}
