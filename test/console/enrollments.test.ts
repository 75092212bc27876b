import { readFileSync } from 'node:fs'
import { expect, it } from 'vitest'
import { expectText, inBrowser, openConsole, screenshot } from '../support/browser.ts'
import { checkIn, expectWellMade, hotelGroup, hotelSteps, MARKUP } from './hotel-steps.ts'

const JOURNEY = {
  name: 'Welcome',
  property: 'mar',
  trigger: {
    event: 'guest.checked_in',
    filter: [{ field: 'reservation.status', op: 'eq', value: 'checked_in' }],
    dedupe: { mode: 'window', hours: 336 },
  },
  steps: [
    { id: 'info', name: 'Information', type: 'email', subject: 'Hello', body: 'Welcome' },
    {
      id: 'offer',
      name: 'Offer',
      type: 'email',
      subject: 'Spa',
      body: 'Come',
      purpose: 'marketing',
    },
    { id: 'settle', type: 'wait', for: '4h' },
    { id: 'ask', type: 'email', subject: 'All well?', body: 'Tell us' },
  ],
}

const FAULTS = { 'bea@example.com': 550, 'carl@example.com': 'accept and drop' }
const ENROLLMENTS = '/t/acme/journeys/welcome/enrollments'

inBrowser('Enrollments and guests', (stage) => {
  /** Ana's first email was sent, Bea's was refused, and Carl's is in doubt. All three now wait. */
  async function withGuests() {
    const account = await hotelGroup(
      stage(),
      { mar: 'Mar Azul' },
      { fault: ({ to }) => FAULTS[to] },
    )
    const { api } = account
    async function publish(journey) {
      await api.ok('PUT', '/journeys/welcome', journey)
      await api.ok('POST', '/journeys/welcome/publish', {})
    }
    await publish(JOURNEY)
    await api.ok('POST', '/events', [
      checkIn('mar', 'Ana', {
        guest: { lastName: 'Núñez', phone: '+34600111222', language: 'es' },
      }),
      checkIn('mar', 'Bea'),
      checkIn('mar', 'Carl', { guest: { lastName: MARKUP } }),
    ])
    const waiting = () => api.ok('GET', '/journeys/welcome/enrollments?step=settle')
    await expect.poll(async () => (await waiting()).items).toHaveLength(3)
    const of = async (guest) => (await waiting()).items.find((each) => each.guest === guest)
    return { ...account, publish, of }
  }

  it('says what became of each message, and sends again only what never left', async () => {
    const { mail, of, ...served } = await withGuests()
    const page = await openConsole(served, ENROLLMENTS)
    const { main, open, press, pick, submit } = hotelSteps(page)
    await expectText(main.getByRole('row', { name: 'Bea' }), '1 skipped · 1 failed')
    await expectWellMade(page, 'enrollments-en')
    await pick('What happened at the step', 'In doubt')
    await expect.poll(() => main.locator('tbody tr').count()).toBe(1)
    await open(`Carl ${MARKUP}`)
    await expectText(
      main,
      /Information\s+In doubt.*Offer\s+Skipped.*not consented to marketing.*Wait: 4 hours/s,
    )
    await expectWellMade(page, 'enrollment-en')
    await open('Settle the doubt')
    const { effect } = (await of('carl')).steps[0]
    await page.waitForURL(`**/effects/${effect}`)
    await press('Confirm it happened')
    await submit()
    expect((await served.api.ok('GET', `/effects/${effect}`)).certainty).toBe('confirmed')

    mail.fault = undefined
    await page.goto(served.url + ENROLLMENTS)
    await press('Send failed messages again')
    await submit()
    await expectText(main.getByRole('row', { name: 'Bea' }), '1 sent')
    expect(mail.mails.map(({ to }) => to).sort()).toEqual(
      ['ana', 'bea', 'carl'].map((id) => `${id}@example.com`),
    )
  })

  it('moves the chosen enrollments only to a version that differs in text, and stops one', async () => {
    const { publish, of, ...served } = await withGuests()
    await publish({
      ...JOURNEY,
      steps: JOURNEY.steps.with(3, { ...JOURNEY.steps[3], body: 'Mended' }),
    })
    await publish({ ...JOURNEY, steps: JOURNEY.steps.with(2, { ...JOURNEY.steps[2], for: '1h' }) })
    const page = await openConsole(served, ENROLLMENTS, { locale: 'es-ES' })
    const { main, dialog, open, press, fill, submit } = hotelSteps(page, 'es')
    await main.getByLabel('Elegir a Ana Núñez').check()
    await screenshot(page, 'enrollments-es')
    await press('Pasar a otra versión')
    await press('Pasar las inscripciones')
    await expectText(dialog.getByRole('alert'), 'No se ha pasado a nadie')
    await expectWellMade(page, 'move-es')
    await dialog.getByRole('combobox').click()
    await page.getByRole('option', { name: /^Versión 2 ·/ }).click()
    await fill('Nota', 'Enlace corregido')
    await submit()
    expect([(await of('ana')).version, (await of('bea')).version]).toEqual([2, 1])

    await open('Ana Núñez')
    await press('Detener la inscripción')
    await submit()
    await expectText(main, /la pasó de la versión 1 a la 2\.\s+Enlace corregido.*la detuvo/s)
    expect([(await of('ana')).status, (await of('bea')).status]).toEqual(['stopped', 'active'])
    await screenshot(page, 'enrollment-es')
  })

  it('gives the reason of every outcome, and leads from a duplicate to what absorbed it', async () => {
    const { api, of, ...served } = await withGuests()
    await api.ok('POST', '/events', [
      checkIn('mar', 'Ana', { id: 'resync' }),
      checkIn('mar', 'Dora', { reservation: { status: 'pending' } }),
    ])
    await api.ok('POST', '/journeys/welcome/pause', {})
    await api.ok('POST', '/events', checkIn('mar', 'Eva'))
    const page = await openConsole(served, '/t/acme/journeys/welcome/outcomes', { locale: 'es-ES' })
    const { main, open, press } = hotelSteps(page, 'es')
    await expectText(
      main.getByRole('row', { name: 'Dora' }),
      'No cumple la condición sobre «Estado de la reserva»',
    )
    await expectText(main.getByRole('row', { name: 'Eva' }), 'El recorrido estaba en pausa')
    await expectWellMade(page, 'outcomes-es')
    await screenshot(await openConsole(served, '/t/acme/journeys/welcome/outcomes'), 'outcomes-en')
    await press('Duplicado · 1')
    await expect.poll(() => main.locator('tbody tr').count()).toBe(1)
    await open('Ver la inscripción que lo absorbió')
    await page.waitForURL(`**/enrollments/${(await of('ana')).id}`)

    const { key } = await served.withRole('viewer')
    const viewer = await openConsole(served, ENROLLMENTS, { key })
    await expectText(viewer.getByRole('table'), 'Bea')
    expect(await viewer.getByRole('button', { name: /Actions for|again/ }).count()).toBe(0)
  })

  it("says on a guest's page why a message failed, or why an event started nothing", async () => {
    const { api, ...served } = await withGuests()
    await api.ok('POST', '/events', checkIn('mar', 'Bea', { id: 'out', type: 'guest.checked_out' }))
    const page = await openConsole(served, '/t/acme/guests/bea')
    await expectText(
      page.getByRole('list', { name: 'Timeline' }),
      /No published journey started with this. “Welcome” starts with “Check-in”.*refused the recipient’s address/s,
    )
  })

  it('finds a guest, records consent, exports them, and erases them only once it is understood', async () => {
    const { api, ...served } = await withGuests()
    const page = await openConsole(served, '/t/acme/guests', { timezoneId: 'America/Mexico_City' })
    const { main, dialog, press, submit, openGuest } = hotelSteps(page)
    await expectText(main.getByRole('table'), MARKUP)
    await expectWellMade(page, 'guests-en')
    await screenshot(await openConsole(served, '/t/acme/guests', { locale: 'es-ES' }), 'guests-es')
    await openGuest('nunez', 'Ana Núñez')
    await expectText(
      main.getByRole('table'),
      /Mar Azul\s+r-ana\s+Mar 1, 2027\s+Mar 4, 2027\s+Checked in/,
    )
    await expectText(main.getByRole('list', { name: 'Timeline' }), /Information\s+Sent.*Check-in/s)
    await press('Record a yes')
    await submit()
    expect((await api.ok('GET', '/guests/ana')).consent.marketing).toBe(true)
    await expectWellMade(page, 'guest-en')
    await screenshot(
      await openConsole(served, '/t/acme/guests/carl', { locale: 'es-ES' }),
      'guest-es',
    )

    const download = page.waitForEvent('download')
    await main.getByRole('link', { name: 'Export their data' }).click()
    const exported = JSON.parse(readFileSync(await (await download).path(), 'utf8'))
    expect(exported).toMatchObject({ email: 'ana@example.com', reservations: [{ id: 'r-ana' }] })

    await press('Erase the guest')
    await expectText(dialog, '1 enrollment under way ends')
    expect(await dialog.getByRole('button', { name: 'Erase for good' }).isDisabled()).toBe(true)
    await dialog.getByRole('checkbox').check()
    await expectWellMade(page, 'erase-en')
    await submit()
    await expect.poll(() => main.locator('tbody tr').count()).toBe(2)
    expect((await api.send('GET', '/guests/ana')).status).toBe(404)
  })
})
