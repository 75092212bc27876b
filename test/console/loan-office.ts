import { expect } from 'vitest'
import { textPdf } from '../documents/files.ts'
import { backOffice, invoice, letter } from '../documents/support.ts'
import { expectAccessible, expectFitsPhone, screenshot } from '../support/browser.ts'

/** An invoice of 1,234.50 passes three quarters of the weight, which is the middle band. */
export const LOAN = {
  name: 'Small loan',
  requires: [{ type: 'invoice' }, { type: 'letter', name: 'Cover letter' }],
  rules: [
    { id: 'numbered', check: 'matches', field: 'invoice.number', pattern: '^A-', knockOut: true },
    {
      id: 'signed',
      name: 'The letter is signed',
      check: 'present',
      field: 'letter.name',
      weight: 2,
    },
    { id: 'large', check: 'range', field: 'invoice.total', min: 5000, currency: 'MXN' },
  ],
}

export const pdf = async (name, ...pages) => ({
  name,
  mimeType: 'application/pdf',
  buffer: await textPdf(pages),
})

export async function loanOffice(stage) {
  const office = await backOffice({ stage })
  const { api } = office
  await api.ok('PUT', '/dossier-types/loan', LOAN)
  const read = (id) => api.ok('GET', `/dossiers/${id}`)

  /** Files each of `{ fileName: lines }`, and waits for the review. */
  async function file(id, files) {
    for (const [name, lines] of Object.entries(files)) {
      await office.read(
        { name, bytes: await textPdf([lines]) },
        { pipeline: 'invoices', dossier: id },
      )
    }
    await expect.poll(async () => (await read(id)).reviewPending, { timeout: 120_000 }).toBe(false)
    return read(id)
  }

  async function dossier(id, name, files = { 'invoice.pdf': invoice(), 'letter.pdf': letter() }) {
    await api.ok('PUT', `/dossiers/${id}`, { type: 'loan', name })
    return file(id, files)
  }
  return { ...office, dossier, file, readDossier: read }
}

export async function inspect(page, name) {
  await expectAccessible(page)
  await expectFitsPhone(page)
  await screenshot(page, name)
}

/** A test that ended sooner would close the server under the pictures that it is drawing. */
export const pagesDrawn = (page) =>
  expect
    .poll(
      () =>
        page
          .locator('main img')
          .evaluateAll((all) => all.length > 0 && all.every((each) => each.naturalWidth > 0)),
      { timeout: 120_000 },
    )
    .toBe(true)

/** Finds by role and whole name, within a page or a part of it. */
export const by = (within, role, name) => within.getByRole(role, { name, exact: true })
export const press = (within, name) => by(within, 'button', name).click()
