import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { catalogueEntry, documents } from 'certeza/documents'
import { journeys } from 'certeza/journeys'
import { expect } from 'vitest'
import { fails } from '../cli/command.ts'
import { textPdf } from '../documents/files.ts'
import { formOf, invoice } from '../documents/support.ts'
import { csv, row } from '../reservations/support.ts'
import { gate, postgresStage, temporaryFolder } from '../support/engine.ts'
import { ADMIN_KEY, serve } from '../support/server.ts'
import { SOON, usersOf } from './support.ts'

const ONCE = { attempts: 1 }

/** Has the blob store fail under a server whose work is at every stage. `cause` is what operators must read. */
export async function expectToOutlast({ blobs, fail, mend, cause }) {
  const [reading, buying] = [gate(), gate()]
  let purchases = 0
  const entries = [
    catalogueEntry({
      name: 'slow',
      gives: 'text',
      run: () => reading.pass().then(() => ({ words: [] })),
    }),
    catalogueEntry({
      ...{ name: 'paid', gives: 'text', paid: { timeout: '5m' } },
      async run(_, { image }) {
        await buying.pass()
        await image(1)
        purchases++
        return { words: [] }
      },
    }),
  ]
  const stage = postgresStage()
  const errors = []
  const engine = await stage.open({ blobs, onError: (error) => errors.push(error) })
  const modules = [journeys(), documents({ entries, processes: 1 })]
  const { api, url, logs } = await serve(engine, { modules })
  const { setUp, upload, post, processed, importFile, imported } = usersOf(api)
  await setUp()
  for (const use of ['slow', 'paid']) {
    await api.ok('PUT', `/pipelines/${use}`, { steps: [{ use, retry: ONCE }] })
  }
  // Each is another file, so that none finds its pages read already.
  let folio = 1000
  const add = async (pipeline) =>
    (await upload(textPdf([invoice(`A-${++folio}`)]), { pipeline })).id
  const path = join(temporaryFolder(), 'late.pdf')
  const late = await textPdf([invoice('B-1')])
  writeFileSync(path, late)

  const queued = await add('invoices')
  const load = (await importFile(csv(row('a'), row('b')))).body
  const { items: held } = await engine.runs.list()
  for (const { id } of held) await engine.runs.pause(id)
  const begun = [await add('slow'), await add('paid')]
  await engine.work()
  await Promise.all([reading.reached, buying.reached])

  const reach = { CERTEZA_URL: url, CERTEZA_KEY: ADMIN_KEY, CERTEZA_TENANT: 'acme' }
  await fail()
  for (const { open } of [reading, buying]) open()
  const importing = held.find(({ workflow }) => workflow === 'journeys.import')
  for (const { id } of held) if (id !== importing.id) await engine.runs.resume(id)
  const [error, line, ...replies] = await Promise.all([
    engine.blobs.put(late).catch((thrown) => thrown),
    fails(['documents', 'add', path, '--pipeline', 'invoices'], reach),
    post('/documents?pipeline=invoices', formOf(late)),
    importFile(csv(row('c'))),
  ])
  expect(error).toMatchObject({ code: 'blobs_unavailable', message: expect.stringMatching(cause) })
  expect(replies.map(({ status, body }) => [status, body.code])).toEqual([
    [503, 'unavailable'],
    [503, 'unavailable'],
  ])
  for (const text of [line, ...replies.map(({ body }) => body.detail)]) {
    expect(text).toContain('storage for files is down or full')
  }
  expect(JSON.stringify(logs)).toMatch(cause)
  await expect.poll(() => errors.map(({ message }) => message).join(), SOON).toMatch(cause)

  const { items: runs } = await engine.runs.list({ workflow: 'documents.document' })
  async function setbacks() {
    const histories = await Promise.all(runs.map(({ id }) => engine.runs.history(id)))
    const events = histories.flatMap(({ items }) => items)
    return events.filter(({ step, event }) => step === 'slow page 1' && event === 'retrying')
  }
  await expect.poll(async () => (await setbacks()).length, SOON).toBeGreaterThan(1)
  expect((await setbacks()).at(-1)).toMatchObject({
    attempt: 1,
    error: { message: expect.stringMatching(cause) },
  })
  expect(purchases).toBe(0)

  // Last, since an import that can still read its rows ends and deletes them, which makes room.
  await engine.runs.resume(importing.id)
  const hasEndedOrWaits = async () =>
    (await engine.runs.get(importing.id)).status === 'completed' ||
    (await engine.runs.history(importing.id)).items.some(({ event }) => event === 'retrying')
  await expect.poll(hasEndedOrWaits, SOON).toBe(true)

  await mend()
  for (const id of [queued, ...begun, await add('invoices')]) {
    const document = await processed(id)
    expect(document.status, JSON.stringify(document)).toBe('completed')
  }
  expect(purchases).toBe(1)
  expect(await imported(load.id)).toMatchObject({ status: 'completed', rows: { created: 2 } })
  expect((await importFile(csv(row('c')))).status).toBe(202)
  expect((await api.ok('GET', '/documents')).items).toHaveLength(4)
  expect((await engine.runs.list({ status: 'failed' })).items).toEqual([])
}
