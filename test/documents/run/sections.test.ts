import { PermanentError } from 'certeza'
import { catalogueEntry } from 'certeza/documents'
import { describe, expect, it } from 'vitest'
import { gate, onBothDatabases } from '../../support/engine.ts'
import { textPdf } from '../files.ts'
import { backOffice, INVOICES, invoice, letter } from '../support.ts'

const STANDARD = ['split', 'read-text', 'classify', 'extract'].map((use) => ({ use }))
const three = () => textPdf([invoice('A-1'), letter('Ana Ruiz'), invoice('A-3')])
const statuses = ({ sections }) => sections.map(({ status }) => status)

/** An office whose pipeline ends in a user's entry, which does what `hook.run` says. */
async function withHook(step = {}, options = {}) {
  const hook = { calls: [], run: (_input, _context) => 'seen' }
  const entry = catalogueEntry({
    name: 'hook',
    gives: 'data',
    run(input, context) {
      hook.calls.push(input.pages[0].number)
      return hook.run(input, context)
    },
  })
  const pipeline = { ...INVOICES, steps: [...STANDARD, { use: 'hook', ...step }] }
  return { hook, pipeline, ...(await backOffice({ entries: [entry], pipeline, ...options })) }
}

const jamOnLetters = ({ type }) => {
  if (type === 'letter') throw new PermanentError('The stamp reader is jammed')
}

onBothDatabases('a section that fails', (stage) => {
  it('stops no sibling, is named by its document, and is filed once a rerun succeeds', async () => {
    const { hook, read, ended, api } = await withHook({}, { stage: stage() })
    await api.ok('PUT', '/dossier-types/loan', { requires: [{ type: 'letter' }] })
    await api.ok('PUT', '/dossiers/loan-17', { type: 'loan' })
    hook.run = jamOnLetters
    const failed = await read(three(), { pipeline: 'invoices', dossier: 'loan-17' })
    expect(statuses(failed)).toEqual(['completed', 'failed', 'completed'])
    expect(failed.sections[2].fields.number.value).toBe('A-3')
    expect(failed).toMatchObject({ status: 'failed', error: { section: '2', step: 'hook' } })
    expect(failed.error.message).toBe('Section 2 (page 2) failed: The stamp reader is jammed')
    expect(await api.ok('GET', '/dossiers/loan-17')).toMatchObject({ version: 0, complete: false })

    hook.run = () => 'mended'
    await api.ok('POST', `/documents/${failed.id}/sections/2/reprocess`)
    const mended = await ended(failed.id)
    expect(mended).toMatchObject({ status: 'completed', version: 2, error: null })
    expect(mended.sections[1].data).toEqual({ hook: 'mended' })
    expect(hook.calls.sort()).toEqual([1, 2, 2, 3])
    expect(await api.ok('GET', '/dossiers/loan-17')).toMatchObject({ version: 1, complete: true })
    expect(await api.ok('GET', `/documents/${failed.id}?version=1`)).toMatchObject({
      status: 'failed',
    })
  })
})

describe("an operator's rerun", () => {
  it.each([
    ['section', (document) => document.sections[1].runId],
    ['document', (document) => document.runId],
  ])("of the %s's failed run adds a version that is completed", async (_, runOf) => {
    const { hook, read, get, api, engine } = await withHook()
    hook.run = jamOnLetters
    const failed = await read(three())
    await expect(engine.result(failed.runId)).rejects.toThrow('jammed')
    hook.run = () => 'mended'
    await engine.result((await api.ok('POST', `/runs/${runOf(failed)}/rerun`)).id)
    expect(await get(failed.id)).toMatchObject({ status: 'completed', version: 2 })
    const { items } = await api.ok('GET', `/documents/${failed.id}/versions`)
    expect(items[0]).toMatchObject({ cause: 'section_reprocessed', by: 'admin' })
  })

  it('of a completed run overwrites nothing, and does not bring a withdrawn document back', async () => {
    const { read, get, api, engine } = await withHook()
    const { id, runId } = await read(three())
    await engine.result(runId)
    const again = await api.ok('POST', `/runs/${runId}/rerun`)
    await engine.result(again.id)
    expect(await get(id)).toMatchObject({ status: 'completed', version: 2, runId: again.id })

    await api.ok('POST', `/documents/${id}/withdraw`)
    const late = await api.ok('POST', `/runs/${again.id}/rerun`)
    await expect(engine.result(late.id)).rejects.toThrow('has changed since')
    expect(await get(id)).toMatchObject({ status: 'withdrawn', version: 3 })
  })
})

describe('a step', () => {
  it('that is optional has its failure only recorded', async () => {
    const { hook, read } = await withHook({ optional: true })
    hook.run = jamOnLetters
    const { status, sections } = await read(three())
    expect(status).toBe('completed')
    expect(sections.map(({ warnings }) => warnings)).toEqual([
      [],
      [{ code: 'optional_step_failed', step: 'hook', message: 'The stamp reader is jammed' }],
      [],
    ])
  })

  it('is retried as its pipeline says', async () => {
    const { hook, read } = await withHook({ retry: { attempts: 4, delay: '10ms' } })
    hook.run = () => Promise.reject(new Error('connect ECONNREFUSED'))
    const { error } = await read(textPdf([invoice()]))
    expect(error).toMatchObject({ code: 'step_failed', step: 'hook' })
    expect(hook.calls).toHaveLength(4)
  })

  it('is cut off at its timeout', async () => {
    const { hook, read } = await withHook({ timeout: '200ms', retry: { attempts: 1 } })
    hook.run = () => new Promise(() => {})
    expect((await read(textPdf([invoice()]))).error.message).toMatch(/200ms/)
  })

  it('that gives a result of the wrong shape fails at once, and says so', async () => {
    const { hook, read } = await withHook()
    hook.run = () => () => {}
    expect((await read(textPdf([invoice()]))).error.code).toBe('bad_configuration')
    expect(hook.calls).toHaveLength(1)
  })
})

describe('a page that cannot be read', () => {
  async function withReader(broken) {
    const entry = catalogueEntry({
      name: 'own-ocr',
      gives: 'text',
      run({ page }) {
        if (broken.has(page)) throw new PermanentError(`No luck with page ${page}`)
        return { words: [{ text: `hoja${page}`, box: [0.1, 0.1, 0.2, 0.02], confidence: 1 }] }
      },
    })
    const steps = [{ use: 'split', with: { maxPages: 2 } }, { use: 'own-ocr' }]
    return backOffice({ entries: [entry], pipeline: { steps } })
  }
  const four = () => textPdf([['a'], ['b'], ['c'], ['d']])

  it('fails its own section alone, until that is read again', async () => {
    const broken = new Set([3])
    const { read, ended, api } = await withReader(broken)
    const document = await read(four())
    expect(statuses(document)).toEqual(['completed', 'failed'])
    expect(document.error.message).toBe('Section 2 (pages 3 to 4) failed: No luck with page 3')

    broken.clear()
    await api.ok('POST', `/documents/${document.id}/sections/2/reprocess`)
    expect(statuses(await ended(document.id))).toEqual(['completed', 'completed'])
    expect((await api.ok('GET', `/documents/${document.id}/text`)).match(/hoja\d/g)).toHaveLength(4)
  })

  it('makes no sections if no page could be', async () => {
    const { read } = await withReader(new Set([1, 2, 3, 4]))
    expect(await read(four())).toMatchObject({
      status: 'failed',
      sections: [],
      error: { step: 'own-ocr' },
    })
  })
})

describe('a pipeline that is published in the middle of a run', () => {
  it('changes nothing in that run or its sections', async () => {
    const held = gate()
    const hold = catalogueEntry({
      name: 'hold',
      gives: 'sections',
      run: async ({ pages }) => (await held.pass()) ?? pages.map(({ number }) => [number]),
    })
    const steps = [{ use: 'hold' }, ...STANDARD.slice(1)]
    const { upload, ended, read, api } = await backOffice({
      entries: [hold],
      pipeline: { ...INVOICES, steps },
    })
    const { id } = await upload(three(), { pipeline: 'invoices' })
    await held.reached
    const types = [{ id: 'bill', keywords: ['factura'] }]
    await api.ok('PUT', '/pipelines/invoices', { types, steps: STANDARD })
    held.open()

    const typesOf = ({ sections }) => sections.map(({ type }) => type)
    expect(typesOf(await ended(id))).toEqual(['invoice', 'letter', 'invoice'])
    await api.ok('POST', `/documents/${id}/sections/1/reprocess`)
    expect(await ended(id)).toMatchObject({
      pipelineVersion: 1,
      sections: [{ type: 'invoice' }, {}, {}],
    })
    expect(typesOf(await read(textPdf([invoice()])))).toEqual(['bill'])
  })
})

describe('a run that is cancelled', () => {
  it('fails its document, and keeps the sections that had ended', async () => {
    const { hook, upload, get, ended, api } = await withHook()
    const held = gate()
    hook.run = ({ type }) => (type === 'letter' ? held.pass() : null)
    const { id, runId } = await upload(three(), { pipeline: 'invoices' })
    await expect
      .poll(async () => statuses(await get(id)))
      .toEqual(['completed', 'processing', 'completed'])
    await api.ok('POST', `/runs/${runId}/cancel`)
    const document = await ended(id)
    expect(document.error).toMatchObject({ code: 'cancelled', section: '2' })
    expect(statuses(document)).toEqual(['completed', 'failed', 'completed'])
  })

  it('before any worker has had it gives up its place in line', async () => {
    const { upload, get, api } = await backOffice({ work: false })
    const first = await upload(textPdf([invoice('A-1')]))
    const second = await upload(textPdf([invoice('A-2')]))
    await api.ok('POST', `/runs/${first.runId}/cancel`)
    expect(await get(second.id)).toMatchObject({ status: 'queued', position: 1 })
    expect(await get(first.id)).toMatchObject({ status: 'failed', error: { code: 'cancelled' } })
  })
})

describe('two sections', () => {
  it('can be read again at the same time, and the last version has both', async () => {
    const { hook, read, ended, api } = await withHook()
    hook.run = () => Promise.reject(new PermanentError('Jammed'))
    const { id } = await read(three())
    const held = gate()
    hook.run = async ({ pages }) =>
      pages[0].number === 1 ? held.pass().then(() => 'late') : 'soon'
    for (const section of [1, 2, 3])
      await api.ok('POST', `/documents/${id}/sections/${section}/reprocess`)
    held.open()
    const { status, version, sections } = await ended(id)
    expect({ status, version }).toEqual({ status: 'completed', version: 4 })
    expect(sections.map(({ data }) => data.hook)).toEqual(['late', 'soon', 'soon'])
  })
})
