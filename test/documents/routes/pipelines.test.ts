import { catalogueEntry } from 'certeza/documents'
import { expect, it } from 'vitest'
import { z } from 'zod'
import { onBothDatabases } from '../../support/engine.ts'
import { textPdf } from '../files.ts'
import { backOffice, formOf, INVOICES, invoice } from '../support.ts'
import { filesIn } from './support.ts'

const pdf = await textPdf([invoice()])

/** Follows a list one item at a time. */
async function walk(api, path, field) {
  const seen = []
  for (let cursor = ''; cursor !== null; ) {
    const { items, next } = await api.ok('GET', `${path}?limit=1&cursor=${cursor}`)
    expect(items).toHaveLength(1)
    seen.push(items[0][field])
    cursor = next
  }
  return seen
}

onBothDatabases('Pipelines', (stage) => {
  it('takes back what it gave, and makes a version only of a change', async () => {
    const { api } = await backOffice({ stage: stage(), work: false })
    const first = await api.ok('GET', '/pipelines/invoices')
    expect(first).toMatchObject({ id: 'invoices', version: 1, by: 'admin', ...INVOICES })
    expect(await api.ok('PUT', '/pipelines/invoices', first)).toEqual(first)
    const second = await api.ok('PUT', '/pipelines/invoices', { ...first, locale: 'en-US' })
    expect(second).toMatchObject({ version: 2, locale: 'en-US' })
    expect(await api.ok('GET', '/pipelines/invoices?version=1')).toEqual(first)
    expect((await api.ok('GET', '/pipelines/invoices/versions')).items).toEqual([second, first])
    expect(await api.ok('PUT', '/pipelines/copy', second)).toMatchObject({ id: 'copy', version: 1 })
    for (const absent of ['none', 'none/versions', 'invoices?version=3']) {
      expect((await api.send('GET', `/pipelines/${absent}`)).status).toBe(404)
    }
  })

  it('lists the built-in one once, in its place, until another takes its name', async () => {
    const office = await backOffice({ stage: stage(), work: false })
    const { api } = office
    for (const id of ['Zeta', 'cards']) await api.ok('PUT', `/pipelines/${id}`, {})
    const ids = ['Zeta', 'cards', 'default', 'invoices']
    expect(await walk(api, '/pipelines', 'id')).toEqual(ids)
    expect(await walk(api, '/pipelines/default/versions', 'version')).toEqual([0])
    const builtIn = await api.ok('GET', '/pipelines/default')
    await api.ok('PUT', '/pipelines/default', { ...builtIn, locale: 'es-MX' })
    expect(await walk(api, '/pipelines', 'id')).toEqual(ids)
    expect(await walk(api, '/pipelines/default/versions', 'version')).toEqual([1, 0])
    expect(await api.ok('GET', '/pipelines/default?version=0')).toEqual(builtIn)
    expect((await office.upload(pdf)).pipelineVersion).toBe(1)
  })
})

it('refuses a pipeline that could not run, by the path of its fault, to store or to try', async () => {
  const office = await backOffice({ work: false })
  const faults = [
    [{ steps: [{ use: 'read-text' }, { use: 'orc' }] }, 'steps.1.use'],
    [{ steps: [{ use: 'split', with: { maxPages: 0 } }] }, 'steps.0.with.maxPages'],
    [{ types: [{ id: 'a', fields: [{ id: 'b', pattern: '(' }] }] }, 'types.0.fields.0.pattern'],
    [{ typos: [] }, 'typos'],
  ]
  const attempt = (pipeline) =>
    office.post('/pipelines/trials', formOf(pdf, pipeline && { pipeline }))
  for (const [pipeline, field] of faults) {
    const refused = { status: 422, body: { errors: [{ field }] } }
    expect(await office.api.send('PUT', '/pipelines/bad', pipeline)).toMatchObject(refused)
    expect(await attempt(JSON.stringify(pipeline))).toMatchObject(refused)
  }
  for (const pipeline of [undefined, '{"types":']) {
    expect(await attempt(pipeline)).toMatchObject({
      status: 422,
      body: { errors: [{ field: 'pipeline' }] },
    })
  }
  expect((await attempt(`{}${' '.repeat(2 ** 20)}`)).status).toBe(413)
  for (const id of ['~trial', 'a b', 'catalogue', 'starters', 'trials']) {
    expect((await office.api.send('PUT', `/pipelines/${id}`, {})).body.errors).toMatchObject([
      { field: 'id' },
    ])
  }
  expect(filesIn(office.blobs)).toEqual([])
  expect((await attempt(new Blob([JSON.stringify(INVOICES)]))).status).toBe(202)
})

it("describes the catalogue, with its user's own entries", async () => {
  const run = () => null
  const entries = [
    catalogueEntry({
      name: 'stamp',
      gives: 'data',
      paid: true,
      settings: z.object({ ink: z.string() }),
      run,
    }),
    catalogueEntry({
      name: 'odd',
      gives: 'data',
      settings: z.object({ at: z.date().optional() }),
      run,
    }),
  ]
  const { api } = await backOffice({ work: false, entries })
  const { items } = await api.ok('GET', '/pipelines/catalogue')
  expect(Object.fromEntries(items.map((item) => [item.name, item]))).toMatchObject({
    ocr: {
      gives: 'text',
      paid: false,
      settings: { properties: { engine: { default: 'bundled' } } },
    },
    classify: { settings: null, description: expect.any(String) },
    stamp: { paid: true, description: null, settings: { required: ['ink'] } },
    odd: { settings: null },
  })
})

it('offers starters in either language, which can be stored as they are', async () => {
  const { api } = await backOffice({ work: false })
  const { items } = await api.ok('GET', '/pipelines/starters?language=es')
  expect(items.map(({ id }) => id)).toEqual(['invoices', 'mx-loan'])
  expect(items).not.toEqual((await api.ok('GET', '/pipelines/starters')).items)
  for (const { id, pipeline, dossierType } of items) {
    expect(await api.ok('PUT', `/pipelines/${id}`, pipeline)).toMatchObject(pipeline)
    if (dossierType) await api.ok('PUT', `/dossier-types/${id}`, dossierType)
  }
})
