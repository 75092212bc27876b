import { catalogueEntry } from 'certeza/documents'
import { expect, it } from 'vitest'
import { gate, onBothDatabases, untilRun } from '../../support/engine.ts'
import { textPdf } from '../files.ts'
import { backOffice, formOf, INVOICES, invoice, letter } from '../support.ts'
import { bytesOf, download, filesWith, SOON, tablesWith, taskIdOf, UNNUMBERED } from './support.ts'

const pdf = await textPdf([invoice()])
const mixed = await textPdf([invoice(), letter()])
const unnumbered = await textPdf([UNNUMBERED])
const ONCE = { 'idempotency-key': 'once' }

const correct = (api, id, section, body, headers?) =>
  api.send('POST', `/documents/${id}/sections/${section}/corrections`, body, headers)
const versionsOf = async (api, id) => (await api.ok('GET', `/documents/${id}/versions`)).items

onBothDatabases('A document in review', (stage) => {
  it('is completed by a correction, which is in no table and outlasts reprocessing', async () => {
    const office = await backOffice({ stage: stage() })
    const ana = await office.withRole('operator', 'acme', 'Ana')
    const { id } = await office.read(unnumbered)
    const taskId = await taskIdOf(office, id)
    const fields = { number: { value: ' ZQ-7731 ' }, date: { value: '2/3/2027' } }
    const body = { version: 1, fields, note: 'On the back' }
    const first = await correct(ana, id, 1, body, ONCE)
    expect(first.body).toMatchObject({ status: 'completed', version: 2 })
    expect(await correct(ana, id, 1, body, ONCE)).toMatchObject({ status: 200, body: first.body })
    expect((await correct(ana, id, 1, body)).body.errors).toMatchObject([{ code: 'stale_version' }])

    const corrected = {
      number: { value: 'ZQ-7731', confidence: 1, corrected: { by: 'Ana' } },
      date: { value: '2027-03-02', page: 1 },
    }
    expect((await office.get(id)).sections).toMatchObject([{ fields: corrected, questions: [] }])
    expect(await ana.ok('GET', `/documents/${id}?version=1`)).toMatchObject({
      ...{ status: 'in_review', newestVersion: 2, taskId: null },
      sections: [{ fields: { date: { value: '2027-03-01' } } }],
    })
    await expect
      .poll(async () => (await ana.ok('GET', `/tasks/${taskId}`)).status, SOON)
      .toBe('withdrawn')
    await ana.ok('POST', `/documents/${id}/reprocess`)
    expect(await office.ended(id)).toMatchObject({
      status: 'completed',
      sections: [{ fields: corrected }],
    })
    expect(await versionsOf(ana, id)).toMatchObject([
      { version: 3, cause: 'reprocessed' },
      { version: 2, cause: 'corrected', by: 'Ana', note: 'On the back' },
      { version: 1, cause: 'uploaded', by: 'admin' },
    ])
    expect(await tablesWith(office, 'ZQ-7731')).toEqual([])
  })

  it('is accepted once by its route, which decides its task in the same name', async () => {
    const office = await backOffice({ stage: stage() })
    const ana = await office.withRole('operator', 'acme', 'Ana')
    const { id } = await office.read(unnumbered)
    const taskId = await taskIdOf(office, id)
    const accept = (headers?) => ana.send('POST', `/documents/${id}/accept`, {}, headers)
    const first = await accept(ONCE)
    expect((await accept(ONCE)).body).toEqual(first.body)
    expect((await accept()).status).toBe(409)
    const task = await ana.ok('GET', `/tasks/${taskId}`)
    expect(task).toMatchObject({ status: 'decided', choice: 'accept', by: 'Ana' })
    await untilRun(office.engine.tenant('acme'), task.runId, 'completed')
    const { sections, ...document } = await office.get(id)
    expect(document).toMatchObject({ status: 'completed', version: 2, taskId: null })
    expect(sections[0].fields.number).toMatchObject({ value: null, accepted: { by: 'Ana' } })
    expect(sections[0].fields.total.accepted).toBeUndefined()
  })
})

it('refuses to accept a document whose task has just been decided as withdraw', async () => {
  const office = await backOffice()
  const { id } = await office.read(unnumbered)
  const taskId = await taskIdOf(office, id)
  await office.worker.stop()
  await office.api.ok('POST', `/tasks/${taskId}/decision`, { choice: 'withdraw' })
  expect((await office.api.send('POST', `/documents/${id}/accept`, {})).status).toBe(409)
  await office.engine.work()
  await expect.poll(async () => (await office.get(id)).status, SOON).toBe('withdrawn')
})

it.each([
  ['accept', 'accepted', 'completed'],
  ['withdraw', 'withdrawn', 'withdrawn'],
])('does what a person decides in its task: %s', async (choice, cause, status) => {
  const office = await backOffice()
  const ana = await office.withRole('operator', 'acme', 'Ana')
  const { id } = await office.read(unnumbered)
  const path = `/tasks/${await taskIdOf(office, id)}/decision`
  const task = await ana.ok('POST', path, { choice, note: 'Seen' })
  expect(task.payload).toEqual({ kind: 'document', document: id, version: 1 })
  await untilRun(office.engine.tenant('acme'), task.runId, 'completed')
  expect((await versionsOf(ana, id))[0]).toMatchObject({
    version: 2,
    cause,
    status,
    by: 'Ana',
    note: 'Seen',
  })
})

it('can be accepted after an operator has cancelled its review', async () => {
  const office = await backOffice()
  const { api } = office
  const { id } = await office.read(unnumbered)
  const { runId } = await api.ok('GET', `/tasks/${await taskIdOf(office, id)}`)
  await api.ok('POST', `/runs/${runId}/cancel`)
  await untilRun(office.engine.tenant('acme'), runId, 'cancelled')
  expect(await office.get(id)).toMatchObject({ status: 'in_review', taskId: null })
  expect((await api.ok('POST', `/documents/${id}/accept`)).status).toBe('completed')
})

it('does not take its own spelling of a number for a thousand times it', async () => {
  const fields = [{ id: 'weight', type: 'number', labels: ['Peso'] }]
  const types = [{ id: 'invoice', keywords: ['factura'], fields }]
  const { api, read, get } = await backOffice({ pipeline: { locale: 'es-ES', types } })
  const { id } = await read(textPdf([['FACTURA', 'Peso: 1,234']]))
  const correct = (value) =>
    api.send('POST', `/documents/${id}/sections/1/corrections`, { fields: { weight: { value } } })
  await correct('1.234')
  expect((await get(id)).sections[0].fields.weight).toMatchObject({ value: '1.234', corrected: {} })
  expect((await correct('2.345')).body.errors).toMatchObject([{ code: 'ambiguous' }])
})

it('refuses a value that it would have to guess, by field and cause, and keeps nothing of it', async () => {
  const office = await backOffice({ pipeline: { types: INVOICES.types } })
  const { id } = await office.read(pdf)
  const faults = [
    [{ fields: { date: { value: '04/05/2031' } } }, 'fields.date.value', 'ambiguous'],
    [{ fields: { date: { value: '2031-02-30' } } }, 'fields.date.value', 'invalid'],
    [
      { fields: { number: { value: 'ZQ-2031-' }, total: { value: 'much' } } },
      'fields.total.value',
      'invalid',
    ],
    [{ fields: { number: { value: ' ' } } }, 'fields.number.value', 'invalid'],
    [
      { fields: { total: { value: '5 EUR', currency: 'USD' } } },
      'fields.total.currency',
      'conflicting',
    ],
    [{ fields: { number: { value: 'A', currency: 'USD' } } }, 'fields.number.currency', 'invalid'],
    [{ fields: { name: { value: 'Ana' } } }, 'fields.name', 'unknown_field'],
    [{ type: 'passport' }, 'type', 'unknown_type'],
    [{ fields: {} }, '', 'custom'],
  ]
  for (const [body, field, code] of faults) {
    const reply = await correct(office.api, id, 1, body, ONCE)
    expect(reply).toMatchObject({ status: 422, body: { errors: [{ field, code }] } })
    expect(JSON.stringify(reply.body)).not.toContain('2031')
  }
  expect((await office.get(id)).version).toBe(1)
  expect([filesWith(office.blobs, 'ZQ-2031-'), await tablesWith(office, 'ZQ-2031-')]).toEqual([
    [],
    [],
  ])
})

it("keeps the page's currency when only the figures are corrected", async () => {
  const office = await backOffice()
  const { id } = await office.read(textPdf([['FACTURA', 'Folio: 7', 'Total: USD 80.00']]))
  const given = [
    [{ value: '$1,090.50' }, '1090.50', 'USD'],
    [{ value: '12.50 EUR' }, '12.50', 'EUR'],
    [{ value: '13.50', currency: 'MXN' }, '13.50', 'MXN'],
    [{ value: null }, null, undefined],
  ]
  for (const [total, ...expected] of given) {
    await correct(office.api, id, 1, { fields: { total } })
    const { value, currency } = (await office.get(id)).sections[0].fields.total
    expect([value, currency]).toEqual(expected)
  }
})

it('loses none of several corrections that arrive at once', async () => {
  const office = await backOffice()
  const { id } = await office.read(pdf)
  const values = { number: 'N-1', date: '2027-12-31', total: '9.25' }
  const each = Object.entries(values).map(([field, value]) => ({ [field]: { value } }))
  await Promise.all(each.map((fields) => correct(office.api, id, 1, { fields })))
  expect(await office.get(id)).toMatchObject({
    version: 4,
    sections: [{ fields: Object.assign({}, ...each) }],
  })
})

it('reads one section again, alone, when its type is changed or a person asks', async () => {
  const office = await backOffice()
  const { api } = office
  const { id, sections } = await office.read(textPdf([invoice(), letter('Ana', 'Folio: L-9')]))
  await api.ok('PUT', '/pipelines/invoices', { types: [] })
  const body = { type: 'invoice', fields: { total: { value: '5.00' } } }
  expect((await correct(api, id, 2, body)).body.status).toBe('processing')
  const retyped = await office.ended(id)
  expect(retyped).toMatchObject({ status: 'completed', version: 2, pipelineVersion: 1 })
  expect(retyped.sections[0]).toEqual(sections[0])
  expect(retyped.sections[1]).toMatchObject({
    ...{ type: 'invoice', typeCorrected: { by: 'admin' } },
    fields: { number: { value: 'L-9' }, total: { value: '5.00' } },
  })

  await api.ok('POST', `/documents/${id}/sections/1/reprocess`)
  const again = await office.ended(id)
  expect(again.sections[0].runId).not.toBe(sections[0].runId)
  expect(again.sections).toEqual([
    { ...sections[0], runId: again.sections[0].runId },
    retyped.sections[1],
  ])
  expect((await api.send('POST', `/documents/${id}/sections/3/reprocess`)).status).toBe(404)
  expect((await api.ok('POST', `/documents/${id}/reprocess`)).pipelineVersion).toBe(2)
})

it('refuses to change a section that is being read, and corrects its sibling meanwhile', async () => {
  const { pass, reached, open } = gate()
  const run = async ({ type }) => (type === 'letter' ? pass() : undefined)
  const steps = ['split', 'read-text', 'classify', 'extract', 'slow'].map((use) => ({ use }))
  const office = await backOffice({
    entries: [catalogueEntry({ name: 'slow', gives: 'data', run })],
    pipeline: { ...INVOICES, steps },
  })
  const { api } = office
  const { id } = await office.upload(mixed, { pipeline: 'invoices' })
  await reached
  await expect.poll(async () => (await office.get(id)).sections[0].status, SOON).toBe('completed')
  expect((await correct(api, id, 2, { fields: { name: { value: 'Eva' } } })).status).toBe(409)
  expect((await api.send('POST', `/documents/${id}/sections/2/reprocess`)).status).toBe(409)
  const fields = { number: { value: 'N-1' } }
  expect((await correct(api, id, 1, { fields })).body).toMatchObject({
    status: 'processing',
    version: 2,
  })
  open()
  expect(await office.ended(id)).toMatchObject({
    status: 'completed',
    sections: [{ fields }, { type: 'letter' }],
  })
})

it('takes a withdrawn document out of its dossier, and reprocessing brings it back', async () => {
  const office = await backOffice()
  const { api } = office
  await api.ok('PUT', '/dossier-types/loan', { requires: [{ type: 'invoice', count: 1 }] })
  await api.ok('PUT', '/dossiers/loan-17', { type: 'loan' })
  const dossier = () => api.ok('GET', '/dossiers/loan-17')
  const { id, sections } = await office.read(pdf, { pipeline: 'invoices', dossier: 'loan-17' })
  for (const _ of ['once', 'twice']) await api.ok('POST', `/documents/${id}/withdraw`)
  expect(await office.get(id)).toMatchObject({ status: 'withdrawn', version: 2, sections })
  expect(await dossier()).toMatchObject({ version: 2, complete: false })
  expect((await correct(api, id, 1, { type: 'letter' })).status).toBe(409)
  await api.ok('POST', `/documents/${id}/reprocess`)
  expect((await office.ended(id)).status).toBe('completed')
  expect(await dossier()).toMatchObject({ version: 3, complete: true })
})

it('replaces the files of a queued document, stops its run, and keeps the older original', async () => {
  const office = await backOffice({ work: false })
  const { id, runId } = await office.upload(pdf, { pipeline: 'invoices' })
  const path = `/documents/${id}`
  expect((await office.post(`${path}/replace`, formOf(Buffer.alloc(0)))).status).toBe(422)
  const replaced = await office.post(`${path}/replace`, formOf({ bytes: mixed, name: 'new.pdf' }))
  expect(replaced).toMatchObject({ status: 202, body: { id, version: 2, position: 1 } })
  expect((await correct(office.api, id, 1, { type: 'letter' })).status).toBe(409)
  await office.engine.work()
  expect(await office.ended(id)).toMatchObject({ status: 'completed', name: 'new.pdf', pages: 2 })
  await untilRun(office.engine.tenant('acme'), runId, 'cancelled')
  expect(await bytesOf(await download(office.api, `${path}/files/1?version=1`))).toEqual(pdf)
  const { items, next } = await office.api.ok('GET', `${path}/versions?limit=1`)
  expect(items).toMatchObject([{ cause: 'replaced' }])
  expect(await office.api.ok('GET', `${path}/versions?cursor=${next}`)).toMatchObject({
    items: [{ version: 1 }],
    next: null,
  })
})
