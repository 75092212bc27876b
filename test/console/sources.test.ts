import { expect, it } from 'vitest'
import { CLIENT, healthCheck, notify, openApaleo } from '../reservations/apaleo.ts'
import { hotels } from '../reservations/support.ts'
import {
  expectAccessible,
  expectFitsPhone,
  expectText,
  inBrowser,
  openConsole,
  screenshot,
} from '../support/browser.ts'
import { hotelSteps } from './hotel-steps.ts'

inBrowser('Sources', (stage) => {
  it('connect a hotel system by a form, and show and mend what went wrong', async () => {
    const [served, apaleo] = [await hotels(stage()), await openApaleo()]
    const page = await openConsole(served, '/t/acme/settings/sources')
    const main = page.getByRole('main')
    const press = (name) => page.getByRole('button', { name, exact: true }).last().click()
    await press('Connect a hotel system')
    await page.getByLabel('Client ID').fill(CLIENT.id)
    await page.getByLabel('Secret').fill(CLIENT.secret)
    await page.getByLabel('Hotel Sierra').fill('GRX')
    await expectAccessible(page)
    await screenshot(page, 'source-form-en')
    await press('Save the source')
    await expectText(main, /Nothing has come yet/)
    const hook = await main.locator('code').innerText()
    expect((await notify(hook, healthCheck())).status).toBe(200)

    // The form offers no way to send Apaleo's requests to the stand-in.
    const { name, preset, properties, request } = await served.api.ok('GET', '/sources/apaleo')
    expect([properties, request]).toEqual([{ GRX: 'sierra' }, { clientId: CLIENT.id }])
    const settings = { name, preset, properties, request: apaleo.request, secret: CLIENT.secret }
    await served.api.ok('PUT', '/sources/apaleo', settings)
    await notify(hook, apaleo.change('created', 'SIERRA-1', { property: { id: 'GRX' } }))
    await notify(hook, apaleo.change('created', 'MAR-1'))
    await page.reload()
    await expectText(main, /MAR-1\s+created\s+Failed\s+No hotel has the code PMI/)
    await expectFitsPhone(page)
    await screenshot(page, 'source-en')

    const spanish = await openConsole(served, '/t/acme/settings/sources', { locale: 'es-ES' })
    await expectText(spanish.getByRole('table'), /Apaleo/)
    await screenshot(spanish, 'sources-es')
    await spanish.getByRole('button', { name: 'Conectar un sistema hotelero' }).click()
    await spanish.getByRole('combobox', { name: 'Sistema hotelero' }).selectOption('Otro sistema')
    await spanish.getByLabel('Nombre').first().fill('Recepción')
    await spanish.getByLabel('Número de reserva').fill('number')
    await spanish.getByLabel('Llegada').fill('stay.from')
    await spanish.getByLabel('Salida').fill('stay.to')
    await spanish.getByLabel('Si una reserva no indica el hotel').selectOption('Hotel Sierra')
    await screenshot(spanish, 'source-form-es')
    await spanish.getByRole('button', { name: 'Guardar la fuente' }).click()
    const own = await spanish.getByRole('main').locator('code').innerText()
    await notify(own, { number: 9, stay: { from: '2099-03-01', to: '2099-03-04' } })
    await expectText(spanish.getByRole('table'), /9\s+Nueva\s+Reserva nueva/)
    await screenshot(spanish, 'source-es')

    await press('Edit')
    await page.getByLabel('Hotel Mar Azul').fill('PMI')
    await press('Save the source')
    await press('Fetch the failed ones again')
    await expectText(main, /MAR-1\s+created\s+New\s+Booking/)
    expect((await served.stays()).map(({ id }) => id)).toEqual(['MAR-1', '9', 'SIERRA-1'])
  }, 400_000)

  it('tell names apart, though they would give one id', async () => {
    const served = await hotels(stage())
    const settings = { name: 'Север', preset: 'apaleo', request: { clientId: 'a' }, secret: 'b' }
    await served.api.ok('PUT', '/sources/source', settings)
    const page = await openConsole(served, '/t/acme/settings/sources')
    const { dialog, fill, press, submit } = hotelSteps(page)
    await press('Connect a hotel system')
    await fill('Name', 'север')
    await expectText(dialog, 'A source has this name already')
    await fill('Name', 'Юг')
    await fill('Client ID', 'c')
    await fill('Secret', 'd')
    await submit()
    expect((await served.api.ok('GET', '/sources')).items).toMatchObject([
      { id: 'source', name: 'Север' },
      { id: 'source-2', name: 'Юг' },
    ])
  })
})
