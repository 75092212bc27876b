import sharp from 'sharp'
import { expect, it } from 'vitest'
import { onBothDatabases } from '../../support/engine.ts'
import { textPdf } from '../files.ts'
import { backOffice, formOf, invoice, letter, officeOf } from '../support.ts'
import { bytesOf, download } from './support.ts'

const pdf = await textPdf([invoice()])
const mixed = await textPdf([invoice(), letter('José Peña')])

onBothDatabases('The list of documents', (stage) => {
  it("gives each queued one its place among its own tenant's, on any page", async () => {
    const office = await backOffice({ stage: stage(), work: false })
    const { api } = office
    await officeOf(office.as(api.key, 'rival')).upload(pdf)
    const ids = []
    for (const position of [1, 2, 3, 4]) {
      const queued = await office.upload(pdf)
      expect(queued.position).toBe(position)
      ids.push(queued.id)
    }
    const places = ({ items }) => items.map(({ id, position }) => [ids.indexOf(id), position])
    const first = await api.ok('GET', '/documents?limit=3')
    expect(places(first)).toEqual([
      [3, 4],
      [2, 3],
      [1, 2],
    ])
    const last = await api.ok('GET', `/documents?limit=3&cursor=${first.next}`)
    expect([places(last), last.next]).toEqual([[[0, 1]], null])

    await api.ok('POST', `/documents/${ids[1]}/withdraw`)
    expect((await api.ok('POST', `/documents/${ids[0]}/reprocess`)).position).toBe(3)
    expect(places(await api.ok('GET', '/documents'))).toEqual([
      [3, 2],
      [2, 1],
      [1, null],
      [0, 3],
    ])
  })

  it('counts the first 1,000 places and no more, however long the line is', async () => {
    const office = await backOffice({ stage: stage(), work: false })
    const putAhead = (count) =>
      office.database.rows(
        `INSERT INTO certeza.documents (id, tenant, pipeline, status, version, created_at, updated_at)
         SELECT gen_random_uuid(), 'acme', 'default', 'queued', 1, certeza.now(), certeza.now() - interval '1 hour'
         FROM generate_series(1, ${count})`,
      )
    await putAhead(999)
    const { id, position } = await office.upload(pdf)
    expect(position).toBe(1000)
    await putAhead(500)
    expect((await office.get(id)).position).toBe(1001)
  })

  it('filters by status, pipeline and dossier, and names the types found', async () => {
    const office = await backOffice({ stage: stage() })
    const { api } = office
    await api.ok('PUT', '/dossier-types/loan', {})
    await api.ok('PUT', '/dossiers/loan-17', { type: 'loan' })
    const filed = await office.read(mixed, { pipeline: 'invoices', dossier: 'loan-17' })
    const plain = await office.read(pdf, {})
    await api.ok('POST', `/documents/${plain.id}/withdraw`)
    const listed = async (query) => (await api.ok('GET', `/documents?${query}`)).items
    expect(await listed('dossier=loan-17')).toMatchObject([
      { id: filed.id, name: 'sample.pdf', types: ['invoice', 'letter'] },
    ])
    expect(await listed('status=withdrawn')).toMatchObject([{ id: plain.id }])
    expect(await listed('pipeline=default')).toMatchObject([{ id: plain.id, pipelineVersion: 0 }])
    expect(await listed('pipeline=default&status=completed')).toEqual([])
  })
})

it('shows a document as failed once its run is cancelled, though no worker has had it', async () => {
  const office = await backOffice({ work: false })
  const [read, listed] = [await office.upload(pdf), await office.upload(pdf)]
  const failed = { status: 'failed', error: { code: 'cancelled' } }
  await office.api.ok('POST', `/runs/${read.runId}/cancel`, { cleanup: false })
  expect(await office.get(read.id)).toMatchObject(failed)
  await office.api.ok('POST', `/runs/${listed.runId}/cancel`, { cleanup: false })
  expect((await office.api.ok('GET', '/documents')).items).toMatchObject([failed, failed])
})

it('gives the text of a document or of one section, and none before it is read', async () => {
  const office = await backOffice({ work: false })
  const { id } = await office.upload(mixed, { pipeline: 'invoices' })
  const text = (query = '') => office.api.send('GET', `/documents/${id}/text${query}`)
  expect(await text()).toMatchObject({
    status: 409,
    body: { detail: expect.stringMatching(/Wait/) },
  })
  await office.engine.work()
  await office.ended(id)
  const whole = await text()
  expect(whole.headers.get('content-type')).toBe('text/plain; charset=utf-8')
  expect(whole.body).toBe(`${invoice().join('\n')}\n\fCARTA\nNombre: José Peña\n`)
  expect((await text('?section=2')).body).toBe('CARTA\nNombre: José Peña\n')
  expect((await text('?section=3')).status).toBe(404)
  expect((await text('?version=2')).status).toBe(404)
})

it("draws a page so that a field's box is on its ink, and lets only the browser keep it", async () => {
  const office = await backOffice()
  const { id, sections } = await office.read(mixed)
  const path = `/documents/${id}/pages/2/image`
  const reply = await download(office.api, path)
  expect(Object.fromEntries(reply.headers)).toMatchObject({
    'content-type': 'image/jpeg',
    'cache-control': 'private, no-cache',
    'x-content-type-options': 'nosniff',
  })
  const image = await bytesOf(reply)
  const size = await sharp(image).metadata()
  const [left, top, width, height] = sections[1].fields.name.box.map((share, at) =>
    Math.round(share * (at % 2 ? size.height : size.width)),
  )
  const darkest = async (top) =>
    Math.min(...(await sharp(image).extract({ left, top, width, height }).raw().toBuffer()))
  expect(await darkest(top)).toBeLessThan(80)
  expect(await darkest(top + 2 * height)).toBeGreaterThan(200)

  const seen = { 'if-none-match': reply.headers.get('etag') }
  expect((await download(office.api, path, seen)).status).toBe(304)
  const small = await bytesOf(await download(office.api, `${path}?size=small`, seen))
  expect((await sharp(small).metadata()).height).toBe(320)
  for (const absent of ['pages/3/image', 'pages/0/image', 'pages/x/image', 'files/2', 'files/0']) {
    expect((await download(office.api, `/documents/${id}/${absent}`)).status, absent).toBe(404)
  }
})

it("answers 404 for another tenant's document, and shares no file with it", async () => {
  const office = await backOffice()
  const { id } = await office.read(pdf)
  const rival = await office.withRole('admin', 'rival')
  const path = `/documents/${id}`
  const replies = await Promise.all([
    ...['', '/text', '/versions', '/files/1', '/pages/1/image'].map((more) =>
      rival.send('GET', path + more),
    ),
    ...['accept', 'withdraw', 'reprocess', 'sections/1/reprocess'].map((act) =>
      rival.send('POST', `${path}/${act}`),
    ),
    rival.send('POST', `${path}/sections/1/corrections`, { type: 'letter' }),
    officeOf(rival).post(`${path}/replace`, formOf(pdf)),
    rival.send('DELETE', path),
  ])
  expect(replies.map(({ status }) => status)).toEqual(replies.map(() => 404))
  expect((await rival.ok('GET', '/documents')).items).toEqual([])
  await officeOf(rival).upload(pdf)
  const { items } = await office.engine.tenant('rival').blobs.list({ prefix: 'documents/uploads/' })
  expect(items).toHaveLength(1)
  expect(await office.get(id)).toMatchObject({ status: 'completed', version: 1 })
})
