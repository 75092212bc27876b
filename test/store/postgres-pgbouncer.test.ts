import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { chmodSync, existsSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:net'
import { join } from 'node:path'
import { inspect } from 'node:util'
import { createEngine } from 'certeza'
import { expect, it, onTestFinished } from 'vitest'
import { describeIf, postgresStage, postgresUrl, temporaryFolder } from '../support/engine.ts'
import { expectEverythingToWork } from './fixtures/tour.ts'

const PGBOUNCER = '/usr/sbin/pgbouncer'

/** Starts a PgBouncer in transaction mode, and gives its URL for a password. */
async function startPgBouncer() {
  const probe = createServer()
  await once(probe.listen(0, '127.0.0.1'), 'listening')
  const { port } = probe.address()
  await once(probe.close(), 'close')

  const target = new URL(postgresUrl)
  const folder = temporaryFolder()
  chmodSync(folder, 0o755)
  const password = target.password && `password=${decodeURIComponent(target.password)}`
  writeFileSync(join(folder, 'users'), '"app" "right"\n')
  writeFileSync(
    join(folder, 'pgbouncer.ini'),
    [
      '[databases]',
      `shop = host=${target.hostname} port=${target.port || 5432} dbname=${target.pathname.slice(1)} user=${target.username} ${password}`,
      '[pgbouncer]',
      'listen_addr = 127.0.0.1',
      `listen_port = ${port}`,
      'unix_socket_dir =',
      'auth_type = md5',
      `auth_file = ${join(folder, 'users')}`,
      'pool_mode = transaction',
      'default_pool_size = 3',
      // Wipes each connection after each transaction, so that no session state can survive by luck.
      'server_reset_query_always = 1',
    ].join('\n'),
  )
  // It does not run as root.
  const user = process.getuid() === 0 ? ['-u', 'nobody'] : []
  const child = spawn(PGBOUNCER, [...user, join(folder, 'pgbouncer.ini')])
  const exited = once(child, 'close')
  onTestFinished(() => child.kill('SIGKILL') && exited)
  let log = ''
  child.stderr.on('data', (text) => {
    log += text
  })
  await expect.poll(() => log).toContain('process up')
  return (secret) => `postgres://app:${secret}@127.0.0.1:${port}/shop`
}

describeIf(
  postgresUrl && existsSync(PGBOUNCER),
  'PostgreSQL and PgBouncer',
  'through PgBouncer',
  () => {
    it('migrations and work go on in transaction mode', async () => {
      const database = (await startPgBouncer())('right')
      const { working } = postgresStage()
      await expectEverythingToWork(async (options) => {
        const both = [working({ ...options, database }), working({ ...options, database })]
        return (await Promise.all(both))[0]
      })
    })

    it('a wrong password is named as the cause, and not shown', async () => {
      const database = (await startPgBouncer())('hunter2')
      const error = await createEngine({ database }).catch((thrown) => thrown)
      expect(error.message).toMatch(/password authentication failed. Check the user and password/)
      expect(inspect(error, { depth: 9 })).not.toContain('hunter2')
    })
  },
)
