import { workflow } from 'certeza'
import { documents } from 'certeza/documents'
import { createTestEngine } from 'certeza/testing'
import { expect, onTestFinished } from 'vitest'
import { postgresUrl } from '../../support/engine.ts'
import { listen } from '../../support/listen.ts'
import { serve } from '../../support/server.ts'
import { textPdf } from '../files.ts'
import { backOffice, INVOICES, officeOf } from '../support.ts'

const SOON = { timeout: 100_000, interval: 100 }

export const PATH = '/dossiers/loan-17'

const large = { id: 'large', check: 'range', field: 'invoice.total', min: 5000 }
const numbered = { id: 'numbered', check: 'present', field: 'invoice.number' }

/** With the usual invoice, the first is approved and the second goes to a person. */
export const EASY = { requires: [{ type: 'invoice', count: 1 }], rules: [numbered] }
export const MIDDLING = { ...EASY, rules: [numbered, large] }

async function withLoan(office, type) {
  const { api } = office
  await api.ok('PUT', '/dossier-types/loan', type)
  await api.ok('PUT', PATH, { type: 'loan' })
  const dossier = () => api.ok('GET', PATH)
  const list = async (path) => (await api.ok('GET', path)).items
  const send = (pages, query = {}) =>
    office.upload(textPdf(pages), { pipeline: 'invoices', dossier: 'loan-17', ...query })

  /** The dossier, once it looks like `expected`. */
  async function until(expected) {
    let seen
    const look = async () => {
      seen = await dossier()
      return seen
    }
    await expect.poll(look, SOON).toMatchObject(expected)
    return seen
  }

  return {
    ...{ ...office, dossier, list, send, until },
    /** Uploads these pages, and waits until they have been read. */
    add: async (pages, query?) => office.ended((await send(pages, query)).id),
    reviewed: (version) => until({ version, reviewPending: false }),
    asking: (version) => until({ version, taskId: expect.any(String) }),
    withdraw: ({ id }) => api.ok('POST', `/documents/${id}/withdraw`, {}),
    /** The data of each dossier.verdict from now on, as a receiver gets them. */
    async subscribe() {
      const events = []
      const url = await listen(async (request, response) => {
        events.push((await new Response(request).json()).data)
        response.end()
      })
      await api.ok('PUT', '/subscriptions/verdicts', { url, events: ['dossier.verdict'] })
      return events
    },
  }
}

/** A back office with the dossier loan-17, of this type. */
export const lender = async (type, options = {}) => withLoan(await backOffice(options), type)

/** The same on a clock that can jump, from the day of the usual invoice. */
export async function lenderWithClock(type, { pipeline = INVOICES, entries = [] } = {}) {
  const engine = await createTestEngine({
    ...{ database: postgresUrl, now: new Date('2027-03-01T18:00Z') },
    workflows: [workflow({ name: 'idle' }, () => {})],
  })
  onTestFinished(() => engine.close())
  const served = await serve(engine, { modules: [documents({ entries })] })
  await served.api.ok('PUT', '/pipelines/invoices', pipeline)
  return withLoan({ ...served, ...officeOf(served.api), engine }, type)
}
