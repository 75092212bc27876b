import { beforeEach, describe, expect, it, vi } from 'vitest'
import { gate, onPostgres, times } from '../../support/engine.ts'
import { spawnWorker } from '../../support/processes.ts'
import { pageImage, scannedPdf, textPdf } from '../files.ts'
import { backOffice, invoice, letter } from '../support.ts'

// The reader is the real one. This only notes each page that reaches it, and can hold it there.
const ocr = vi.hoisted(() => ({ pages: [], before: undefined }))
vi.mock('../../../src/documents/reading/reader.ts', async (original) => {
  const { createReader } = await original()
  return {
    createReader(options) {
      const reader = createReader(options)
      const read = reader.ocr.bind(reader)
      return Object.assign(reader, {
        async ocr(file, page, ...rest) {
          ocr.pages.push(page)
          await ocr.before?.(page)
          return read(file, page, ...rest)
        },
      })
    },
  }
})
beforeEach(() => void Object.assign(ocr, { pages: [], before: undefined }))

const small = { small: true }

describe('a scan', () => {
  it('is split, classified and read, and a blank sheet is in no section', async () => {
    const { read, api } = await backOffice()
    const document = await read(scannedPdf([invoice('A-77'), [], [], letter('Ana Ruiz')], small))
    expect(document).toMatchObject({ status: 'completed', pages: 4, pagesDone: 4, version: 1 })
    expect(document.sections).toMatchObject([
      {
        ...{ pages: [1], type: 'invoice' },
        fields: {
          number: { value: 'A-77', page: 1 },
          date: { value: '2027-03-01' },
          total: { value: '1234.50', currency: 'MXN' },
        },
      },
      { pages: [4], type: 'letter', fields: { name: { value: 'Ana Ruiz', page: 4 } } },
    ])
    for (const { runId } of document.sections) {
      expect(await api.ok('GET', `/runs/${runId}`)).toMatchObject({
        parent: { id: document.runId },
      })
    }
  })

  it('is OCRed only where it has no text, and its files are one run of pages', async () => {
    const { read } = await backOffice()
    const files = [await textPdf([invoice()]), await pageImage(letter('Luis Paz'), small)]
    const { sections } = await read(files)
    expect(sections.map(({ pages, type }) => [pages, type])).toEqual([
      [[1], 'invoice'],
      [[2], 'letter'],
    ])
    expect(sections[1].fields.name).toMatchObject({ value: 'Luis Paz', page: 2 })
    expect(ocr.pages).toHaveLength(1)
  })

  it('is OCRed once when it arrives again during its own OCR, and not for a reprocess', async () => {
    const { upload, ended, api } = await backOffice()
    const held = gate()
    ocr.before = () => held.pass()
    const file = await scannedPdf([invoice(), letter()], small)
    const first = await upload(file, { pipeline: 'invoices' })
    await held.reached
    const second = await upload(file, { pipeline: 'invoices' })
    const waits = async () => (await api.ok('GET', `/runs/${second.runId}`)).waitingFor
    await expect.poll(waits).toMatchObject([{ kind: 'signal' }])
    held.open()

    const [one, two] = [await ended(first.id), await ended(second.id)]
    expect(two.status).toBe('completed')
    expect(two.sections.map(({ fields }) => fields)).toEqual(
      one.sections.map(({ fields }) => fields),
    )
    await api.ok('POST', `/documents/${first.id}/reprocess`)
    expect(await ended(first.id)).toMatchObject({ status: 'completed', version: 2 })
    expect(ocr.pages.sort()).toEqual([1, 2])
  })

  it('is read to its end by a worker that outlasts its server, as in a drain', async () => {
    const steps = [{ use: 'ocr', retry: { attempts: 1 } }]
    const { upload, get, server, engine } = await backOffice({ pipeline: { steps } })
    const held = gate()
    ocr.before = () => held.pass()
    const { id, runId } = await upload(pageImage(letter(), small), { pipeline: 'invoices' })
    await held.reached
    await server.close()
    held.open()
    await engine.result(runId)
    expect(await get(id)).toMatchObject({ status: 'completed' })
  })

  it('waits in line with its position, while a text PDF goes past', async () => {
    const { upload, get, ended, read } = await backOffice({ slots: 1 })
    const held = gate()
    ocr.before = (page) => page === 2 && held.pass()
    const first = await upload(scannedPdf([letter('Uno'), letter('Dos')], small))
    await expect
      .poll(() => get(first.id))
      .toMatchObject({ status: 'processing', pages: 2, pagesDone: 1 })
    const second = await upload(pageImage(letter('Tres'), small))
    const third = await upload(pageImage(letter('Cuatro'), small))
    expect(await read(textPdf([invoice()]))).toMatchObject({ status: 'completed' })
    expect([await get(second.id), await get(third.id)]).toMatchObject([
      { status: 'queued', position: 1 },
      { status: 'queued', position: 2 },
    ])
    held.open()
    expect(await ended(third.id)).toMatchObject({ status: 'completed', position: null })
  })
})

onPostgres('a worker that is killed in the middle of a 50-page scan', (stage) => {
  it('repeats no finished page', { timeout: 400_000 }, async () => {
    const office = await backOffice({ stage: stage(), work: false, processes: 2 })
    const { upload, get, ended, api, engine, blobs } = office
    const { id } = await upload(
      scannedPdf(
        times(50, (at) => [`Hoja de prueba ${at + 101}`]),
        small,
      ),
    )
    const fixture = new URL('fixtures/worker.js', import.meta.url)
    const worker = spawnWorker(fixture, { schema: office.stage.schema, blobs, lease: '5s' })
    const done = async () => (await get(id)).pagesDone
    await expect.poll(done, { timeout: 200_000, interval: 50 }).toBeGreaterThanOrEqual(20)
    await worker.kill()
    const { items } = await engine.tenant('acme').blobs.list({ prefix: 'documents/', limit: 1000 })
    // Each page has a result for its text layer too.
    const finished = items.filter(({ key }) => key.includes('/results/')).length - 50
    expect(finished).toBeGreaterThanOrEqual(20)
    expect(finished).toBeLessThan(50)

    await engine.work()
    expect(await ended(id)).toMatchObject({ status: 'completed', pagesDone: 50 })
    expect(ocr.pages).toHaveLength(50 - finished)
    const text = await api.ok('GET', `/documents/${id}/text`)
    expect(text.match(/\d{3}/g)).toEqual(times(50, (at) => String(at + 101)))
  })
})
