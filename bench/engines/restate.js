import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, rmSync } from 'node:fs'
import { createRequire } from 'node:module'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { request } from 'undici'
import { aside } from '../cases/aside.js'
import { freePort } from '../database.js'

const SERVER = `@restatedev/restate-server-${process.platform}-${process.arch}/bin/restate-server`

async function post(url, value) {
  const headers = { 'content-type': 'application/json' }
  const reply = await request(url, { method: 'POST', headers, body: JSON.stringify(value) })
  if (reply.statusCode >= 300) throw new Error(`Restate answered: ${await reply.body.text()}`)
  return reply.body.json()
}

async function onceReady(work) {
  for (let tries = 1; ; tries++) {
    try {
      return await work()
    } catch (error) {
      if (tries === 300) throw error
    }
    await sleep(100)
  }
}

/** Its own server, with its log's fsync on as by default, and a service under `node`. */
export default async function open({ node, partitions }) {
  const folder = mkdtempSync(join(tmpdir(), 'certeza-bench-'))
  const [own, ingress, admin] = [await freePort(), await freePort(), await freePort()]
  const server = spawn(createRequire(import.meta.url).resolve(SERVER), ['--no-logo'], {
    stdio: ['ignore', 'ignore', 'inherit'],
    env: {
      ...{
        RESTATE_BASE_DIR: folder,
        RESTATE_LOG_FILTER: 'error,octocrab=off',
        RESTATE_LISTEN_MODE: 'tcp',
      },
      ...{ RESTATE_DISABLE_TELEMETRY: 'true', RESTATE_DISABLE_PROMETHEUS: 'true' },
      ...{ RESTATE_BIND_IP: '127.0.0.1', RESTATE_ADVERTISED_HOST: '127.0.0.1' },
      RESTATE_BIND_PORT: own,
      RESTATE_INGRESS__BIND_ADDRESS: `127.0.0.1:${ingress}`,
      RESTATE_ADMIN__BIND_ADDRESS: `127.0.0.1:${admin}`,
      RESTATE_DEFAULT_NUM_PARTITIONS: partitions,
    },
  })
  process.on('exit', () => server.kill('SIGKILL'))
  const service = await aside('engines/restate-service.js', {}, node)
  const run = (input) => post(`http://127.0.0.1:${ingress}/bench/threeSteps`, input)
  await onceReady(() => post(`http://127.0.0.1:${admin}/deployments`, { uri: service.url }))
  await onceReady(() => run(0))
  return {
    run,
    async close() {
      server.kill('SIGKILL')
      await Promise.all([once(server, 'close'), service.close()])
      rmSync(folder, { recursive: true })
    },
  }
}
