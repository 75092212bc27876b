import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { buffer } from 'node:stream/consumers'
import { expect, it } from 'vitest'
import { lockedPdf, textPdf, truncated } from '../documents/files.ts'
import { backOffice, invoice, letter } from '../documents/support.ts'
import {
  expectAccessible,
  expectFitsPhone,
  expectText,
  inBrowser,
  openConsole,
  PHONE,
  screenshot,
} from '../support/browser.ts'
import { temporaryFolder } from '../support/engine.ts'
import { act, chooseFiles, look, rowOf, submit } from './document-steps.ts'

/** As from the desktop: the browser itself makes the events. */
async function dragTo(target, file) {
  const { x, y } = await target.boundingBox()
  const browser = await target.page().context().newCDPSession(target.page())
  const data = { items: [], files: [file], dragOperationsMask: 1 }
  for (const type of ['dragEnter', 'dragOver', 'drop']) {
    await browser.send('Input.dispatchDragEvent', { type, x: x + 5, y: y + 5, data })
  }
}

inBrowser('Uploading documents', (stage) => {
  it('says why it cannot begin while the pipelines cannot be read', async () => {
    const page = await openConsole(
      await backOffice({ stage: stage(), work: false }),
      '/t/acme/runs',
    )
    await page.route('**/acme/pipelines*', (route) => route.fulfill({ status: 500 }))
    await page.goto(page.url().replace('runs', 'documents'))
    await expectText(page.getByRole('main').getByRole('alert'), /went wrong/)
    await screenshot(page, 'upload-unread')
  })

  it('takes a dragged file by the pipeline that suits its dossier, and says when it misses', async () => {
    const served = await backOffice({ stage: stage(), work: false })
    await served.api.ok('PUT', '/pipelines/others', {})
    await served.api.ok('PUT', '/dossier-types/loan', { requires: [{ type: 'letter' }] })
    await served.api.ok('PUT', '/dossiers/loan-1', { type: 'loan' })
    const file = join(temporaryFolder(), 'letter.pdf')
    await writeFile(file, await textPdf([letter()]))
    const page = await openConsole(served, '/t/acme/documents')
    await page.getByRole('combobox', { name: 'Dossier (optional)' }).fill('loan-1')
    await page.getByRole('option', { name: 'loan-1' }).click()
    await expect
      .poll(() => page.getByLabel('Pipeline', { exact: true }).first().inputValue())
      .toBe('invoices')

    await dragTo(page.getByRole('heading', { level: 1 }), file)
    await page.getByText('Nothing was uploaded').waitFor()
    await dragTo(page.getByText('PDF, PNG'), file)
    await rowOf(page, 'letter.pdf').waitFor()
    expect((await served.api.ok('GET', '/documents')).items).toMatchObject([
      { name: 'letter.pdf', dossier: 'loan-1', pipeline: 'invoices' },
    ])
  })

  it('tells each bad file’s cause in Spanish, and reads the good one among them', async () => {
    const served = await backOffice({ stage: stage(), processes: 1 })
    const page = await openConsole(served, '/t/acme/documents', { locale: 'es-MX' })
    const good = await textPdf([invoice()])
    await chooseFiles(page, {
      'vacío.pdf': Buffer.alloc(0),
      'notas.pdf': Buffer.from('These are only notes'),
      'cerrado.pdf': await lockedPdf(),
      'cortado.pdf': truncated(good),
      '<b>buena<b>.pdf': good,
    })
    await expectText(page.getByRole('alert'), /«vacío.pdf»\s+El archivo está vacío/)
    await expectText(page.getByRole('alert'), /«notas.pdf»\s+Este tipo de archivo no se puede leer/)
    await expectText(rowOf(page, 'cerrado.pdf'), /Fallido\s+El archivo tiene contraseña/)
    await expectText(rowOf(page, 'cortado.pdf'), /Fallido\s+El archivo está dañado/)
    await expectText(rowOf(page, '<b>buena<b>.pdf'), /Listo\s+Invoice/)
    await expectAccessible(page)
    await expectFitsPhone(page)
    await screenshot(page, 'documents-refused')

    await page.getByRole('combobox', { name: 'Filtrar por estado' }).click()
    await page.getByRole('option', { name: 'Fallido' }).click()
    await rowOf(page, 'buena').waitFor({ state: 'detached' })
    expect(page.url()).toMatch(/\?status=failed$/)

    await page.getByRole('link', { name: 'cerrado.pdf' }).click()
    await expectText(page.getByRole('main'), 'Guarda una copia sin contraseña')
    await screenshot(page, 'document-locked')
    await act(page, 'Reemplazar el archivo', 'Acciones')
    await chooseFiles(page.getByRole('dialog'), { 'abierto.pdf': await textPdf([invoice('B-7')]) })
    await screenshot(page, 'document-replace')
    await submit(page, 'Reemplazar y leer')
    await expectText(
      page.getByRole('main'),
      /abierto.pdf\s+Listo[\s\S]*B-7[\s\S]*1 de marzo de 2027/,
    )
  })

  it('makes one document of two sides, and only one when the answer is lost', async () => {
    const served = await backOffice({ stage: stage(), processes: 1 })
    const phone = { viewport: PHONE, hasTouch: true, isMobile: true }
    const page = await openConsole(served, '/t/acme/documents', phone)
    await page.getByRole('button', { name: 'Take a photo' }).waitFor()
    await page.getByLabel('These are one document').check()
    const back = await textPdf([['The back']])
    await chooseFiles(page, { 'front.pdf': await textPdf([letter()]) })
    await chooseFiles(page, { 'back.pdf': back })
    await screenshot(page, 'documents-two-sides')

    // The server takes the upload, and what the page hears is a proxy's timeout.
    await page.evaluate(`{
      const { send } = XMLHttpRequest.prototype
      XMLHttpRequest.prototype.send = function (form) {
        XMLHttpRequest.prototype.send = send
        send.call(Object.defineProperty(this, 'status', { value: 504 }), form)
      }
    }`)
    await page.getByRole('button', { name: 'Upload 2 files as one document' }).click()
    await expectText(page.getByRole('alert'), 'Could not upload “front.pdf and back.pdf”')
    await page.getByRole('button', { name: 'Send it again' }).click()
    await page.getByText('front.pdf and back.pdf').waitFor({ state: 'detached' })
    await expectText(rowOf(page, 'front.pdf'), 'Done')
    expect((await served.api.ok('GET', '/documents')).items).toMatchObject([{ pages: 2 }])

    await page.getByRole('link', { name: 'front.pdf' }).click()
    const download = page.waitForEvent('download')
    await act(page, 'Download “back.pdf”')
    expect(await buffer(await (await download).createReadStream())).toEqual(back)
    await look(served, page, 'document-two-sides')
  })
})
