import { expect, it } from 'vitest'
import { gate, onBothDatabases } from '../../support/engine.ts'
import { textPdf } from '../files.ts'
import { backOffice, INVOICES, invoice, officeOf } from '../support.ts'
import { asking, bill, NUMBER, SELLER, SOLD_BY, sellerModel, sellerOf } from './support.ts'

onBothDatabases("a model's answer", (stage) => {
  async function open(pipeline = asking()) {
    const model = await sellerModel()
    const office = await backOffice({
      stage: stage(),
      pipeline,
      model: model.options,
      processes: 1,
    })
    async function again(id, changed?, path = '') {
      if (changed) await office.api.ok('PUT', '/pipelines/invoices', changed)
      await office.api.ok('POST', `/documents/${id}${path}/reprocess`, {})
      return office.ended(id)
    }
    return { ...office, model, again }
  }

  it('is bought once for a file that comes twice at once and again later, and once more for another tenant', async () => {
    const { model, upload, ended, read, get, api, as } = await open()
    const held = gate()
    model.script.push(() => held.pass().then(() => model.reply))
    const twins = await Promise.all([1, 2].map(() => upload(bill(), { pipeline: 'invoices' })))
    await held.reached
    for (const { id } of twins) {
      const waitingFor = async () => {
        const runId = (await get(id)).sections[0]?.runId
        return runId && (await api.ok('GET', `/runs/${runId}`)).waitingFor
      }
      await expect.poll(waitingFor).toMatchObject([{ kind: 'effect', step: 'llm-extract' }])
    }
    held.open()
    for (const { id } of twins) expect(sellerOf(await ended(id))).toBe(SELLER)
    expect(sellerOf(await read(bill()))).toBe(SELLER)
    expect(model.calls).toHaveLength(1)

    const other = as(api.key, 'other')
    await other.ok('PUT', '/pipelines/invoices', asking())
    expect(sellerOf(await officeOf(other).read(bill()))).toBe(SELLER)
    expect(model.calls).toHaveLength(2)
  })

  it('is not lost when its document is reprocessed during the call', async () => {
    const { model, upload, ended, get, api } = await open()
    const held = gate()
    model.script.push(() => held.pass().then(() => model.reply))
    const { id } = await upload(bill(), { pipeline: 'invoices' })
    await held.reached
    const { runId } = (await get(id)).sections[0]
    await api.ok('POST', `/documents/${id}/reprocess`, {})
    await expect.poll(async () => (await api.ok('GET', `/runs/${runId}`)).status).toBe('cancelled')
    held.open()
    expect(sellerOf(await ended(id))).toBe(SELLER)
    expect(model.calls).toHaveLength(1)
  })

  it('is bought again only when the question changes', async () => {
    const { model, read, again } = await open()
    const { id } = await read(bill())
    expect(await again(id)).toMatchObject({ status: 'completed', version: 2 })
    expect(await again(id, undefined, '/sections/1')).toMatchObject({ version: 3 })

    const unrelated = asking({ timeout: '1m', optional: true, with: { model: 'small-1' } }, [
      { ...NUMBER, labels: ['Folio', 'Número'] },
      { ...SOLD_BY, name: 'Vendedor', required: true },
    ])
    unrelated.steps.unshift({ use: 'split' })
    const reread = await again(id, { ...unrelated, languages: ['spa'] })
    expect([reread.pipelineVersion, sellerOf(reread)]).toEqual([2, SELLER])
    expect(model.calls).toHaveLength(1)

    await again(id, asking({}, [NUMBER, SOLD_BY, { id: 'buyer' }]))
    await again(id, asking({ with: { model: 'large-2' } }))
    await again(id, asking({ with: { instructions: 'It is at the foot.' } }))
    expect(sellerOf(await again(id, asking()))).toBe(SELLER)
    expect(model.calls.slice(1)).toMatchObject([
      { model: 'small-1', asked: ['seller', 'buyer'] },
      { model: 'large-2', asked: ['seller'] },
      { model: 'small-1', task: expect.stringContaining('It is at the foot.') },
    ])
  })

  it('is asked only for what the offline entries left, and not at all if that is nothing', async () => {
    const uses = ['read-text', 'classify', 'llm-classify', 'extract', 'llm-extract']
    const { model, read } = await open({ ...INVOICES, steps: uses.map((use) => ({ use })) })
    expect((await read(textPdf([invoice()]))).status).toBe('completed')
    expect(model.calls).toEqual([])

    model.script.push(
      { says: { type: 'invoice', quote: 'Nota de cobro' } },
      { says: { date: '1 de marzo de 2027', total: '$99.00', number: 'Z-9' } },
    )
    const note = ['Nota de cobro', 'Folio: B-7', 'Vendido en Puebla el 1 de marzo de 2027']
    const { status, sections } = await read(textPdf([note]))
    expect(model.calls.map(({ asked }) => asked)).toEqual([
      ['invoice', 'letter'],
      ['date', 'total'],
    ])
    expect([status, sections[0].type]).toEqual(['completed', 'invoice'])
    expect(sections[0].fields).toMatchObject({
      number: { value: 'B-7' },
      date: { value: '2027-03-01', page: 1, box: expect.any(Array) },
      total: { value: '99.00', confidence: 0.3, doubt: 'not_on_page' },
    })
  })

  it('is kept although it is of no use', async () => {
    const { model, read, again } = await open(asking({}, [{ ...SOLD_BY, required: true }]))
    model.script.push({ says: '{"seller": "Papel', finish: 'length' })
    const { id, status, sections } = await read(bill())
    expect(status).toBe('in_review')
    expect(sections[0].questions).toEqual([{ cause: 'missing', field: 'seller' }])
    expect((await again(id)).status).toBe('in_review')
    expect(model.calls).toHaveLength(1)
  })
})
