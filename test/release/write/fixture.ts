// Run by ../freeze.ts, as a test only because the stand-ins need one.
import { readFileSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { gunzipSync, gzipSync } from 'node:zlib'
import { expect, it, vi } from 'vitest'
import { textPdf } from '../../documents/files.ts'
import { letter, officeOf } from '../../documents/support.ts'
import { postgresStage, postgresUrl, temporaryFolder } from '../../support/engine.ts'
import { certeza, inFixture, openWorld } from '../world.ts'
import { importOf, leaveGuestsWaiting } from './hotels.ts'
import { leaveFilesWaiting } from './office.ts'
import { leaveRunsWaiting } from './runs.ts'
import { viewsOf } from './views.ts'

// The files are published, so they get no path, host name or secret that looks real.
Error.stackTraceLimit = 0
vi.mock('node:os', async (real) => ({ ...(await real()), hostname: () => 'worker.example' }))
vi.mock('node:crypto', async (real) => {
  let count = 0
  const randomBytes = (size) => Buffer.alloc(size).fill(++count, size - 1)
  return { ...(await real()), randomBytes }
})

// Long past, so that a test which leans on the real date fails now and not in some years.
const AHEAD_MS = Date.parse('2024-03-04T14:00Z') - Date.now()
// Ids begin with this process's time, and must sort before those of any machine that runs the test.
const realNow = Date.now
Date.now = () => realNow() + AHEAD_MS

const EVENTS = [
  'run.ended',
  'effect.needs_person',
  'task.opened',
  'document.finished',
  'dossier.verdict',
]

// The test engine's clock is a table, which would be exported.
const setClock = (database) =>
  database.rows(`CREATE OR REPLACE FUNCTION certeza.now() RETURNS timestamptz LANGUAGE sql STABLE
    RETURN date_trunc('milliseconds', statement_timestamp()) + interval '${AHEAD_MS} milliseconds'`)

it('writes the fixture', { timeout: 600_000 }, async () => {
  expect(postgresUrl, 'CERTEZA_TEST_DATABASE').toBeDefined()
  const storage = {
    database: postgresUrl,
    schema: postgresStage().schema,
    blobs: temporaryFolder(),
  }
  const world = await openWorld(storage, setClock)
  const { api, core, server, subscriber, receiver, smtp, list } = world
  const worker = await core.work({ lease: '10m' }, { lingerMs: 0 })

  const documents = await leaveFilesWaiting(world)
  const runs = await leaveRunsWaiting(world)
  const links = await leaveGuestsWaiting(world)
  const keys = {}
  for (const name of ['live', 'revoked'])
    keys[name] = await api.ok('POST', '/keys', { name, role: 'viewer' })
  await api.ok('DELETE', `/keys/${keys.revoked.id}`)

  const subscribe = (url) => api.ok('PUT', '/subscriptions/crm', { url, events: EVENTS })
  const { secret: webhookSecret } = await subscribe(subscriber.url)
  await api.ok('POST', '/runs', { workflow: 'direct', input: 'announced' })
  await expect.poll(() => list('/subscriptions/crm/deliveries?status=delivered')).toHaveLength(1)
  subscriber.isDown = true
  await api.ok('POST', '/runs', { workflow: 'direct', input: 'unannounced' })
  await expect.poll(() => subscriber.refused.length).toBeGreaterThan(0)
  await expect
    .poll(() => list('/effects?state=checking&name=certeza:webhook.deliver'))
    .toHaveLength(1)
  // It takes no more work, and is stopped only after the export, so its send is still in flight there.
  worker.draining = true

  // No port of today's is kept.
  await subscribe('https://crm.example/hooks')
  const queued = await api.ok(
    'POST',
    '/runs',
    { workflow: 'direct', input: 'queued' },
    { 'idempotency-key': 'request-1' },
  )
  runs.queued = queued.id
  await importOf(api, 'queued')
  const upload = await officeOf(api).upload(textPdf([letter('Eva Gil')]), {
    pipeline: 'invoices',
    dossier: 'requesting',
  })
  documents.queued = upload.id

  const views = await viewsOf(api)
  await server.close()
  const exported = await certeza(['export', inFixture('data.certeza'), '--force'], storage)
  await worker.kill()
  await core.close()
  expect(world.errors).toEqual([])
  const data = gunzipSync(readFileSync(inFixture('data.certeza'))).toString()
  const paths = [process.cwd(), tmpdir(), 'node_modules']
  expect(paths.filter((path) => (data + views).includes(path))).toEqual([])

  const known = {
    ...{ runs, documents, ...links, webhookSecret },
    keys: { live: keys.live.secret, revoked: keys.revoked.secret },
    undelivered: subscriber.refused[0].headers['webhook-id'],
    exported: exported.stderr.match(/\d[\d,]* rows and \d+ blobs/)[0],
    books: receiver.books,
    mails: smtp.mails.map(({ to, subject }) => ({ to, subject })),
  }
  writeFileSync(inFixture('known.json'), `${JSON.stringify(known, null, 2)}\n`)
  writeFileSync(inFixture('views.jsonl.gz'), gzipSync(views))
})
