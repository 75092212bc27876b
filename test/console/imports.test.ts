import { text } from 'node:stream/consumers'
import iconv from 'iconv-lite'
import { expect, it } from 'vitest'
import { hotels } from '../reservations/support.ts'
import {
  expectAccessible,
  expectFitsPhone,
  expectText,
  inBrowser,
  openConsole,
  screenshot,
} from '../support/browser.ts'

const FILE = [
  'Llegadas de marzo',
  'Expediente;Huésped;Correo;Llegada;Salida;Estado',
  'R-1;Muñoz Peña, José;jose@example.com;01/03/2099;04/03/2099;Confirmada',
  'R-2;Ana Ruiz;ana@example.com;02/03/2099;06/03/2099;En firme',
  'R-3;Luis Gil;luis.example.com;05/03/2099;07/03/2099;Confirmada',
].join('\r\n')

inBrowser('Imports', (stage) => {
  it('take a manager from her Excel file to enrolled guests and a list of bad rows', async () => {
    const served = await hotels(stage(), { work: false })
    await served.journeyOn('reservation.created')
    const page = await openConsole(served, '/t/acme/imports')
    const main = page.getByRole('main')
    const choose = (name, buffer) =>
      page
        .locator('input[type=file]')
        .setInputFiles({ name, mimeType: 'application/vnd.ms-excel', buffer })
    async function look(name) {
      await screenshot(page, `${name}-en`)
      if (!process.env.CERTEZA_SCREENSHOTS) return
      const spanish = await openConsole(served, page.url().slice(served.url.length), {
        locale: 'es-ES',
      })
      await screenshot(spanish, `${name}-es`)
      await spanish.close()
    }
    await choose('reservas.xlsx', Buffer.from('PK\x03\x04'))
    await expectText(main, /Save As and “CSV UTF-8”/)
    await choose('reservas marzo.csv', iconv.encode(FILE, 'windows-1252'))

    await expectText(main, /01\/03\/2099 is March 1, 2099[\s\S]*01\/03\/2099 is January 3, 2099/)
    const start = page.getByRole('button', { name: 'Import 3 rows' })
    expect(await start.isDisabled()).toBe(true)
    await look('import-questions')
    await page
      .getByRole('combobox', { name: 'Which hotel is it for?' })
      .selectOption('Hotel Mar Azul')
    await page.getByLabel('Day first').check()
    await page.getByLabel('“En firme”').selectOption('Confirmed')
    await page.getByLabel('Reservation number').selectOption('Expediente')
    await expectText(main, /José Muñoz Peña[\s\S]*Mar 1, 2099[\s\S]*Correo: It is not an e-mail/)
    expect(await page.getByLabel('Only load the reservations').isChecked()).toBe(true)
    await expectText(main, 'With no “Accepts marketing” column')
    await page.getByLabel('Load, and send messages').check()
    await expectText(main, /first file of Hotel Mar Azul: every coming stay/)
    await expectAccessible(page)
    await expectFitsPhone(page)
    await look('import-ready')

    await start.click()
    await page.getByRole('progressbar', { name: '0 of 3 rows read' }).waitFor({ state: 'attached' })
    await served.engine.work()
    await expectText(main, /Loaded, with errors[\s\S]*5\s+Correo\s+This is not an e-mail address/)
    expect(await served.enrolled()).toEqual(['R-1', 'R-2'])
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      page.getByRole('link', { name: 'Download the list' }).click(),
    ])
    expect(await text(await download.createReadStream())).toContain('5,Correo,invalid_email')
    await look('import-result')
    await main.getByRole('link', { name: 'Imports' }).click()
    await expectText(
      page.getByRole('table'),
      /reservas marzo.csv\s+Loaded, with errors\s+Hotel Mar Azul/,
    )
    await look('imports')
  }, 400_000)
})
