import { PermanentError } from 'certeza'
import { catalogueEntry } from 'certeza/documents'
import { expect, it } from 'vitest'
import { parseAmount } from '../../console/src/features/documents/reading/amount.ts'
import { textPdf } from '../documents/files.ts'
import { backOffice, INVOICES, invoice, letter } from '../documents/support.ts'
import {
  expectAccessible,
  expectFitsPhone,
  expectText,
  inBrowser,
  openConsole,
  screenshot,
} from '../support/browser.ts'
import { act, expectLoaded, fieldOf, look, sectionOf, submit } from './document-steps.ts'

const required = (id, type, label) => ({ id, type, labels: [label], required: true })

// With no locale, 03/04/2027 is either of two days.
const STRICT = {
  types: [
    {
      ...{ id: 'invoice', keywords: ['factura'] },
      fields: [
        required('number', 'text', 'Folio'),
        required('date', 'date', 'Fecha'),
        required('total', 'money', 'Total'),
      ],
    },
    { id: 'letter', keywords: ['carta'], fields: [{ id: 'name', labels: ['Nombre'] }] },
  ],
}

it.each([
  ['1,234.50', 'es-ES', '1234.50'],
  ['1.234,50', 'en-US', '1234.50'],
  ['$ 1 234,5', 'en-US', '1234.5'],
  ['1,234', 'es-MX', '1234'],
  ['1,234', 'es-ES', '1.234'],
  ['0,125', 'en-US', '0.125'],
  ['-1.234.567', 'en-US', '-1234567'],
  ['1,23,4', 'en-US', undefined],
  ['12 pesos', 'es-MX', undefined],
])('a typed %s is, to a reader in %s, %s', (typed, locale, value) => {
  expect(parseAmount(typed, locale)).toBe(value)
})

inBrowser('Reviewing a document', (stage) => {
  it('leads from the Inbox to its doubts, and keeps each version with its author', async () => {
    const served = await backOffice({ stage: stage(), processes: 1, pipeline: STRICT })
    const bytes = await textPdf([['FACTURA', 'Fecha: 03/04/2027', 'Nombre: Ana Ruiz']])
    const { id } = await served.read({ bytes, name: 'march.pdf' })
    await served.api.ok('PUT', '/pipelines/invoices', { types: [{ id: 'invoice', name: 'Later' }] })
    const { key } = await served.withRole('operator', 'acme', 'Accounts')
    const page = await openConsole(served, '/t/acme/inbox', { key, timezoneId: 'Pacific/Honolulu' })
    const main = page.getByRole('main')
    const task = page.getByRole('link', { name: 'Review a document march.pdf' })
    await task.waitFor()
    await screenshot(page, 'inbox-document')
    await task.click()
    await expectText(main, /3 things need your review[\s\S]*Invoice[\s\S]*Folio\s+Not found/)
    await expectText(main, 'It can be read in more than one way. The page says “03/04/2027”.')
    await expectAccessible(page)
    await look(served, page, 'document-review')

    await page.getByRole('button', { name: 'Correct “Fecha”' }).click()
    await page.getByLabel('Correct value of “Fecha”').fill('0027-04-03')
    await page.getByRole('button', { name: 'Save the correction' }).click()
    await expectText(main, 'all four digits of its year')
    expect(await page.getByText('It will be saved as').count()).toBe(0)
    await page.keyboard.press('Escape')
    await page.getByRole('button', { name: 'It is April 3, 2027' }).click()
    await expectText(main, /Fecha\s+April 3, 2027\s+Corrected by Accounts/)
    await page.getByRole('button', { name: 'Correct “Total”' }).click()
    await page.getByLabel('Correct value of “Total”').fill('a lot')
    await page.keyboard.press('Enter')
    await expectText(main, 'Enter an amount')
    await page.getByLabel('Correct value of “Total”').fill('1.234,50')
    await page.getByLabel('Currency').fill('eur')
    await expectText(main, /It will be saved as EUR\s1,234\.50/)
    await expectFitsPhone(page)
    await screenshot(page, 'document-correcting')
    await page.getByRole('button', { name: 'Save the correction' }).click()
    await expectText(main, 'One thing needs your review')
    await page.getByRole('button', { name: 'Accept as it is' }).click()
    await expectText(page.getByRole('dialog'), 'Invoice: “Folio” was not found')
    await screenshot(page, 'document-accept')
    await submit(page, 'Accept the document')
    await expectText(main, /march.pdf\s+Done[\s\S]*Accepted by Accounts/)
    expect((await served.get(id)).sections[0].fields).toMatchObject({
      date: { value: '2027-04-03' },
      total: { value: '1234.50', currency: 'EUR' },
    })

    await act(page, 'Change its type', 'Actions for Invoice, page 1')
    await page.getByRole('combobox', { name: 'Type' }).click()
    await page.getByRole('option', { name: 'Letter' }).click()
    await screenshot(page, 'document-type')
    await submit(page, 'Change the type')
    await expectText(sectionOf(page, 'Letter'), /Type set by Accounts[\s\S]*Nombre\s+Ana Ruiz/)

    await page.getByRole('link', { name: 'Version 1' }).click()
    await expectText(main, /This is version 1 of 5[\s\S]*It could be April 3, 2027/)
    expect(await page.getByRole('button', { name: /^(Correct|Accept|It is)/ }).count()).toBe(0)
    await screenshot(page, 'document-old-version')

    await page.goto(`${served.url}/t/acme/inbox?status=decided`)
    await page.getByRole('link', { name: 'Review a document march.pdf' }).click()
    await page.getByRole('link', { name: 'Open the document' }).waitFor()
    await screenshot(page, 'task-document')
  })

  it('says that a paid call in doubt holds it, and leads to that doubt', async () => {
    const run = () => Promise.reject(new Error('The answer was lost'))
    const entries = [catalogueEntry({ name: 'appraise', gives: 'data', paid: true, run })]
    const pipeline = { steps: [{ use: 'read-text' }, { use: 'appraise' }] }
    const served = await backOffice({ stage: stage(), processes: 1, entries, pipeline })
    const { id } = await served.upload(textPdf([['FACTURA']]), { pipeline: 'invoices' })
    const page = await openConsole(served, '/t/acme/documents')
    await expectText(page.getByRole('table'), /Processing\s+Held until somebody settles a doubt/)
    await page.getByRole('link', { name: 'sample.pdf' }).click()
    await expectText(page.getByRole('main'), 'It may have charged')
    await expectLoaded(page.getByRole('img', { name: 'Page 1' }))
    await screenshot(page, 'document-held')
    await page.getByRole('link', { name: 'See the doubt' }).click()
    await page.waitForURL(`**/effects/${(await served.get(id)).effectId}`)
  })

  it('reads a failed section again alone, and saves 1.234 as it was meant', async () => {
    let broken = true
    const stamp = catalogueEntry({
      ...{ name: 'stamp', gives: 'data' },
      run({ type }) {
        if (broken && type === 'letter') throw new PermanentError('The stamp has no ink')
        return { stamped: true }
      },
    })
    const steps = ['split', 'read-text', 'classify', 'extract', 'stamp'].map((use) => ({ use }))
    // In Spain, 1.234 is more than a thousand.
    const pipeline = { ...INVOICES, locale: 'es-ES', steps }
    const served = await backOffice({ stage: stage(), processes: 1, entries: [stamp], pipeline })
    const { id } = await served.read(textPdf([invoice(), letter()]))
    const page = await openConsole(served, `/t/acme/documents/${id}`)
    await expectText(page.getByRole('main'), /A section could not be read[\s\S]*Folio\s+A-1001/)
    await screenshot(page, 'document-section-failed')
    broken = false
    await sectionOf(page, 'page 2').getByRole('button', { name: 'Read this section again' }).click()
    await submit(page, 'Read the section again')
    await expectText(page.getByRole('main'), /sample.pdf\s+Done[\s\S]*Ana Ruiz/)

    await page.getByRole('button', { name: 'Correct “Total”' }).click()
    await page.getByLabel('Correct value of “Total”').fill('1.234')
    await page.keyboard.press('Enter')
    await expectText(sectionOf(page, 'Invoice'), 'Corrected by')
    expect((await served.get(id)).sections[0].fields.total.value).toBe('1.234')
  })

  it('links fields and boxes both ways, and loads only the pages in sight', async () => {
    const served = await backOffice({ stage: stage(), processes: 1 })
    const pages = Array.from({ length: 30 }, (_, at) => (at % 2 ? invoice(`A-${at}`) : letter()))
    const { id } = await served.read(textPdf(pages))
    const { key } = await served.withRole('viewer')
    const page = await openConsole(served, `/t/acme/documents/${id}`, { key })
    const pane = sectionOf(page, /^Pages$/)
    await expectLoaded(pane.getByRole('img', { name: 'Page 1', exact: true }))

    const last = sectionOf(page, 'Invoice, page 30')
    await last.getByRole('button', { name: 'Details of the section' }).click()
    await fieldOf(last, 'Total').press('Enter')
    const image = pane.getByRole('img', { name: 'Page 30' })
    await expectLoaded(image)
    const { width } = await image.boundingBox()
    await page.getByRole('button', { name: 'Zoom in' }).click()
    await expect.poll(async () => (await image.boundingBox()).width).toBeGreaterThan(width * 1.4)
    const isOnTop = (box) => {
      const { x, y, width, height } = box.getBoundingClientRect()
      return box.ownerDocument.elementFromPoint(x + width / 2, y + height / 2) === box
    }
    await expect.poll(() => pane.locator('[aria-current]').evaluate(isOnTop)).toBe(true)

    await pane.getByRole('button', { name: 'Where “Folio” was read' }).last().click()
    await expectText(page.locator(':focus'), /Folio\s+A-29/)
    const fetched = await page.evaluate(
      `performance.getEntriesByType('resource').filter(({ name }) => name.includes('/image')).length`,
    )
    expect(fetched).toBeLessThan(8)
    expect(await page.getByRole('button', { name: /^Correct/ }).count()).toBe(0)
  })

  it('lets an admin read it again, withdraw it and erase it', async () => {
    const served = await backOffice({ stage: stage(), processes: 1 })
    const { id } = await served.read(textPdf([invoice()]), {})
    const page = await openConsole(served, `/t/acme/documents/${id}`)
    const main = page.getByRole('main')
    await expectText(main, /Default pipeline[\s\S]*Invoice number\s+A-1001/)
    const opened = page.context().waitForEvent('page')
    await act(page, 'Open as plain text')
    await expectText((await opened).locator('body'), 'Folio: A-1001')
    await (await opened).close()

    await act(page, 'Read it all again')
    await page.getByRole('combobox', { name: 'Pipeline' }).click()
    await page.getByRole('option', { name: 'invoices' }).click()
    await screenshot(page, 'document-reprocess')
    await submit(page, 'Read the document again')
    await expectText(main, /Done[\s\S]*Folio\s+A-1001/)
    await act(page, 'Withdraw')
    await page.getByLabel('Note').fill('Another customer’s')
    await screenshot(page, 'document-withdraw')
    await submit(page, 'Withdraw the document')
    await expectText(main, /was withdrawn[\s\S]*Another customer’s/)

    await act(page, 'Erase for good')
    await page.getByLabel('I understand').check()
    await expectAccessible(page)
    await screenshot(page, 'document-erase')
    await submit(page, 'Erase the document')
    await expectText(main, 'erased for good')
    expect(await main.innerText()).not.toMatch(/A-1001|sample\.pdf/)
    await screenshot(page, 'document-erased')
  })
})
