import { expect, it } from 'vitest'
import { expectAccessible, expectText, inBrowser, PHONE, screenshot } from '../support/browser.ts'
import { email, hotel } from './builder-hotel.ts'
import {
  addCondition,
  addEmail,
  addStep,
  buildWelcome,
  canvas,
  card,
  chooseDuplicateRule,
  field,
  insertVariable,
  openTrigger,
  panel,
  publish,
  saved,
  setSpan,
} from './builder-steps.ts'

const id = expect.any(String)

inBrowser('The journey builder', (stage) => {
  it('builds and publishes the three-step welcome from nothing, with no JSON typed', async () => {
    const { open, stored } = await hotel(stage, { trigger: { event: '' } })
    const page = await open()
    await buildWelcome(page)
    await publish(page)
    const { state, version, published } = await stored()
    expect([state, version]).toEqual(['live', 1])
    expect(published).toEqual({
      name: 'Welcome',
      property: 'mar-azul',
      trigger: { event: 'guest.checked_in', dedupe: { mode: 'window', hours: 336 } },
      steps: [
        {
          ...{ id, type: 'email', name: 'Information', subject: 'Welcome to {{ property.name }}' },
          body: 'Hello, {{ guest.firstName }}. Breakfast is at 8.',
        },
        { id, type: 'wait', for: '4h' },
        {
          ...{ id, type: 'email', name: 'Services', subject: 'Our services' },
          ...{ body: 'Book a table with us.', purpose: 'marketing' },
        },
        { id, type: 'wait', until: { date: 'reservation.departure', days: -1, time: '10:00' } },
        { id, type: 'email', name: 'Satisfaction', subject: 'How is your stay?', body: 'Tell us.' },
      ],
    })
  })

  it('puts a step in the path of a branch that it was added to, and keeps reading order', async () => {
    const { open, stored } = await hotel(stage, { steps: [email('bye', 'Goodbye')] })
    const page = await open()
    await addStep(page, 'Branch', 'at the start')
    await addCondition(panel(page), 'Guest’s language', 'German')
    const letter = { name: 'Hallo', subject: 'Hallo', body: 'Guten Tag.' }
    await addEmail(page, letter, 'at the start of “Guest’s language')
    await saved(page)
    const when = [{ field: 'guest.language', op: 'eq', value: 'de' }]
    expect((await stored()).draft.steps).toEqual([
      { id, type: 'branch', branches: [{ when, steps: [{ id, type: 'email', ...letter }] }] },
      email('bye', 'Goodbye'),
    ])
    await expectText(canvas(page), /Branch.*Hallo.*Everyone else.*Goodbye.*End/s)
  })

  it('has a form for every other kind of step', async () => {
    const { open, stored } = await hotel(stage)
    const page = await open()
    await addStep(page, 'SMS')
    await field(page, 'Message').fill('Your room is ready')
    await panel(page).getByRole('button', { name: 'Add a language' }).click()
    await page.getByRole('menuitem', { name: 'Spanish' }).click()
    await field(page, 'Message').fill('Tu habitación está lista')
    await expectText(page.getByRole('group', { name: 'Preview' }), 'Tu habitación está lista')
    await addStep(page, 'WhatsApp')
    await field(page, 'Approved template').fill('HX1')
    await panel(page).getByRole('button', { name: 'Fill in a blank' }).click()
    await insertVariable(page, 'Blank 1', 'Room')
    await addStep(page, 'Webhook')
    await field(page, 'Address').fill('https://crm.example/in')
    await field(page, 'The receiver ignores repeats').check()
    await addStep(page, 'Wait for an event')
    await field(page, 'Event').selectOption({ label: 'Check-out' })
    await setSpan(page, 'Wait at most', 90, 'minutes')
    await addStep(page, 'A/B test')
    await field(page, 'Share of guests').first().fill('70')
    await expectText(card(page, 'A/B test'), 'The shares add up to 120%')
    await saved(page)
    const translations = { es: { body: 'Tu habitación está lista' } }
    expect((await stored()).draft.steps).toEqual([
      { id, type: 'sms', body: 'Your room is ready', translations },
      { id, type: 'whatsapp', template: 'HX1', variables: { 1: '{{ reservation.room }}' } },
      { id, type: 'webhook', url: 'https://crm.example/in', idempotent: true },
      { id, type: 'waitForEvent', event: 'guest.checked_out', timeout: '90m' },
      { id, type: 'split', branches: [70, 50].map((percent) => ({ percent, steps: [] })) },
    ])
    await screenshot(page, 'builder-split')
  })

  it('shows an unknown variable on its node and at its field, and does not publish it', async () => {
    const { open, stored } = await hotel(stage, { steps: [email('info', 'Information')] })
    const page = await open('?step=info')
    await field(page, 'Subject').fill('Hello, {{ guest.fristName }}')
    const error = 'There is no variable “guest.fristName”. Did you mean “guest.firstName”?'
    await expectText(card(page, 'Information'), error)
    await expectText(panel(page), error)
    expect(await field(page, 'Subject').getAttribute('aria-invalid')).toBe('true')
    await expectAccessible(page)
    await page.getByRole('button', { name: 'Publish', exact: true }).click()
    await expectText(page.getByRole('dialog'), error)
    await saved(page)
    expect(await page.getByRole('button', { name: 'Publish version 1' }).isDisabled()).toBe(true)
    expect((await stored()).version).toBeNull()
  })

  it("fills in a hotel's variable from the text that wants it, and explains a lost endif", async () => {
    const subject =
      'Hi{% if property.variables.wifi %}, use {{ property.variables.wifi }}{% endif %}'
    const body =
      '{% if property.variables.guideUrl %}[Guide]({{ property.variables.guideUrl }}){% endif %}'
    const { api, open } = await hotel(stage, {
      steps: [email('info', 'Information', { subject, body })],
    })
    const { id, ...before } = await api.ok('GET', '/properties/mar-azul')
    const page = await open('?step=info')
    await page.getByRole('button', { name: 'Fill in for this hotel' }).click()
    await page.getByLabel('Wi-Fi').fill('MarAzul-5G')
    await page.getByLabel('Link to the hotel guide').fill('www.marazul.example/guia')
    await page.getByRole('button', { name: 'Save the details' }).click()
    await expectText(panel(page), 'Hi, use MarAzul-5G')
    expect(await api.ok('GET', '/properties/mar-azul')).toEqual({
      id,
      ...before,
      variables: { wifi: 'MarAzul-5G', guideUrl: 'https://www.marazul.example/guia' },
    })
    await field(page, 'Subject').fill(subject.replace('{% endif %}', ''))
    await expectText(card(page, 'Information'), 'has lost its {% endif %}')
  })

  it('warns of a duplicate rule that would swallow a second booking', async () => {
    const { open } = await hotel(stage, { steps: [email('info', 'Information')] })
    const page = await open()
    await openTrigger(page)
    await field(page, 'Event').selectOption({ label: 'New reservation' })
    await addCondition(panel(page), 'Reservation status', 'Confirmed')
    const warning = panel(page).getByText('really books again within 14 days gets nothing')
    await warning.waitFor()
    await expectText(card(page, 'Start: New reservation'), '1 warning')
    await expectAccessible(page)
    await screenshot(page, 'builder-trigger')
    await chooseDuplicateRule(page, 'Once per reservation')
    await warning.waitFor({ state: 'detached' })
  })

  it('simulates a stay in local time without sending, and a test sends one message', async () => {
    const until = { date: 'reservation.departure', days: -1, time: '10:00' }
    const steps = [
      email('info', 'Information'),
      { id: 'last', type: 'wait', until },
      email('offer', 'Offer', { purpose: 'marketing' }),
    ]
    const { open, mail } = await hotel(stage, { steps })
    const page = await open('?panel=simulate')
    await field(page, 'Departure').fill('2037-03-05')
    await field(page, 'Arrival').fill('2037-03-02')
    await field(page, 'Accepts marketing').selectOption('no')
    await expectText(panel(page), /Mon, Mar 2, 3:00\sPM\s+Information: About info\s+Would be sent/)
    await expectText(panel(page), /Mar 4, 10:00\sAM\s+Offer\s+Would be skipped\s+The guest has not/)
    await expectAccessible(page)
    await screenshot(page, 'builder-simulate')
    expect(mail.connections).toBe(0)

    await card(page, 'Information').click()
    await page.getByRole('button', { name: 'Send me a test' }).click()
    await page.getByLabel('Your email address').fill('crm@marazul.example')
    await page.getByRole('button', { name: 'Send the test' }).dblclick()
    await page.getByRole('button', { name: 'Send the test' }).waitFor({ state: 'detached' })
    await expectText(panel(page), 'The test was sent.')
    expect(mail.mails).toMatchObject([{ to: 'crm@marazul.example', subject: 'About info' }])
  })

  it('keeps markup as text, and loads nothing that a message points to', async () => {
    const markup = '<img src=x onerror=alert(1)><b>bold</b>'
    const body = `${markup}\n\n![The pool](https://photos.example/pool.jpg)`
    const steps = [email('info', markup, { subject: markup, body })]
    const { open } = await hotel(stage, { name: markup, steps })
    const page = await open('?step=info')
    const letter = page.frameLocator('iframe[sandbox=""]').locator('body')
    await expectText(letter, markup)
    await expectText(letter, 'The pool')
    await expectText(page.getByRole('heading', { level: 1 }), markup)
    await expectText(canvas(page), markup)
    expect(await page.locator('main').locator('img, b').count()).toBe(0)
    expect(await letter.locator('img, b').count()).toBe(0)
  })

  it('counts guests on each node, and fills a phone with the form, in Spanish', async () => {
    const { api, engine, open, mail, definition } = await hotel(stage)
    const { items } = await api.ok('GET', '/properties/mar-azul/starters?language=es')
    const [first, ...rest] = items.find(({ journey }) => journey.steps.length >= 5).journey.steps
    const when = [{ field: 'reservation.nights', op: 'gte', value: 3 }]
    const fork = { id: 'long', type: 'branch', branches: [{ when, steps: rest }] }
    await api.ok('PUT', '/journeys/welcome', {
      ...definition,
      language: 'es',
      steps: [first, fork],
    })
    await api.ok('POST', '/journeys/welcome/publish', {})
    await engine.work()
    const guest = { id: 'g-7', email: 'ana@guest.example' }
    await api.ok('POST', '/events', { type: 'guest.checked_in', property: 'mar-azul', guest })
    const page = await open(`?step=${first.id}`, { locale: 'es-ES' })
    await expectText(canvas(page), /Entraron\s+1\s+Esperan\s+0\s+Enviados\s+1\s+Omitidos\s+0/)
    expect(mail.mails).toHaveLength(1)
    await screenshot(page, 'builder-email-es')

    await page.setViewportSize(PHONE)
    const sheet = page.getByRole('dialog', { name: 'Correo' })
    await expect.poll(() => sheet.boundingBox()).toMatchObject(PHONE)
    await sheet.getByRole('button', { name: 'Listo' }).click()
    await sheet.waitFor({ state: 'detached' })
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(PHONE.width)
    await expectAccessible(page)
    await screenshot(page, 'builder-canvas-es')
  })
})
