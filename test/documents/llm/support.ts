import { workflow } from 'certeza'
import { documents } from 'certeza/documents'
import { createTestEngine } from 'certeza/testing'
import { onTestFinished } from 'vitest'
import { postgresUrl } from '../../support/engine.ts'
import { modelStandIn } from '../../support/model.ts'
import { serve } from '../../support/server.ts'
import { textPdf } from '../files.ts'
import { invoice, officeOf } from '../support.ts'

export const SELLER = 'Papelera del Norte'
export const NUMBER = { id: 'number', labels: ['Folio'], required: true }
export const SOLD_BY = { id: 'seller', description: 'Who issued it' }

/** `extract` finds the number, and only a model finds the seller. `step` adds to the model's step. */
export const asking = (step = {}, fields = [NUMBER, SOLD_BY]) => ({
  locale: 'es-MX',
  types: [{ id: 'invoice', keywords: ['factura'], fields }],
  steps: [{ use: 'read-text' }, { use: 'extract' }, { use: 'llm-extract', ...step }],
})

export const bill = (number?) => textPdf([invoice(number, `Gracias, ${SELLER}`)])

export const sellerModel = () => modelStandIn({ says: { seller: SELLER } })

export const sellerOf = (document) => document.sections[0].fields.seller?.value

/** A back office with a stand-in for its model, on a clock that jumps. */
export async function modelOffice({ pipeline = asking(), model: given = {}, entries = [] } = {}) {
  const model = await sellerModel()
  // Its worker starts before the server has added the module's workflows.
  const workflows = [workflow({ name: 'idle' }, () => {})]
  const engine = await createTestEngine({ workflows, database: postgresUrl })
  onTestFinished(() => engine.close())
  const modules = [documents({ model: { ...model.options, ...given }, entries, processes: 1 })]
  const served = await serve(engine, { modules })
  const { api } = served
  const office = officeOf(api)
  await api.ok('PUT', '/pipelines/invoices', pipeline)

  /** The document, once all that an hour brings has happened. */
  async function later(id) {
    await engine.skip('1h')
    return office.get(id)
  }
  const add = async (file = bill()) => (await office.upload(file, { pipeline: 'invoices' })).id
  return {
    ...{ ...served, ...office, engine, model, later, add },
    read: async (file?) => later(await add(file)),
    async reprocess(id) {
      await api.ok('POST', `/documents/${id}/reprocess`, {})
      return later(id)
    },
    effects: async () => (await api.ok('GET', '/effects')).items,
    doubts: async () => (await api.ok('GET', '/effects?unresolved=true')).items,
  }
}
