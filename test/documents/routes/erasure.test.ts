import { readdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { catalogueEntry, documents } from 'certeza/documents'
import { expect, it } from 'vitest'
import { gate, onBothDatabases, times } from '../../support/engine.ts'
import { serve } from '../../support/server.ts'
import { textPdf } from '../files.ts'
import { backOffice, formOf, INVOICES, invoice } from '../support.ts'
import {
  bytesOf,
  countRows,
  download,
  filesIn,
  filesWith,
  moveClock,
  SOON,
  tablesWith,
  taskIdOf,
  UNNUMBERED,
} from './support.ts'

const MARKER = 'xylophagous'
const pdf = await textPdf([invoice(MARKER)])

const emptied = (office) => expect.poll(() => filesIn(office.blobs), SOON).toEqual([])

/** Waits until each erasure has deleted all that it can for now. */
async function untilErasuresWait({ api }) {
  const statuses = async () =>
    (await api.ok('GET', '/runs?workflow=documents.erasure')).items.map(({ status }) => status)
  await expect.poll(async () => [...new Set(await statuses())], SOON).toEqual(['waiting'])
}

onBothDatabases('Erasure', (stage) => {
  it('leaves a tombstone, and nothing of any version in a blob or a table', async () => {
    const office = await backOffice({ stage: stage() })
    const { api } = office
    await api.ok('PUT', '/dossier-types/loan', { requires: [{ type: 'invoice', count: 1 }] })
    await api.ok('PUT', '/dossiers/loan-17', { type: 'loan' })
    const place = { pipeline: 'invoices', dossier: 'loan-17' }
    const { id } = await office.read({ bytes: pdf, name: `${MARKER}.pdf` }, place)
    const path = `/documents/${id}`
    await download(api, `${path}/pages/1/image`)
    const correction = { fields: { number: { value: `${MARKER} 2` } }, note: MARKER }
    await api.ok('POST', `${path}/sections/1/corrections`, correction, { 'idempotency-key': 'k' })
    await office.post(`${path}/replace`, formOf(await textPdf([[...UNNUMBERED, MARKER]])))
    const taskId = await taskIdOf(office, id)
    expect(filesWith(office.blobs, MARKER).length).toBeGreaterThan(3)
    expect(await tablesWith(office, MARKER)).toEqual(['document_versions'])

    const eva = await office.withRole('admin', 'acme', 'Eva')
    const erased = await eva.ok('DELETE', path)
    expect(await api.ok('DELETE', path)).toEqual(erased)
    expect(await office.get(id)).toMatchObject({
      status: 'erased',
      name: null,
      files: [],
      sections: [],
    })
    expect((await api.ok('GET', `${path}/versions`)).items[0]).toMatchObject({
      cause: 'erased',
      by: 'Eva',
    })
    expect(await api.ok('GET', `${path}?version=1`)).toMatchObject({ name: null, sections: [] })
    for (const part of ['text', 'files/1', 'pages/1/image']) {
      expect((await api.send('GET', `${path}/${part}?version=1`)).status).toBe(404)
    }
    for (const act of ['reprocess', 'withdraw', 'accept', 'sections/1/reprocess']) {
      expect((await api.send('POST', `${path}/${act}`)).status).toBe(409)
    }
    expect((await office.post(`${path}/replace`, formOf(pdf))).status).toBe(409)
    expect((await api.ok('GET', '/dossiers/loan-17')).complete).toBe(false)
    await expect
      .poll(async () => (await api.ok('GET', `/tasks/${taskId}`)).status, SOON)
      .toBe('withdrawn')
    await emptied(office)
    expect(await tablesWith(office, MARKER)).toEqual([])
  })

  it("keeps a twin's files until it is erased too, and spares the same bytes sent afterwards", async () => {
    const office = await backOffice({ stage: stage() })
    const { api } = office
    const [first, twin] = [await office.read(pdf), await office.read(pdf)]
    await api.ok('DELETE', `/documents/${first.id}`)
    await untilErasuresWait(office)
    expect(await office.get(twin.id)).toEqual(twin)
    expect(await api.ok('GET', `/documents/${twin.id}/text`)).toContain(MARKER)
    await api.ok('DELETE', `/documents/${twin.id}`)
    await emptied(office)

    const later = await office.read(pdf)
    await finishErasures(office)
    expect(await countRows(office, 'document_erasures')).toBe(0)
    expect(await office.get(later.id)).toEqual(later)
    expect(await bytesOf(await download(api, `/documents/${later.id}/files/1`))).toEqual(pdf)
  })
})

it("finishes one tenant's erasure behind another's that cannot be finished", async () => {
  const office = await backOffice({ work: false })
  for (const tenant of ['broken', 'sound']) {
    await office.engine.tenant(tenant).blobs.put('x', { key: 'left/over' })
    await office.database.rows(
      `INSERT INTO certeza.document_erasures VALUES (gen_random_uuid(), $1, '{left/}', certeza.now() - interval '1 hour')`,
      [tenant],
    )
  }
  const broken = join(
    office.blobs,
    readdirSync(office.blobs).find((name) => /broken/.test(name)),
  )
  rmSync(broken, { recursive: true })
  writeFileSync(broken, '')

  const engine = await office.stage.open({ blobs: office.blobs })
  const { logs, database } = await serve(engine, { modules: [documents()] })
  await expect
    .poll(() => database.rows('SELECT tenant FROM certeza.document_erasures'), SOON)
    .toEqual([{ tenant: 'broken' }])
  expect(await engine.tenant('sound').blobs.has('left/over')).toBe(false)
  expect(logs).toMatchObject([{ message: 'sweep failed', tenant: 'broken' }])
})

it('finishes an erasure and ends a trial whose runs were cancelled before they began', async () => {
  const office = await backOffice({ work: false })
  const { api } = office
  const kept = await office.upload(await textPdf([invoice()]))
  await api.ok('DELETE', `/documents/${(await office.upload(pdf)).id}`)
  const tried = formOf(await textPdf([UNNUMBERED]), { pipeline: JSON.stringify(INVOICES) })
  const trial = (await office.post('/pipelines/trials', tried)).body
  for (const workflow of ['documents.erasure', 'documents.trial-expiry']) {
    const [run] = (await api.ok('GET', `/runs?workflow=${workflow}`)).items
    await api.ok('POST', `/runs/${run.id}/cancel`)
  }
  expect(filesIn(office.blobs)).toHaveLength(3)

  // A server sweeps as it starts.
  async function sweepAfter(time) {
    await moveClock(office, time)
    await serve(await office.stage.open({ blobs: office.blobs }), { modules: [documents()] })
  }
  await sweepAfter('1 hour')
  await expect.poll(() => countRows(office, 'document_erasures'), SOON).toBe(0)
  expect(filesIn(office.blobs)).toHaveLength(2)
  await sweepAfter('25 hours')
  await expect
    .poll(async () => (await api.send('GET', `/documents/${trial.id}`)).status, SOON)
    .toBe(404)
  await sweepAfter('26 hours')
  await expect.poll(() => filesIn(office.blobs), SOON).toHaveLength(1)
  expect((await download(api, `/documents/${kept.id}/files/1`)).status).toBe(200)
})

async function finishErasures(office) {
  let hours = 0
  async function unfinished() {
    await moveClock(office, `${++hours} hours`)
    const { items } = await office.api.ok('GET', '/runs?workflow=documents.erasure')
    return items.filter(({ status }) => status !== 'completed')
  }
  await expect.poll(unfinished, { ...SOON, interval: 500 }).toEqual([])
}

it('never takes the files of a twin that is uploaded at that moment', async () => {
  const office = await backOffice({ work: false })
  const files = times(12, (index) => Buffer.concat([pdf, Buffer.from(`%${index}`)]))
  const twins = []
  for (const file of files) {
    const { id } = await office.upload(file)
    const [twin] = await Promise.all([
      office.upload(file),
      office.api.ok('DELETE', `/documents/${id}`),
    ])
    await office.api.ok('POST', `/documents/${twin.id}/withdraw`)
    twins.push(twin)
  }
  await office.engine.work()
  await untilErasuresWait(office)
  for (const [index, { id }] of twins.entries()) {
    expect(await bytesOf(await download(office.api, `/documents/${id}/files/1`))).toEqual(
      files[index],
    )
  }
  expect(filesIn(office.blobs)).toHaveLength(files.length)
})

it('deletes what a step that was in flight writes after the erasure', async () => {
  const { pass, reached, open } = gate()
  const run = ({ pages }) => pass().then(() => pages[0].text)
  const office = await backOffice({
    entries: [catalogueEntry({ name: 'deaf', gives: 'data', run })],
    pipeline: { steps: [{ use: 'read-text' }, { use: 'deaf', timeout: '3h' }] },
  })
  const { id } = await office.upload(pdf, { pipeline: 'invoices' })
  await reached
  await office.api.ok('DELETE', `/documents/${id}`)
  await untilErasuresWait(office)
  expect(filesIn(office.blobs)).toEqual([])
  const [erasure] = (await office.api.ok('GET', '/runs?workflow=documents.erasure')).items
  expect((await office.api.ok('GET', `/runs/${erasure.id}`)).input.lingerMs).toBe(3 * 3_600_000)
  open()
  await expect.poll(() => filesWith(office.blobs, MARKER), SOON).toHaveLength(1)
  await finishErasures(office)
  expect(filesIn(office.blobs)).toEqual([])
  expect((await office.get(id)).status).toBe('erased')
})

it('reads a trial like any document, lists it nowhere, and erases it whole after a day', async () => {
  const office = await backOffice()
  const { api } = office
  const form = formOf(await textPdf([[...UNNUMBERED, MARKER]]), {
    pipeline: JSON.stringify(INVOICES),
  })
  const { status, body } = await office.post('/pipelines/trials', form)
  expect(status).toBe(202)
  expect(await office.ended(body.id)).toMatchObject({
    ...{ status: 'in_review', taskId: null },
    sections: [{ fields: { total: { value: '1234.50' } } }],
  })
  for (const list of [
    '/documents',
    '/documents?pipeline=~trial',
    '/runs?workflow=documents.review',
  ]) {
    expect((await api.ok('GET', list)).items).toEqual([])
  }
  expect((await api.ok('GET', '/pipelines')).items.map(({ id }) => id)).toEqual([
    'default',
    'invoices',
  ])
  expect((await api.send('GET', '/pipelines/~trial')).status).toBe(404)
  expect(
    (await api.send('POST', `/documents/${body.id}/reprocess`, { pipeline: 'invoices' })).status,
  ).toBe(409)

  const expiries = async () => (await api.ok('GET', '/runs?workflow=documents.trial-expiry')).items
  await expect.poll(expiries, SOON).toMatchObject([{ status: 'waiting' }])
  await moveClock(office, '25 hours')
  await emptied(office)
  for (const table of [
    'documents',
    'document_versions',
    'document_sections',
    'document_contents',
  ]) {
    expect(await countRows(office, table)).toBe(0)
  }
})
