import { expect, it } from 'vitest'
import { expectText, inBrowser, openConsole, screenshot } from '../support/browser.ts'
import {
  checkIn,
  emptyAccount,
  expectWellMade,
  hotelGroup,
  hotelSteps,
  MARKUP,
} from './hotel-steps.ts'

inBrowser('Hotels and channels', (stage) => {
  it('leads from an empty account to a guest being welcomed, with no id typed', async () => {
    const login = { user: 'grupo', pass: 'una clave larga' }
    const { api, mail, ...served } = await emptyAccount(stage(), { login })
    const page = await openConsole(served, '/t/acme', { locale: 'es-ES' })
    const steps = hotelSteps(page, 'es')
    await steps.open('Empieza por tu hotel')
    await expectText(steps.main, 'Empieza por tu primer hotel')
    await steps.open('Recorridos')
    await expectText(steps.main, 'Primero, añade un hotel')
    await screenshot(page, 'journeys-empty-es')
    await steps.addHotels([
      { name: 'Peñón del Águila', from: 'hola@penon.example', city: 'canarias' },
      { name: 'Peñón del Águila!', from: 'hola@otro.example' },
      { name: MARKUP, from: 'hola@img.example', city: 'Madrid' },
    ])
    expect((await api.ok('GET', '/properties')).items).toMatchObject([
      { name: MARKUP, timeZone: 'Europe/Madrid' },
      {
        id: 'penon-del-aguila',
        from: 'hola@penon.example',
        timeZone: 'Atlantic/Canary',
        language: 'es',
      },
      { id: 'penon-del-aguila-2', from: 'hola@otro.example', timeZone: 'Atlantic/Canary' },
    ])
    await expectText(steps.main, 'Ahora, conecta un servidor de correo')
    await expectWellMade(page, 'hotels-es')

    await steps.connectMail({ name: 'Correo del grupo', port: mail.port, login })
    await steps.press('Probar la conexión')
    await expectText(steps.main, /Ahora, crea un recorrido.*La conexión funciona/s)
    await screenshot(page, 'channels-es')

    await steps.open('Crear un recorrido')
    await steps.dialog.getByRole('radio', { name: /^Bienvenida/ }).waitFor()
    await expectWellMade(page, 'new-journey-es')
    await steps.press('Volver')
    await steps.newJourney({ hotel: 'Peñón del Águila', start: 'Bienvenida' })
    await steps.open('Recorridos')
    await steps.open('Revisar y publicar')
    await steps.publish()
    await expectText(steps.main, 'Por último, trae tus reservas')
    await api.ok('POST', '/events', checkIn('penon-del-aguila', 'Ana'))
    await expect
      .poll(() => mail.mails)
      .toMatchObject([{ from: 'hola@penon.example', to: 'ana@example.com', user: 'grupo' }])
    expect(mail.mails[0].subject).toBe('Te damos la bienvenida a Peñón del Águila, Ana')
  })

  it('saves every setting of a hotel, and keeps what was typed when one is refused', async () => {
    const { api, ...served } = await hotelGroup(stage(), { mar: 'Mar Azul', sierra: 'Sierra' })
    const page = await openConsole(served, '/t/acme/properties?new=1')
    const { main, dialog, fill, press, pick, open } = hotelSteps(page)
    await fill('Name', ' MAR AZUL')
    await expectText(dialog, 'There is already a hotel with this name.')
    await expectWellMade(page, 'new-hotel-en')
    await press('Go back')
    await screenshot(page, 'hotels-en')
    await open('Mar Azul')
    await fill('Sender name', 'Recepción', main)
    await fill('Address for replies', 'not an address', main)
    await pick('Country', 'spain', { search: true })
    await pick('Mail server', 'mail')
    await press('Add a variable')
    await main.getByRole('combobox', { name: 'Variable name' }).fill('Enlace del spa')
    await fill('Value', 'https://mar.example/spa', main)
    await expectText(main, '{{ property.variables.enlaceDelSpa }}')
    await main.getByLabel('Quiet hours').check()
    await fill('Until', '09:30', main)
    await main.getByLabel('Frequency cap').check()
    await fill('Most messages', '2', main)
    await press('Save the changes')
    await expectText(main, 'Write one address')
    await fill('Address for replies', 'ayuda@mar.example', main)
    await press('Save the changes')
    await page.getByText('The hotel was saved.').waitFor()
    expect(await api.ok('GET', '/properties/mar')).toEqual({
      ...{ id: 'mar', name: 'Mar Azul', timeZone: 'Europe/Madrid', language: 'es', country: 'ES' },
      ...{ from: 'Recepción <hola@mar.example>', replyTo: 'ayuda@mar.example', channel: 'mail' },
      variables: { enlaceDelSpa: 'https://mar.example/spa' },
      quietHours: { from: '22:00', to: '09:30' },
      frequencyCap: { messages: 2, hours: 24 },
    })
    await page.reload()
    await expectText(main, 'enlaceDelSpa')
    await expectWellMade(page, 'hotel-en')
    const spanish = await openConsole(served, '/t/acme/properties/mar', { locale: 'es-ES' })
    await screenshot(spanish, 'hotel-es')
  })

  it('keeps what a colleague changes between two saves of a hotel', async () => {
    const { api, ...served } = await hotelGroup(stage(), { mar: 'Mar Azul' })
    const page = await openConsole(served, '/t/acme/properties/mar')
    const { main, fill, press } = hotelSteps(page)
    const stored = () => api.ok('GET', '/properties/mar')
    await fill('Address for replies', 'mine@mar.example', main)
    await press('Save the changes')
    await page.getByText('The hotel was saved.').waitFor()
    const { id, ...settings } = await stored()
    await api.ok('PUT', '/properties/mar', { ...settings, name: 'Mar', replyTo: 'new@mar.example' })
    await main.getByRole('heading', { name: 'Mar', exact: true }).waitFor()
    await fill('Sender name', 'Recepción', main)
    await press('Save the changes')
    await expect.poll(stored).toMatchObject({ from: 'Recepción <hola@mar.example>' })
    expect((await stored()).replyTo).toBe('new@mar.example')
  })

  it('tests a connection, never shows a password again, and keeps it through an edit', async () => {
    const login = { user: 'grupo', pass: 'the right password' }
    const { api, mail, ...served } = await emptyAccount(stage(), { login })
    const settings = { name: 'Mar', timeZone: 'UTC', language: 'en', from: 'hi@mar.example' }
    await api.ok('PUT', '/properties/mar', settings)
    const page = await openConsole(served, '/t/acme/properties')
    const { main, dialog, fill, press, submit, connectMail } = hotelSteps(page)
    await connectMail({ port: mail.port, login: { ...login, pass: 'a wrong one' } })
    await expectText(main.getByRole('alert'), /The connection failed.*did not accept the user/s)
    await press('Edit')
    await fill('Password', login.pass)
    await submit()
    await expectText(main, 'The connection works')
    expect(await main.getByRole('alert').count()).toBe(0)
    await press('Edit')
    expect(await dialog.getByLabel('Password').inputValue()).toBe('')
    await fill('Name', MARKUP)
    await expectWellMade(page, 'channel-form-en')
    await submit()
    await main.getByRole('group', { name: MARKUP }).waitFor()
    await press('Test the connection')
    await expectText(main, 'The connection works')
    expect(mail.mails).toEqual([])

    await press('Add a Twilio account')
    await fill('Name', 'Texts')
    await fill('Account SID', 'AC123')
    await fill('Auth token', 'the-token')
    await fill('SMS sender', '+34600111222')
    await submit()
    await press('Add a signing secret')
    await fill('Name', 'CRM')
    await press('Save the channel')
    await expectText(dialog, 'whsec_')
    await press('I have saved it')
    await expectText(main, 'Its secret is stored')
    expect(await page.content()).not.toMatch(/whsec_|the-token|the right password/)
    expect((await api.ok('GET', '/channels')).items).toMatchObject(
      ['crm', 'mail', 'texts'].map((id) => ({ id, default: true, hasCredential: true })),
    )
    await expectWellMade(page, 'channels-en')
  })
})
