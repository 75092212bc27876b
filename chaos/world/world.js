import { EventEmitter } from 'node:events'
import { chmodSync, mkdtempSync, renameSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { seeded } from '../../bench/invoices/random.js'
import { freePort, startCluster } from '../../test/support/cluster.js'
import { copyBuild } from './build.js'
import { openCarriers } from './carriers.js'
import { Host } from './host.js'
import { openLine } from './line.js'
import { openMail } from './mail.js'

const APIS = ['api-1', 'api-2']
const WORKERS = ['worker-1', 'worker-2', 'worker-3']
const SETTINGS = { fsync: 'on', synchronous_commit: 'on', max_connections: 300 }

/** Starts everything on loopback. `defer` is given what undoes each part. */
export async function openWorld({ seed, without, keep }, defer) {
  const folder = mkdtempSync(join(tmpdir(), 'certeza-chaos-'))
  defer(() =>
    keep
      ? console.log(`The logs and the database are in ${folder}.`)
      : rmSync(folder, { recursive: true, maxRetries: 5 }),
  )
  // PostgreSQL's user must be able to pass through it.
  chmodSync(folder, 0o711)
  copyBuild(folder, without)

  // Says 'request' for what reaches a receiver, and 'statement' for what is sent to PostgreSQL.
  const traffic = new EventEmitter().setMaxListeners(0)
  const postgres = await startCluster({ parent: folder, settings: SETTINGS })
  defer(async () => {
    if (!keep) return postgres.remove()
    await postgres.kill()
    renameSync(postgres.folder, join(folder, 'postgres'))
  })
  const carriers = await openCarriers(traffic, seeded(`${seed}:carriers`))
  const mail = openMail(traffic)

  async function openHost(name) {
    const line = await openLine(postgres.port, (text, link) =>
      traffic.emit('statement', { sender: name, text, link }),
    )
    const env = { CHAOS_CARRIERS: carriers.url, CERTEZA_SMTP_URL: await mail.urlFor(name) }
    const port = APIS.includes(name) ? await freePort() : undefined
    const host = new Host(name, { line, port, folder, env })
    defer(() => host.close())
    await host.start()
    return host
  }
  const hosts = await Promise.all([...APIS, ...WORKERS].map(openHost))
  const [apis, workers] = [hosts.filter(({ port }) => port), hosts.filter(({ port }) => !port)]
  return { folder, traffic, postgres, carriers, mail, hosts, apis, workers }
}
