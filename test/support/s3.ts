import { spawn, spawnSync } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { mkdtemp, open, readFile, rm, writeFile } from 'node:fs/promises'
import { type AddressInfo, createServer } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { AwsClient } from 'aws4fetch'

const HOST = '127.0.0.1'
const SERVICES = ['master', 'volume', 'filer', 's3']
const ABSENT = 'SeaweedFS (`weed`) is not on the PATH'

export type S3Server = Awaited<ReturnType<typeof startS3>>

/** For `describe.skipIf`. Under CERTEZA_TEST_NO_SKIP nothing is skipped, so `startS3` fails. */
export function skipS3(): boolean {
  if (process.env.CERTEZA_TEST_NO_SKIP || hasWeed()) return false
  process.stderr.write(`SKIPPED: the tests against a real S3 server, because ${ABSENT}.\n`)
  return true
}

/** A real S3 server on loopback, which checks signatures and has one bucket, `blobs`. */
export async function startS3() {
  if (!hasWeed()) throw new Error(`${ABSENT}. Install SeaweedFS, as .ci/run does.`)
  const folder = await mkdtemp(join(tmpdir(), 'certeza-s3-'))
  const accessKeyId = `KEY${randomBytes(8).toString('hex')}`
  // Real secrets hold characters that a URL must escape.
  const secretAccessKey = `${randomBytes(16).toString('hex')}/+`
  const credentials = [{ accessKey: accessKeyId, secretKey: secretAccessKey }]
  const identities = [{ name: 'tests', credentials, actions: ['Admin'] }]
  await writeFile(join(folder, 's3.json'), JSON.stringify({ identities }))

  const ports = await freePorts(SERVICES.length * 2)
  const flags = [
    `-dir=${folder}`,
    `-ip=${HOST}`,
    `-ip.bind=${HOST}`,
    '-master.telemetry=false',
    '-master.peers=none',
    '-master.volumeSizeLimitMB=1024',
    '-volume.max=100',
    '-volume.minFreeSpace=0',
    '-s3',
    `-s3.config=${join(folder, 's3.json')}`,
    '-s3.port.iceberg=0',
    ...SERVICES.flatMap((name, index) => [
      `-${name}.port=${ports[index]}`,
      `-${name}.port.grpc=${ports[index + SERVICES.length]}`,
    ]),
  ]
  const log = await open(join(folder, 'log'), 'w')
  const weed = spawn('weed', ['server', ...flags], {
    cwd: folder,
    // Not the contributor's environment, from which it would read credentials.
    env: { PATH: process.env.PATH, HOME: folder },
    stdio: ['ignore', log.fd, log.fd],
  })
  const exited = once(weed, 'exit')
  await log.close()

  const endpoint = `http://${HOST}:${ports[SERVICES.indexOf('s3')]}`
  const client = new AwsClient({ accessKeyId, secretAccessKey, service: 's3', retries: 0 })
  const server = {
    endpoint,
    accessKeyId,
    secretAccessKey,
    /** A signed request that does not go through the code under test. */
    fetch: (path: string, init?: RequestInit) => client.fetch(endpoint + path, init),
    /** A value for the `blobs` option. By default each has a prefix of its own. */
    location({
      path = `blobs/${randomBytes(4).toString('hex')}`,
      secret = secretAccessKey,
      via = endpoint,
    } = {}) {
      return `s3://${accessKeyId}:${encodeURIComponent(secret)}@${path}?endpoint=${via}`
    },
    async stop() {
      weed.kill('SIGKILL')
      await exited
      await rm(folder, { recursive: true })
      // It opens a socket for each port, always in /tmp.
      for (const [index, name] of SERVICES.entries()) {
        await rm(`/tmp/seaweedfs-${name}-${ports[index]}.sock`, { force: true })
        await rm(`/tmp/seaweedfs-${name}-grpc-${ports[index + SERVICES.length]}.sock`, {
          force: true,
        })
      }
    },
  }

  const put = async (path: string, body?: string) =>
    (await server.fetch(path, { method: 'PUT', body, signal: AbortSignal.timeout(25_000) })).ok
  const deadline = Date.now() + 90_000
  while (Date.now() < deadline && weed.exitCode === null) {
    // It takes one write at once, then holds the next for some 15 s while it warms up.
    const ready = put('/blobs').then(
      async () => (await put('/blobs/1', '1')) && put('/blobs/2', '2'),
    )
    if (await ready.catch(() => false)) return server
    await sleep(100)
  }
  const output = await readFile(join(folder, 'log'), 'utf8')
  await server.stop()
  throw new Error(`SeaweedFS did not start:\n${output.slice(-4000)}`)
}

function hasWeed(): boolean {
  return spawnSync('weed', ['version']).status === 0
}

async function freePorts(count: number): Promise<number[]> {
  const servers = Array.from({ length: count }, () => createServer().listen(0, HOST))
  await Promise.all(servers.map((server) => once(server, 'listening')))
  const ports = servers.map((server) => (server.address() as AddressInfo).port)
  await Promise.all(servers.map((server) => once(server.close(), 'close')))
  return ports
}
