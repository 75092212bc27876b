import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { rmSync } from 'node:fs'
import http from 'node:http'
import { documents } from 'certeza/documents'
import sharp from 'sharp'
import { expect, it } from 'vitest'
import { onBothDatabases, onPostgres } from '../../support/engine.ts'
import { serve } from '../../support/server.ts'
import { lockedPdf, textPdf, truncated } from '../files.ts'
import { backOffice, formOf, invoice, officeOf } from '../support.ts'
import { bytesOf, countRows, download, filesIn, SOON } from './support.ts'

const pdf = await textPdf([invoice()])
const other = await textPdf([invoice('B-2')])
const FORM = { 'content-type': 'multipart/form-data; boundary=cut' }
const opening = (name = 'filename="a.pdf"') =>
  Buffer.from(`--cut\r\nContent-Disposition: form-data; name="file"; ${name}\r\n\r\n`)
const CLOSING = Buffer.from('\r\n--cut--\r\n')

async function expectNothingKept(office) {
  await expect.poll(() => countRows(office, 'document_uploads'), SOON).toBe(0)
  expect(filesIn(office.blobs)).toEqual([])
  expect(await countRows(office, 'documents')).toBe(0)
  expect(await countRows(office, 'document_contents')).toBe(0)
}

/** A request whose body is still to be written. */
function begin({ api }, path, headers = {}) {
  const request = http.request(api.base + path, {
    method: 'POST',
    headers: { authorization: `Bearer ${api.key}`, ...FORM, ...headers },
  })
  request.on('error', () => {}).flushHeaders()
  return request
}

async function replyTo(request) {
  const [response] = await once(request, 'response')
  const body = JSON.parse(Buffer.concat(await response.toArray()).toString())
  request.destroy()
  return [response.statusCode, body.errors[0].code]
}

onBothDatabases('uploads', (stage) => {
  it('reads an upload, and gives its original back byte for byte', async () => {
    const office = await backOffice({ stage: stage() })
    const name = 'Factura «año» "1"; 100% 📄.pdf'
    const queued = await office.upload({ bytes: pdf, name }, { pipeline: 'invoices' })
    expect(queued).toMatchObject({ status: 'queued', position: 1, version: 1, pipelineVersion: 1 })

    const document = await office.ended(queued.id)
    expect(document).toMatchObject({ status: 'completed', position: null, pages: 1, name })
    expect(document.files).toEqual([{ name, type: 'application/pdf', size: pdf.length }])
    expect(document.sections[0].fields.total).toMatchObject({ value: '1234.50', currency: 'MXN' })
    const original = await download(office.api, `/documents/${queued.id}/files/1`)
    expect(await bytesOf(original)).toEqual(pdf)
    const [, encoded] = /^attachment; filename="[^"]+"; filename\*=UTF-8''([\w%.-]+)$/.exec(
      original.headers.get('content-disposition'),
    )
    expect(decodeURIComponent(encoded)).toBe(name)
  })

  it('keeps one copy of equal uploads that arrive at once, each under its own name', async () => {
    const office = await backOffice({ stage: stage(), work: false })
    const names = ['a.pdf', 'b.pdf', 'c.pdf', 'd.pdf']
    const twins = await Promise.all(names.map((name) => office.upload({ bytes: pdf, name })))
    expect(filesIn(office.blobs)).toHaveLength(1)
    expect(await countRows(office, 'document_uploads')).toBe(0)
    for (const [at, { id }] of twins.entries()) {
      expect((await office.get(id)).name).toBe(names[at])
      expect(await bytesOf(await download(office.api, `/documents/${id}/files/1`))).toEqual(pdf)
    }
    await office.upload([pdf, other])
    await office.upload([other, pdf])
    expect(await countRows(office, 'document_contents')).toBe(3)
  })
})

it('refuses a bad form with its cause, keeps nothing of it, and goes on', async () => {
  const office = await backOffice({ work: false })
  const gif = Buffer.from('GIF89a, whatever its name says')
  const misnamed = new FormData()
  misnamed.append('upload', new Blob([pdf]), 'a.pdf')
  const forms = [
    [formOf(Buffer.alloc(0)), 422, 'empty', /"sample.pdf" is empty/],
    [formOf(gif), 415, 'wrong_type', /of type GIF\. Send a PDF/],
    [formOf(Buffer.from('Plain text')), 415, 'wrong_type', /no type that can be read/],
    [formOf(Buffer.alloc(20_000_000, 'a')), 415, 'wrong_type', /no type that can be read/],
    [formOf([pdf, { bytes: gif, name: 'back.png' }, pdf]), 415, 'wrong_type', /"back.png"/],
    [formOf(Array(21).fill(pdf)), 413, 'too_large', /at most 20 files/],
    [formOf([], { file: 'a.pdf' }), 422, 'missing_file', /holds text/],
    [formOf(pdf, { pipeline: 'invoices' }), 422, 'missing_file', /field "pipeline"/],
    [misnamed, 422, 'missing_file', /field "upload"/],
  ]
  for (const [form, status, code, cause] of forms) {
    expect(await office.post('/documents', form)).toMatchObject({
      status,
      body: { detail: expect.stringMatching(cause), errors: [{ code }] },
    })
  }
  const bodies = [
    [Buffer.from('--cut--\r\n'), FORM, 422, 'missing_file'],
    [Buffer.alloc(0), FORM, 400, 'damaged'],
    [pdf, FORM, 400, 'damaged'],
    [Buffer.concat([opening(), pdf]), FORM, 400, 'damaged'],
    [Buffer.concat([opening(), pdf, Buffer.from('\r\n--cut\r\n\0\r\n\r\n')]), FORM, 400, 'damaged'],
    [
      Buffer.concat([opening(), pdf, CLOSING]),
      { 'content-type': 'multipart/form-data' },
      400,
      'damaged',
    ],
  ]
  for (const [body, headers, status, code] of bodies) {
    const reply = await office.api.send('POST', '/documents', body, headers)
    expect(reply).toMatchObject({ status, body: { errors: [{ code }] } })
  }
  const bare = await office.api.send('POST', '/documents', pdf, {
    'content-type': 'application/pdf',
  })
  expect(bare).toMatchObject({ status: 415, body: { detail: expect.stringMatching(/multipart/) } })
  await expectNothingKept(office)
  expect((await office.upload(Array(20).fill(pdf))).status).toBe('queued')
})

it('refuses a wrong pipeline, dossier, size or type without waiting for the body', async () => {
  const office = await backOffice({ work: false })
  const refusalOf = (path, headers?) => replyTo(begin(office, path, headers))
  expect(await refusalOf('/documents?pipeline=none')).toEqual([422, 'unknown_pipeline'])
  expect(await refusalOf('/documents?pipeline=~trial')).toEqual([422, 'unknown_pipeline'])
  expect(await refusalOf('/documents?dossier=none')).toEqual([422, 'unknown_dossier'])
  expect(await refusalOf('/documents?request=none')).toEqual([422, 'unknown_request'])
  expect(await refusalOf('/documents', { 'content-length': 2 ** 28 })).toEqual([413, 'too_large'])
  const endless = begin(office, '/documents')
  endless.write(Buffer.concat([opening(), Buffer.alloc(10_000, 'a')]))
  expect(await replyTo(endless)).toEqual([415, 'wrong_type'])
  await expectNothingKept(office)
})

it('stops a body of no declared length at the limit', async () => {
  const office = await backOffice({ work: false })
  const request = begin(office, '/documents')
  const mebibyte = Buffer.alloc(2 ** 20)
  for (const chunk of [opening(), pdf, ...Array(200).fill(mebibyte)]) request.write(chunk)
  expect(await replyTo(request)).toEqual([413, 'too_large'])
  await expectNothingKept(office)
})

it('streams a file to the store as it arrives, and deletes it if its sender goes away', async () => {
  const office = await backOffice({ work: false })
  const request = begin(office, '/documents')
  request.write(
    Buffer.concat([opening(), pdf, Buffer.from('\r\n'), opening(), pdf, Buffer.alloc(99_999)]),
  )
  await expect.poll(() => filesIn(office.blobs), SOON).toHaveLength(2)
  request.destroy()
  await expectNothingKept(office)
})

it('fails a truncated or locked file with its cause, and reads the next', async () => {
  const office = await backOffice()
  const [cut, locked, good] = await Promise.all(
    [truncated(pdf, 0.3), lockedPdf(), pdf].map((file) => office.read(file)),
  )
  expect(cut).toMatchObject({ status: 'failed', error: { code: 'damaged' } })
  expect(locked).toMatchObject({ status: 'failed', error: { code: 'locked' } })
  expect(good.status).toBe('completed')
  const image = await office.api.send('GET', `/documents/${locked.id}/pages/1/image`)
  expect(image).toMatchObject({ status: 409, body: { errors: [{ code: 'locked' }] } })
})

it('knows each type by its content, wherever in the file the proof is', async () => {
  const office = await backOffice({ work: false })
  const noise = () => sharp(randomBytes(30_000), { raw: { width: 100, height: 100, channels: 3 } })
  const files = [
    ['image/tiff', await noise().tiff({ compression: 'none' }).toBuffer()],
    ['image/png', await noise().withIccProfile('cmyk').png().toBuffer()],
    [
      'image/png',
      await noise()
        .withExif({ IFD0: { Copyright: 'a'.repeat(9000) } })
        .png()
        .toBuffer(),
    ],
    ['image/jpeg', await noise().jpeg().toBuffer()],
    ['image/webp', await noise().webp().toBuffer()],
    ['application/pdf', Buffer.concat([Buffer.from('\r\n '), pdf])],
  ]
  const { id } = await office.upload(files.map(([, bytes]) => ({ bytes, name: 'notes.txt' })))
  expect((await office.get(id)).files.map(({ type }) => type)).toEqual(files.map(([type]) => type))
})

it('keeps of a name neither its folders nor its control characters', async () => {
  const office = await backOffice({ work: false })
  const names = [
    ['filename="../../scans/a.pdf"', 'a.pdf'],
    ['filename="C:\\scans\\b.pdf"', 'b.pdf'],
    ["filename*=UTF-8''c%00%0D%0A%1B%E2%80%AE.pdf", 'c.pdf'],
    ['filename="n\u0303.pdf"', 'ñ.pdf'],
    ['filename=".."', 'document'],
    [`filename="${'📄'.repeat(300)}"`, '📄'.repeat(255)],
  ]
  for (const [given, kept] of names) {
    const body = Buffer.concat([opening(given), pdf, CLOSING])
    const { id } = await office.api.ok('POST', '/documents', body, FORM)
    expect((await office.get(id)).name).toBe(kept)
  }
})

it('answers a repeated Idempotency-Key once, though its form has another boundary', async () => {
  const office = await backOffice({ work: false })
  const send = (file) => office.post('/documents', formOf(file), { 'idempotency-key': 'one' })
  const [first, again] = [await send(pdf), await send(pdf)]
  expect(again).toMatchObject({ status: 202, body: first.body })
  expect(again.headers.get('idempotent-replayed')).toBe('true')
  expect((await send(other)).body.code).toBe('key_reused')
  expect(await countRows(office, 'documents')).toBe(1)
  expect(filesIn(office.blobs)).toHaveLength(1)
})

it('mends a document whose file has gone missing when the same files come again', async () => {
  const office = await backOffice({ work: false })
  const { id } = await office.upload([pdf, other])
  rmSync(filesIn(office.blobs).sort()[1])
  expect((await download(office.api, `/documents/${id}/files/2`)).status).toBe(404)
  await office.upload([pdf, other])
  expect(await bytesOf(await download(office.api, `/documents/${id}/files/2`))).toEqual(other)
  expect(filesIn(office.blobs)).toHaveLength(2)
})

it("deletes a dead server's upload after a day, and no younger one", async () => {
  const office = await backOffice({ work: false })
  const { blobs } = office.engine.tenant('acme')
  const [old, young] = [crypto.randomUUID(), crypto.randomUUID()]
  for (const [id, age] of [
    [old, '25 hours'],
    [young, '23 hours'],
  ]) {
    await blobs.put(pdf, { key: `documents/uploads/${id}/1` })
    await office.database.rows(
      `INSERT INTO certeza.document_uploads VALUES ('acme', $1, certeza.now() - $2::interval)`,
      [id, age],
    )
  }
  await serve(await office.stage.open({ blobs: office.blobs }), { modules: [documents()] })
  await expect.poll(() => countRows(office, 'document_uploads'), SOON).toBe(1)
  expect((await blobs.list()).items.map(({ key }) => key)).toEqual([`documents/uploads/${young}/1`])
})

onPostgres('with no blob store', (stage) => {
  it('says what to set', async () => {
    const served = await serve(await stage().open(), { modules: [documents()] })
    expect((await officeOf(served.api).post('/documents', formOf(pdf))).body).toMatchObject({
      detail: expect.stringMatching(/--blobs or CERTEZA_BLOBS.*createEngine/),
      errors: [{ code: 'bad_configuration' }],
    })
    expect(await countRows(served, 'document_uploads')).toBe(0)
  })
})

it('describes its forms in OpenAPI', async () => {
  const { url } = await backOffice({ work: false })
  const { paths } = await (await fetch(`${url}/openapi.json`)).json()
  const { content } = paths['/v1/tenants/{tenant}/documents'].post.requestBody
  expect(content['multipart/form-data'].schema).toMatchObject({
    required: ['file'],
    properties: { file: { type: 'array', items: { type: 'string', format: 'binary' } } },
  })
})
