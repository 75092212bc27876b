import { buffer } from 'node:stream/consumers'
import { capacity, NoCapacity, Rejected } from 'certeza'
import { catalogueEntry } from 'certeza/documents'
import { describe, expect, it } from 'vitest'
import { listen } from '../../support/listen.ts'
import { scannedPdf } from '../files.ts'
import { asking, modelOffice, NUMBER } from './support.ts'

const scan = () => scannedPdf([['Uno'], ['Dos'], ['Tres']], { small: true, dpi: 72 })

/** A cloud OCR that charges by the page. `faults` has what befalls the next call for a page. */
async function cloudOffice(paid, faults = {}) {
  const charged = []
  const keys = new Set()
  const url = await listen(async (request, response) => {
    const page = Number(request.url.slice(1))
    const isJpeg = (await buffer(request)).readUInt16BE() === 0xffd8
    const fault = isJpeg ? faults[page] : 415
    delete faults[page]
    if (typeof fault === 'number') return response.writeHead(fault).end()
    const key = request.headers['idempotency-key']
    if (!(paid.keyLifetime && keys.has(key))) charged.push(page)
    keys.add(key)
    if (fault === 'drop') return response.destroy()
    response.end(JSON.stringify(page === 1 ? ['Folio:', 'C-3'] : ['Hoja', String(page)]))
  })
  const entry = catalogueEntry({
    ...{ name: 'cloud-ocr', gives: 'text', paid },
    capacity: capacity({ name: 'cloud-ocr', slots: 2 }),
    async run({ page }, { image, fetch, key }) {
      const request = {
        method: 'POST',
        headers: { 'idempotency-key': key },
        body: await image(page),
      }
      const response = await fetch(`${url}/${page}`, request)
      if (response.status === 429) throw new NoCapacity()
      if (!response.ok) throw new Rejected(`The cloud answered ${response.status}`)
      const words = (await response.json()).map((text, at) => {
        return { text, box: [0.1 + at * 0.11, 0.1, 0.1, 0.04], confidence: 0.99 }
      })
      return { words }
    },
  })
  const steps = ['read-text', 'cloud-ocr', 'extract'].map((use) => ({ use }))
  const office = await modelOffice({
    pipeline: { ...asking({}, [NUMBER]), steps },
    entries: [entry],
  })
  return { ...office, charged: () => charged.toSorted() }
}

const READ = {
  status: 'completed',
  pagesDone: 3,
  sections: [{ fields: { number: { value: 'C-3' } } }],
}

describe("a user's paid entry that gives text", () => {
  it('buys each page once, for twins and for reprocessing, through a 429', async () => {
    const { add, later, reprocess, api, charged } = await cloudOffice(true, { 2: 429 })
    const ids = await Promise.all([add(scan()), add(scan())])
    for (const id of ids) expect(await later(id)).toMatchObject(READ)
    expect(await reprocess(ids[0])).toMatchObject(READ)
    expect(await api.ok('GET', `/documents/${ids[1]}/text`)).toMatch(/C-3.*Hoja 2.*Hoja 3/s)
    expect(charged()).toEqual([1, 2, 3])
  })

  it('buys only the page that was refused when the document is read again', async () => {
    const { read, reprocess, charged } = await cloudOffice(true, { 2: 403 })
    const { id, error } = await read(scan())
    expect(error).toMatchObject({ step: 'cloud-ocr', message: expect.stringContaining('403') })
    expect(charged()).toEqual([1, 3])
    expect(await reprocess(id)).toMatchObject(READ)
    expect(charged()).toEqual([1, 2, 3])
  })

  it('asks a person about the one page whose answer was lost', async () => {
    const { read, later, doubts, api, charged } = await cloudOffice(true, { 2: 'drop' })
    const waiting = await read(scan())
    expect(waiting).toMatchObject({ status: 'processing', pagesDone: 2 })
    const [doubt] = await doubts()
    expect([doubt.step, charged()]).toEqual(['cloud-ocr page 2', [1, 2, 3]])
    await api.ok('POST', `/effects/${doubt.id}/authorize-new`, { note: 'It is one page' })
    expect(await later(waiting.id)).toMatchObject(READ)
    expect(charged()).toEqual([1, 2, 2, 3])
  })

  it.each([
    [{ keyLifetime: '24h' }, [1, 2, 3]],
    [{ repeatInDoubt: 1 }, [1, 2, 2, 3]],
  ])('gets a lost answer without a person, given %o', async (paid, pages) => {
    const { read, charged } = await cloudOffice(paid, { 2: 'drop' })
    expect(await read(scan())).toMatchObject(READ)
    expect(charged()).toEqual(pages)
  })
})

describe("a user's paid entry that returns the wrong shape", () => {
  it('fails its document with what to mend, and is not bought again', async () => {
    let bought = 0
    const run = () => ({ number: `A-${++bought}` })
    const entries = [catalogueEntry({ name: 'bare', gives: 'fields', paid: true, run })]
    const { read, reprocess } = await modelOffice({
      pipeline: asking({ use: 'bare' }, [{ id: 'x' }]),
      entries,
    })
    const { id, error } = await read()
    expect(error.message).toMatch(/"bare" gave a result of the wrong shape.*raise its version/)
    expect((await reprocess(id)).error).toEqual(error)
    expect(bought).toBe(1)
  })
})
