import { expect, it } from 'vitest'
import { invoice, letter } from '../documents/support.ts'
import { expectText, inBrowser, openConsole, screenshot } from '../support/browser.ts'
import { by, inspect, loanOffice, pagesDrawn, pdf, press } from './loan-office.ts'

const MARKUP = '<img src=x onerror=alert(1)> {{count}}'

const standing = (page) => page.getByRole('region', { name: /Where it stands|Situación actual/ })
const drop = async (within, file) => within.getByLabel('Choose files').setInputFiles(await file)

inBrowser('Dossiers', (stage) => {
  it('take a clerk from an empty dossier, through a request, to a decision with its author', async () => {
    const office = await loanOffice(stage())
    await office.dossier('taken', 'Luis Gil', {})
    const { key } = await office.withRole('operator', 'acme', 'Marta')
    const page = await openConsole(office, '/t/acme/dossiers', { key })
    const dialog = page.getByRole('dialog')
    await press(page, 'New dossier')
    await dialog.getByLabel('Name').fill('Ana Muñoz')
    expect(await dialog.getByLabel('Code').inputValue()).toMatch(/^[\da-f]{8}$/)
    await dialog.getByLabel('Code').fill('taken')
    await press(dialog, 'Create the dossier')
    await expectText(dialog, 'There is already a dossier “taken”')
    expect((await office.readDossier('taken')).name).toBe('Luis Gil')
    await screenshot(page, 'dossier-new')
    await dialog.getByLabel('Code').fill('loan-17')
    await press(dialog, 'Create the dossier')

    await expectText(standing(page), 'Still missing: Invoice and Cover letter')
    await screenshot(page, 'dossier-empty')
    await drop(page, pdf('both.pdf', invoice(), [], letter()))
    await expectText(standing(page), 'A person needs to accept or reject it')
    await expectText(
      by(page, 'list', 'Checklist'),
      /Invoice\s+Received\s+both.pdf\s+Cover letter\s+Received/,
    )
    await expectText(
      page.getByRole('main'),
      /75% score\s+Rejected under 40%\s+A person decides\s+Approved from 85%/,
    )
    await expectText(
      by(page, 'list', 'Reasons'),
      /^Total \(Invoice\) is at least 5,000 MXN\s+Weight 1\s+Not met. The value is too low.\s+MXN\s1,234.50/,
    )
    await expectText(standing(page), 'Not met: “Total (Invoice) is at least 5,000 MXN”.')
    await inspect(page, 'dossier-review')

    for (const description of ['A payslip', MARKUP]) {
      await press(page, 'Request a document')
      await dialog.getByLabel('What is needed').fill(description)
      if (description !== MARKUP) await screenshot(page, 'dossier-request')
      await press(dialog, 'Request it')
      await expectText(by(page, 'list', 'Requests'), description)
    }
    await expectText(standing(page), `Still missing: A payslip and ${MARKUP}`)
    expect(await by(page, 'button', 'Accept').count()).toBe(0)
    await screenshot(page, 'dossier-requested')
    const request = (text) =>
      by(page, 'list', 'Requests').getByRole('listitem').filter({ hasText: text })
    await press(request('onerror'), 'Cancel the request')
    await screenshot(page, 'dossier-request-cancel')
    await press(dialog, 'Cancel the request')
    await expectText(request('onerror'), 'Cancelled')
    await press(request('A payslip'), 'Upload it')
    await screenshot(page, 'dossier-request-upload')
    await drop(dialog, pdf('payslip.pdf', ['Sueldo de marzo']))
    await expectText(request('A payslip'), /Received[\s\S]*payslip.pdf/)

    await press(page, 'Accept')
    await dialog.getByRole('textbox').fill('Income makes up for it')
    await inspect(page, 'dossier-accept')
    await press(dialog, 'Accept the dossier')
    await expectText(
      standing(page),
      /Accepted by Marta[\s\S]*Date\s+\w+ \d+, 20\d\d[\s\S]*Version judged\s+2\s+Income makes up/,
    )
    expect((await office.readDossier('loan-17')).decision).toMatchObject({
      choice: 'accept',
      by: 'Marta',
      version: 2,
    })
    await expectText(by(page, 'list', 'History'), /^Accepted by a person[\s\S]*Version 2 · Marta/)
    expect(await by(page, 'button', 'Erase').count()).toBe(0)
    await screenshot(page, 'dossier-accepted')

    await press(page, 'Review again')
    await expectText(dialog, 'The decision of Marta stays')
    await screenshot(page, 'dossier-again')
    await press(dialog, 'Review again')
    await expectText(by(page, 'list', 'History'), 'Another review asked for')
    await office.file('loan-17', { 'other.pdf': invoice('Z-9') })
    await expectText(standing(page), /Rejected by its rules\s+It fails a knock-out rule/)
    const earlier = by(page, 'list', 'Earlier reviews')
      .getByRole('listitem')
      .filter({ hasText: 'Decided by Marta' })
    await earlier.first().getByRole('button').click()
    await expectText(dialog, /Income makes up for it[\s\S]*75%/)
    await screenshot(page, 'dossier-earlier')
    await dialog.getByRole('link', { name: 'Total (Invoice) · both.pdf' }).click()
    await expectText(page.getByRole('heading', { level: 1 }), 'both.pdf')
    await expectText(page.locator('main [aria-current=true]'), /Total/)
    await pagesDrawn(page)
    await by(page, 'link', 'Dossier loan-17').click()
    await expectText(page.getByRole('heading', { level: 1 }), 'Ana Muñoz')
  })

  it('are named in the Inbox, and their list says who decided', async () => {
    const office = await loanOffice(stage())
    const { version } = await office.dossier('loan-1', 'Ana Ruiz')
    const page = await openConsole(office, '/t/acme/inbox')
    await expectText(page.getByRole('table'), /Decide on a dossier\s+Ana Ruiz · loan-1/)
    const marta = await office.withRole('operator', 'acme', 'Marta')
    await marta.ok('POST', '/dossiers/loan-1/decision', { choice: 'reject', version })
    await by(page, 'link', 'Dossiers').click()
    await expectText(page.getByRole('table'), /Rejected by a person\s+Marta/)
    await screenshot(page, 'dossiers-decided')
  })

  it('refuse a decision on a version that the person has not seen, and keep the note', async () => {
    const office = await loanOffice(stage())
    await office.dossier('loan-1', 'Ana Ruiz')
    const page = await openConsole(office, '/t/acme/dossiers/loan-1')
    const dialog = page.getByRole('dialog')
    await press(page, 'Reject')
    await dialog.getByRole('textbox').fill('Too small')
    await office.file('loan-1', { 'second.pdf': letter('Eva Ruiz') })
    await expectText(page.getByRole('main'), 'Version 3, reviewed')
    await press(dialog, 'Reject the dossier')
    await expectText(dialog, /not recorded\s+The dossier has changed/)
    expect(await dialog.getByRole('textbox').inputValue()).toBe('Too small')
    expect(await office.readDossier('loan-1')).toMatchObject({ verdict: 'review', decision: null })
    await screenshot(page, 'dossier-overtaken')
  })

  it('are filtered and explained in Spanish, and a viewer can change nothing', async () => {
    const office = await loanOffice(stage())
    await office.dossier('loan-1', 'Ana Ruiz')
    await office.dossier('loan-2', 'Luis Gil', { 'factura.pdf': invoice('Z-1') })
    await office.dossier('loan-3', 'Eva Peña', {
      'carta.pdf': letter(),
      'sin-folio.pdf': ['FACTURA', 'Total: $9.00'],
    })
    await office.ended(
      (
        await office.upload(
          { name: 'rota.pdf', bytes: Buffer.from('%PDF-1.7\n1 0 obj') },
          { dossier: 'loan-3' },
        )
      ).id,
    )
    const { key } = await office.withRole('viewer')
    const page = await openConsole(office, '/t/acme/dossiers', { key, locale: 'es-MX' })
    const table = page.getByRole('table')
    await expectText(
      table,
      /Eva Peña\s+loan-3\s+Incompleto[\s\S]*Luis Gil\s+loan-2\s+Rechazado[\s\S]*Ana Ruiz\s+loan-1\s+Por decidir\s+75\s?%/,
    )
    await inspect(page, 'dossiers-es')
    await page.getByLabel('Filtrar por estado').selectOption('Por decidir')
    await expect.poll(() => table.getByRole('link').allInnerTexts()).toEqual(['Ana Ruiz'])
    await table.getByRole('link').click()
    await expectText(
      by(page, 'list', 'Motivos'),
      /Total \(Invoice\) es de 5,000 MXN o más\s+Peso 1\s+No se cumple. El valor es demasiado bajo/,
    )
    expect(
      await page
        .getByRole('main')
        .getByRole('button', { name: /aceptar|rechazar|evaluar|solicitar|elegir|borrar/i })
        .count(),
    ).toBe(0)

    await page.goBack()
    await page.getByLabel('Filtrar por estado').selectOption('Cualquier estado')
    await page.getByLabel('Buscar por nombre o código').fill('pena')
    await expect.poll(() => table.getByRole('link').allInnerTexts()).toEqual(['Eva Peña'])
    await table.getByRole('link').click()
    await expectText(standing(page), /Aún falta: Invoice\s+2 documentos necesitan a una persona/)
    await expectText(by(page, 'list', 'Documentos'), /sin-folio.pdf\s+En revisión/)
    await expectText(by(page, 'list', 'Documentos'), /rota.pdf[\s\S]*El archivo está dañado/)
    await inspect(page, 'dossier-stuck-es')
  })

  it('are erased only once an admin has said that she understands', async () => {
    const office = await loanOffice(stage())
    const { documents } = await office.dossier('loan-1', 'Ana Ruiz')
    const page = await openConsole(office, '/t/acme/dossiers/loan-1')
    await press(page, 'Erase')
    expect(await by(page, 'button', 'Erase for good').isDisabled()).toBe(true)
    await page.getByLabel('I understand').check()
    await screenshot(page, 'dossier-erase')
    await press(page, 'Erase for good')
    await expectText(standing(page), 'Erased on')
    expect(await page.getByRole('main').innerText()).not.toMatch(/Ana Ruiz|invoice.pdf/)
    expect((await office.get(documents[0].id)).status).toBe('erased')
    await screenshot(page, 'dossier-erased')
  })
})
