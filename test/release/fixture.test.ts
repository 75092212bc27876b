import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { gunzipSync } from 'node:zlib'
import { Webhook } from 'standardwebhooks'
import { describe, expect, it, onTestFinished } from 'vitest'
import { installClock, keepWorkerPresent, readMoment } from '../../src/testing/clock.ts'
import { Rig } from '../../src/testing/rig.ts'
import { onPostgres, postgresUrl, temporaryFolder } from '../support/engine.ts'
import { certeza, inFixture, openWorld, PUBLIC_URL } from './world.ts'

const known = JSON.parse(readFileSync(inFixture('known.json'), 'utf8'))
const { runs, documents } = known
const views = gunzipSync(readFileSync(inFixture('views.jsonl.gz')))
  .toString()
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line))

const VALUES = [new Date(0), 2n ** 70n, new Map([['ñ\0', new Set([undefined])]]), Uint8Array.of(7)]
const sent = (label) => ({ id: `${label} order` })

/** For each run that completes: what it waited for gave it, and what else the receiver did for it. */
const OUTCOMES = {
  completed: [null],
  deduped: [null],
  queued: [null],
  later: [null],
  timer: [undefined],
  paused: [undefined],
  other: [undefined],
  early: ['sent early'],
  race: ['late'],
  signal: ['to signal'],
  child: ['to child'],
  parent: ['to child'],
  leader: ['to leader'],
  folded: ['to folded'],
  task: ['accept'],
  retry: [{ id: 'retry flaky' }, 'flaky'],
  rerun: ['to rerun', 'flaky'],
  doubt: [sent('doubt'), 'order'],
  sending: [sent('sending'), 'order'],
  replay: [sent('replay'), 'order'],
  found: [sent('found'), 'order'],
  missing: [sent('missing'), 'order'],
  // Its step had not finished, so it is the one thing that is done again.
  leased: [{ id: 'leased scan' }, 'scan', 'scan'],
  first: [{ id: 'first scan' }, 'scan'],
  second: [{ id: 'second scan' }, 'scan'],
}

const MAILS = {
  ...{ wait: [], date: [], split: [], doubt: [], quiet: [], retry: [] },
  ...{ event: ['thanks'], timeout: ['remind'], branch: ['gold'], paused: ['thanks'] },
}

/** Imports the fixture with the command, and sets the clock back to the moment of its export. */
async function imported({ database, schema }) {
  const blobs = temporaryFolder()
  const { stderr } = await certeza(['import', inFixture('data.certeza')], {
    database,
    schema,
    blobs,
  })
  expect(stderr).toContain(`Imported ${known.exported}`)
  const exportedAt = Date.parse(stderr.match(/as of (\S+),/)[1])
  return openWorld({ database, schema, blobs }, (sql) => installClock(sql, exportedAt), [
    ...known.books,
  ])
}

async function expectWhole({ api, as, engine }) {
  for (const [path, answer] of views) {
    expect.soft({ answer: await api.ok('GET', path) }, path).toMatchObject({ answer })
  }
  const acme = engine.tenant('acme')
  expect((await acme.definitions.get('prices', 'rooms')).body).toEqual({ night: 100n })
  expect(String(await acme.blobs.get('notes/año.txt'))).toBe('Año nuevo')
  expect(await api.ok('GET', `/documents/${documents.completed}/files/1`)).toMatch(/^%PDF/)
  expect((await as(known.keys.live).send('GET', '/runs')).status).toBe(200)
  expect((await as(known.keys.revoked).send('GET', '/runs')).status).toBe(401)
}

async function expectRepeatsKnown({ api, engine }) {
  const acme = engine.tenant('acme')
  const body = { workflow: 'direct', input: 'queued' }
  const again = await api.send('POST', '/runs', body, { 'idempotency-key': 'request-1' })
  expect([again.body.id, again.headers.get('idempotent-replayed')]).toEqual([runs.queued, 'true'])
  for (const [label, workflow, options] of [
    ['completed', 'direct', { key: 'order-17' }],
    ['deduped', 'direct', { dedupe: { key: 'guest-7', window: '30d' } }],
    ['folded', 'signal', { coalesce: 'dossier' }],
  ]) {
    expect(await acme.start(workflow, label, options)).toEqual({ id: runs[label], created: false })
  }
  expect(await acme.signal(runs.early, 'go', 'again', { key: 'once' })).toMatchObject({
    delivered: false,
  })
  const event = { type: 'stay.wait', property: 'mar-azul', guest: { id: 'wait' } }
  const { items } = await api.ok('POST', '/events', [{ ...event, id: 'event-wait' }, event])
  expect(items).toMatchObject([{ repeated: true }, { outcomes: [{ outcome: 'duplicate' }] }])
}

/** Does what people and other systems owe, and lets ten days pass. */
async function driveOn({ api, core, engine, list, subscriber }) {
  const acme = engine.tenant('acme')
  const { events } = await api.ok('GET', '/subscriptions/crm')
  await api.ok('PUT', '/subscriptions/crm', { url: subscriber.url, events })
  // Past the leases of the worker that died.
  await core.database.rows(`UPDATE certeza.test_clock SET ahead = ahead + interval '11 minutes'`)
  await core.database.rows('DELETE FROM certeza.workers WHERE expires_at < certeza.now()')
  const rig = new Rig(core, 240_000)
  onTestFinished(() => rig.stop())
  await rig.restart()
  await keepWorkerPresent(core.database)
  await rig.advance(() => undefined)

  for (const label of ['signal', 'child', 'leader', 'folded', 'rerun']) {
    await api.ok('POST', `/runs/${runs[label]}/signals/go`, JSON.stringify(`to ${label}`))
  }
  await api.ok('POST', `/runs/${runs.paused}/resume`, {})
  const [task] = await list(`/tasks?runId=${runs.task}`)
  await api.ok('POST', `/tasks/${task.id}/decision`, { choice: 'accept' })
  const doubts = (await acme.effects.list({ state: 'needs_person' })).items
  expect(doubts.map(({ input }) => input.what ?? 'a mail').sort()).toEqual([
    'a mail',
    'doubt order',
    'sending order',
  ])
  for (const { id, input } of doubts)
    await api.ok('POST', `/effects/${id}/confirm`, { result: { id: input.what ?? 'mail' } })

  await api.ok('POST', '/journeys/paused/resume')
  const stay = { property: 'mar-azul', guest: { id: 'event' }, reservation: { id: 'r-event' } }
  await api.ok('POST', '/events', { type: 'rated', ...stay })
  await api.ok('POST', `/imports/${known.draftImport}/start`, {})

  // So that the subscriber hears of a task too.
  const asked = await api.ok('POST', '/dossiers/requesting/requests', { description: 'A photo' })
  await rig.advance(() => undefined)
  await api.ok('POST', `/dossiers/requesting/requests/${asked.id}/cancel`, {})
  await api.ok('POST', '/dossiers/undecided/decision', { choice: 'accept', version: 1 })
  const correction = { version: 1, fields: { number: { value: 'A-2002' } } }
  await api.ok('POST', `/documents/${documents.inReview}/sections/1/corrections`, correction)

  const until = (await readMoment(core.database)).now + 10 * 86_400_000
  await rig.advance(({ now }) => (now < until ? until : undefined))

  // The server turns events into runs in real time, which the rig knows nothing of.
  const undelivered = async () => {
    await rig.advance(() => undefined)
    const deliveries = await list('/subscriptions/crm/deliveries?limit=1000')
    return deliveries.filter(({ status }) => status !== 'delivered')
  }
  await expect.poll(undelivered, { interval: 100 }).toEqual([])
  await rig.advance(() => undefined)
}

async function expectRunsEnded({ engine, receiver, list }) {
  expect((await list('/runs?limit=1000')).filter(({ endedAt }) => !endedAt)).toEqual([])
  expect(await list('/effects?unresolved=true')).toEqual([])
  expect(await list('/tasks?status=open')).toEqual([])
  const failures = [
    ...(await list('/runs?status=failed')),
    ...(await list('/runs?status=cancelled')),
  ]
  expect(
    failures
      .map(({ input }) => input)
      .filter((input) => typeof input === 'string')
      .sort(),
  ).toEqual(['cleanup', 'failed', 'rerun'])
  for (const [label, [got]] of Object.entries(OUTCOMES)) {
    const client = engine.tenant(label === 'other' ? 'Peña' : 'acme')
    expect.soft((await client.runs.get(runs[label])).output, label).toEqual({ values: VALUES, got })
  }
  const work = (label, ...more) => ['before', 'charge', ...more].map((name) => `${label} ${name}`)
  expect(receiver.books.map(({ what }) => what).sort()).toEqual(
    [
      ...Object.entries(OUTCOMES).flatMap(([label, [, ...more]]) => work(label, ...more, 'ship')),
      ...['announced', 'unannounced', 'monthly'].flatMap((label) => work(label, 'ship')),
      ...work('failed'),
      ...work('cleanup', 'refund'),
    ].sort(),
  )
  expect(receiver.replays).toEqual(['replay order'])
}

async function expectGuestsServed({ api, url, smtp, list }) {
  for (const [id, middle] of Object.entries(MAILS)) {
    const mails = [...known.mails, ...smtp.mails].filter(({ to }) => to === `${id}@guest.example`)
    expect
      .soft(
        mails.map(({ subject }) => subject),
        id,
      )
      .toEqual(['hello', ...middle, 'bye'])
    expect
      .soft(await list(`/journeys/${id}/enrollments`), id)
      .toMatchObject([{ status: 'completed' }])
  }
  const loaded = { status: 'completed', rows: { created: 1, failed: 1 } }
  expect(await list('/imports')).toMatchObject([loaded, loaded, loaded])

  // These links are in guests' mailboxes, and in the hotel system's settings.
  const post = (link, body) => fetch(link.replace(PUBLIC_URL, url), { method: 'POST', body })
  await post(known.unsubscribeUrl, new URLSearchParams({ 'List-Unsubscribe': 'One-Click' }))
  expect(await api.ok('GET', '/guests/wait')).toMatchObject({ unsubscribedAt: expect.any(String) })
  const notice = JSON.stringify({
    id: 'hooked',
    email: 'eva@guest.example',
    from: '2024-05-01',
    to: '2024-05-03',
  })
  expect((await post(known.sourceUrl, new Blob([notice], { type: 'application/json' }))).ok).toBe(
    true,
  )
  await expect.poll(() => list('/reservations?id=hooked')).toHaveLength(1)
}

async function expectFilesDecided({ api, list }) {
  expect((await list('/documents')).map(({ status }) => status)).toEqual([
    'completed',
    'completed',
    'completed',
  ])
  expect(await api.ok('GET', '/dossiers/undecided')).toMatchObject({
    decision: { choice: 'accept' },
  })
  expect(await api.ok('GET', '/dossiers/requesting')).toMatchObject({
    verdict: 'approved',
    requests: [{ status: 'fulfilled', document: documents.queued }, { status: 'cancelled' }],
  })
}

function expectAnnounced({ subscriber }) {
  const ids = subscriber.accepted.map(({ headers }) => headers['webhook-id'])
  expect(ids).toContain(known.undelivered)
  expect(new Set(ids).size).toBe(ids.length)
  const signer = new Webhook(known.webhookSecret)
  const fields = {}
  for (const { headers, body } of subscriber.accepted) {
    const at = new Date(headers['webhook-timestamp'] * 1000)
    expect(headers['webhook-signature']).toBe(signer.sign(headers['webhook-id'], at, body))
    const { type, data } = JSON.parse(body)
    fields[type] = Object.keys(data)
  }
  const having = (names) => expect.arrayContaining(names.split(' '))
  expect(fields).toMatchObject({
    'run.ended': having('runId workflow version status parentId'),
    'effect.needs_person': having('effectId runId name step certainty'),
    'task.opened': having('taskId runId step'),
    'document.finished': having('document version status pipeline dossier'),
    'dossier.verdict': having('dossier version review score verdict decision current'),
  })
}

const NAME = "The first release's data"
const PROMISE = 'opens whole, and all that was waiting ends with nothing done twice'

async function prove(storage) {
  const world = await imported(storage)
  await expectWhole(world)
  await expectRepeatsKnown(world)
  await driveOn(world)
  await expectRunsEnded(world)
  await expectFilesDecided(world)
  expectAnnounced(world)
  await expectGuestsServed(world)
  expect(world.errors).toEqual([])
}

describe(`${NAME}, embedded`, () => {
  it(PROMISE, { timeout: 480_000 }, async () => {
    const folder = temporaryFolder()
    await prove({ database: { folder }, schema: 'certeza' })
    // A release that looked elsewhere would start empty beside a user's data.
    expect(existsSync(join(folder, 'postgres/PGLITE_VERSION'))).toBe(true)
  })
})

onPostgres(NAME, (stage) => {
  it(PROMISE, { timeout: 480_000 }, () => prove({ database: postgresUrl, schema: stage().schema }))
})

it('has a run that waits in each way that the API can describe', () => {
  const [, { items }] = views.find(([path]) => path.startsWith('/runs?'))
  const ways = items.flatMap(({ status, waitingFor }) => [
    status,
    ...waitingFor.map(({ kind, state }) => state ?? kind),
  ])
  expect(ways).toEqual(
    expect.arrayContaining([
      ...['queued', 'running', 'paused', 'timer', 'retry', 'signal', 'task', 'child'],
      ...['checking', 'needs_person', 'capacity', 'worker', 'run'],
    ]),
  )
})
