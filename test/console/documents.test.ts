import { documents } from 'certeza/documents'
import { expect, it, onTestFinished, vi } from 'vitest'
import { deskOf } from '../../src/documents/desk.ts'
import { pageCanvas, paperSize, scannedPdf, textPdf } from '../documents/files.ts'
import { officeOf } from '../documents/support.ts'
import {
  expectAccessible,
  expectFitsPhone,
  expectText,
  inBrowser,
  openConsole,
  screenshot,
} from '../support/browser.ts'
import { temporaryFolder } from '../support/engine.ts'
import { serve } from '../support/server.ts'
import { chooseFiles, expectLoaded, fieldOf, rowOf, sectionOf, submit } from './document-steps.ts'

const SMALL = { small: true }
const holder = { id: 'holder', name: 'Holder', labels: ['Nombre'], required: true }
const PIPELINE = {
  locale: 'es-MX',
  types: [
    { id: 'id', name: 'Identity card', keywords: ['credencial'], fields: [holder] },
    {
      ...{ id: 'bill', name: 'Utility bill', keywords: ['recibo'] },
      fields: [holder, { id: 'date', name: 'Issued', type: 'date', labels: ['Fecha'] }],
    },
    {
      ...{ id: 'statement', name: 'Bank statement', keywords: ['estado de cuenta'] },
      fields: [holder, { id: 'balance', name: 'Balance', type: 'money', labels: ['Saldo'] }],
    },
    { id: 'payslip', name: 'Payslip', keywords: ['nomina'], fields: [holder] },
  ],
}
const LOAN = {
  requires: [{ type: 'id' }, { type: 'bill' }, { type: 'statement' }],
  rules: [
    { id: 'same', check: 'equal', fields: ['id.holder', 'bill.holder'], weight: 3 },
    { id: 'savings', check: 'range', field: 'statement.balance', min: 50_000, weight: 2 },
  ],
  bands: { approve: 0.85, reject: 0.4 },
}

// Each value is placed by hand, so that the test knows where its box belongs.
const VALUES = [
  { section: 'Identity card, page 1', name: 'Holder', text: 'Ana Ruiz Soto', x: 100, y: 63 },
  { section: 'Utility bill, page 2', name: 'Issued', text: '01/03/2027', x: 150, y: 88 },
  { section: 'Bank statement, page 3', name: 'Balance', text: '$18,250.75', x: 120, y: 88 },
]
const PAGES = [
  ['CREDENCIAL PARA VOTAR', 'Nombre:', VALUES[0]],
  ['RECIBO DE LUZ', 'Nombre: Ana Ruiz Sato', 'Fecha:', VALUES[1]],
  ['ESTADO DE CUENTA', 'Nombre: Ana Ruiz Soto', 'Saldo:', VALUES[2]],
]

/** A server with no worker yet, whose real OCR waits before its second page until `release`. */
async function lender(stage) {
  const engine = await stage.open({ blobs: temporaryFolder() })
  const module = documents({ processes: 1 })
  const open = vi.spyOn(module, 'open')
  const served = await serve(engine, { modules: [module] })
  const { reader } = deskOf(open.mock.calls[0][0])
  const read = reader.ocr.bind(reader)
  let release
  const held = new Promise((resolve) => {
    release = resolve
  })
  onTestFinished(release)
  const ocr = vi.spyOn(reader, 'ocr').mockImplementation(async (...given) => {
    if (ocr.mock.calls.length === 2) await held
    return read(...given)
  })
  await served.api.ok('PUT', '/pipelines/loans', PIPELINE)
  await served.api.ok('PUT', '/dossier-types/loan', LOAN)
  await served.api.ok('PUT', '/dossiers/loan-17', { type: 'loan' })
  return { ...served, ...officeOf(served.api), engine, ocr, release }
}

/** The highlight's edges, in the paper's points, are those of the value as it was printed. */
async function expectOnValue(box, image, { text, x, y }) {
  await expectLoaded(image)
  const pen = pageCanvas([text], SMALL).getContext('2d')
  const printed = [x, y - 10, x + pen.measureText(text).width, y]
  const furthest = async () => {
    const [mark, sheet] = [await box.boundingBox(), await image.boundingBox()]
    const [left, top] = [mark.x - sheet.x, mark.y - sheet.y]
    const edges = [left, top, left + mark.width, top + mark.height]
    const scale = paperSize(SMALL)[0] / sheet.width
    return Math.max(...edges.map((edge, side) => Math.abs(edge * scale - printed[side])))
  }
  await expect.poll(furthest).toBeLessThan(5)
}

inBrowser('Documents', (stage) => {
  it('go from one scan of three documents to a dossier that a person has accepted', async () => {
    const served = await lender(stage())
    await served.upload(textPdf([['Somebody else was first']]))
    const { key } = await served.withRole('operator', 'acme', 'Credit desk')
    // West of Greenwich, where a date read as an instant would fall on the day before.
    const timezoneId = 'America/Mexico_City'
    const page = await openConsole(served, '/t/acme/documents', { key, timezoneId })
    const main = page.getByRole('main')

    const scan = { 'scan.pdf': await scannedPdf(PAGES, SMALL) }
    const dossier = page.getByRole('combobox', { name: 'Dossier (optional)' })
    await dossier.fill('loan-71')
    await chooseFiles(page, scan)
    await expectText(page.getByRole('alert'), 'There is no such dossier')
    await dossier.fill('loan')
    await page.getByRole('option', { name: 'loan-17' }).click()
    await chooseFiles(page, scan)
    const row = rowOf(page, 'scan.pdf')
    await expectText(row, /In line\s+Position 2/)
    await screenshot(page, 'documents-in-line')
    await served.engine.work()
    await expectText(row, /Processing\s+Page 2 of 3/)
    await screenshot(page, 'documents-processing')
    served.release()
    await expectText(row, /Done\s+(?=.*Identity card)(?=.*Utility bill)(?=.*Bank statement)/)

    await row.getByRole('link', { name: 'scan.pdf' }).click()
    await expectText(main, /Ana Ruiz Soto[\s\S]*March 1, 2027[\s\S]*MXN\s18,250\.75/)
    const id = page.url().split('/').at(-1)
    const pages = sectionOf(page, /^Pages$/)
    for (const [place, value] of VALUES.entries()) {
      await fieldOf(sectionOf(page, value.section), value.name).click()
      const image = pages.getByRole('img', { name: `Page ${place + 1}` })
      await expectOnValue(pages.locator('[aria-current]'), image, value)
    }
    await expectAccessible(page)
    await expectFitsPhone(page)
    await screenshot(page, 'document')

    const bill = sectionOf(page, 'Utility bill, page 2')
    await bill.getByRole('button', { name: 'Correct “Holder”' }).click()
    await bill.getByRole('textbox').fill('Ana Ruiz Soto')
    await page.keyboard.press('Enter')
    await expectText(bill, /Ana Ruiz Soto\s+Corrected by Credit desk on \w+ \d+, 20\d\d/)

    const before = await served.get(id)
    await page.getByRole('button', { name: 'Actions for Bank statement, page 3' }).click()
    await page.getByRole('menuitem', { name: 'Read this section again' }).click()
    await screenshot(page, 'document-read-section')
    await submit(page, 'Read the section again')
    await expectText(main, /A section read again\s+Version 3\s+Credit desk/)
    const after = await served.ended(id)
    const rerun = after.sections.map(({ runId }, at) => runId !== before.sections[at].runId)
    expect(rerun).toEqual([false, false, true])
    expect(after.sections[1].fields.holder.value).toBe('Ana Ruiz Soto')
    expect(served.ocr).toHaveBeenCalledTimes(3)

    await main.getByRole('link', { name: 'loan-17' }).click()
    await expectText(main, 'A person needs to accept or reject it')
    await page.getByRole('button', { name: 'Request a document' }).click()
    await page.getByRole('dialog').getByLabel('Document type').selectOption('Payslip')
    await submit(page, 'Request it')
    await expectText(main, 'Still missing: Payslip (requested)')
    await page.getByRole('button', { name: 'Upload it' }).click()
    const payslip = await textPdf([['NOMINA', 'Nombre: Ana Ruiz Soto']], SMALL)
    await chooseFiles(page.getByRole('dialog'), { 'payslip.pdf': payslip })
    await page.getByRole('dialog').waitFor({ state: 'detached' })
    await expectText(page.getByRole('list', { name: 'Requests' }), /Payslip\s+Received/)
    await expectText(main, /A person needs to accept or reject it[\s\S]*too low to approve it/)

    await page.getByRole('navigation').getByRole('link', { name: 'Inbox' }).click()
    await page.getByRole('link', { name: /^Decide on a dossier .*loan-17/ }).click()
    await page.getByRole('button', { name: 'Accept', exact: true }).click()
    await submit(page, 'Accept the dossier')
    await expectText(main, 'Accepted by Credit desk')
    const { score, decision } = await served.api.ok('GET', '/dossiers/loan-17')
    expect({ score, ...decision }).toMatchObject({
      score: 0.6,
      choice: 'accept',
      by: 'Credit desk',
    })
    const day = new Date(decision.at).toLocaleDateString('en-US', {
      dateStyle: 'medium',
      timeZone: timezoneId,
    })
    await expectText(main, new RegExp(`Decided by\\s+Credit desk\\s+Date\\s+${day}`))
  }, 600_000)
})
