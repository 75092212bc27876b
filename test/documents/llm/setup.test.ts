import { documents } from 'certeza/documents'
import { describe, expect, it } from 'vitest'
import { modules } from '../../../src/cli/modules.ts'
import { serve } from '../../support/server.ts'
import { backOffice, officeOf } from '../support.ts'
import { asking, bill, SELLER, sellerModel, sellerOf } from './support.ts'

const url = 'https://models.example/v1'

describe("the installation's model", () => {
  it('is listed though there is none, and a pipeline that uses it is told what to set', async () => {
    const { api } = await backOffice({ work: false })
    const { items } = await api.ok('GET', '/pipelines/catalogue')
    const settings = { properties: { model: {}, instructions: {}, maxCharacters: {} } }
    expect(items.filter(({ paid }) => paid)).toMatchObject([
      { name: 'llm-classify', gives: 'type', settings },
      { name: 'llm-extract', gives: 'fields', settings },
    ])
    for (const step of [{}, { with: { model: 'large-2' } }]) {
      const { status, body } = await api.send('PUT', '/pipelines/invoices', asking(step))
      expect(status).toBe(422)
      expect(body.detail).toMatch(/steps\.2\.with: No model is set up\. Set CERTEZA_MODEL_URL/)
    }
  })

  it("has its name in a result's address, and neither its URL nor its key", async () => {
    const [model, moved] = [await sellerModel(), await sellerModel()]
    const first = await backOffice({ pipeline: asking(), model: model.options, processes: 1 })
    await first.read(bill())
    await first.worker.stop()
    async function readWith(change) {
      const engine = await first.stage.open({ blobs: first.blobs })
      const module = documents({ model: { ...moved.options, ...change }, processes: 1 })
      const { api } = await serve(engine, { modules: [module] })
      const worker = await engine.work()
      return officeOf(api)
        .read(bill())
        .finally(() => worker.stop())
    }
    expect(sellerOf(await readWith({ apiKey: 'sk-that-would-be-refused' }))).toBe(SELLER)
    expect(sellerOf(await readWith({ name: 'large-2' }))).toBe(SELLER)
    expect([...model.calls, ...moved.calls].map(({ model }) => model)).toEqual([
      'small-1',
      'large-2',
    ])
  })

  it.each([
    [{ url: 'https://me:secret@models.example', name: 'm' }, /URL cannot be used/],
    [{ url, name: 'm', apiKey: 'Bearer secret' }, /key cannot be used/],
    [{ url }, /model's name is undefined/],
    [{ url, name: 'm', key: 'secret' }, /no option "key"/],
    [{ url, name: 'm', slots: 0 }, /slots/],
  ])('refuses bad options without quoting a secret (%#)', (model, message) => {
    expect(() => documents({ model })).toThrow(message)
    expect(() => documents({ model })).not.toThrow(/secret/)
  })

  it.each([
    [{ CERTEZA_MODEL_URL: url }, /Set CERTEZA_MODEL too/],
    [{ CERTEZA_MODEL: 'm' }, /Set CERTEZA_MODEL_URL too/],
    [{ CERTEZA_MODEL_KEY: 'secret' }, /Set CERTEZA_MODEL_URL and CERTEZA_MODEL too/],
    [{ CERTEZA_MODEL_URL: 'models.example', CERTEZA_MODEL: 'm' }, /CERTEZA_MODEL_URL cannot/],
    [{ CERTEZA_MODEL_URL: url, CERTEZA_MODEL: 'm', CERTEZA_MODEL_SLOTS: 'x' }, /MODEL_SLOTS is/],
  ])('names the variable that is missing or wrong (%#)', (env, message) => {
    expect(() => modules(env)).toThrow(message)
  })
})
