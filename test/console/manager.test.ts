import { journeys } from 'certeza/journeys'
import { createTestEngine } from 'certeza/testing'
import iconv from 'iconv-lite'
import { expect, it, onTestFinished } from 'vitest'
import { idle } from '../journeys/support.ts'
import { expectText, inBrowser, openConsole } from '../support/browser.ts'
import { postgresUrl } from '../support/engine.ts'
import { serve } from '../support/server.ts'
import { mailServer } from '../support/smtp.ts'
import * as builder from './builder-steps.ts'
import { hotelSteps } from './hotel-steps.ts'

const [SPA, PAUSED, PER_STAY] = ['Sierra', 'Dunas', 'Faro']
const UNCHANGED = 'Mar Olivar Muralla Naranjos Río Volcán Cenote Jacaranda Puerto'.split(' ')
const HOTELS = [...UNCHANGED, SPA, PAUSED, PER_STAY]
const UNSUBSCRIBE = 'Unsubscribe from these messages: LINK'
const SPA_TEXT = 'Our spa opens at ten.'

const domainOf = (hotel) => `h${HOTELS.indexOf(hotel)}.example`

// In every hotel Ana has two rooms, and Íñigo has one and wants no marketing.
const FILE = [
  'Hotel;Localizador;Nombre;Apellidos;Correo;Llegada;Salida;Estado;Acepta publicidad',
  ...HOTELS.flatMap((hotel) =>
    [
      ['A-1', 'Ana', 'Ruiz', 'ana', 'Sí'],
      ['A-2', 'Ana', 'Ruiz', 'ana', 'Sí'],
      ['B-1', 'Íñigo', 'Peña', 'inigo', 'No'],
    ].map(
      ([id, first, last, user, consent]) =>
        `${hotel};${id};${first};${last};${user}@${domainOf(hotel)};15/03/2027;18/03/2027;In-House;${consent}`,
    ),
  ),
].join('\r\n')

function mailDueAt(hotel) {
  if (hotel === PAUSED) return []
  const mail = (user, subject, body) =>
    `hola@${domainOf(hotel)} > ${user}@${domainOf(hotel)}: ${subject}: ${body}`
  const stay = (user, name) => [
    mail(user, `Welcome to ${hotel}`, `Hello, ${name}. Breakfast is at 8.`),
    mail(user, 'How is your stay?', 'Tell us.'),
  ]
  const services = `Book a table with us.${hotel === SPA ? ` ${SPA_TEXT}` : ''}`
  const anas = [...stay('ana', 'Ana'), mail('ana', 'Our services', `${services} ${UNSUBSCRIBE}`)]
  return [...anas, ...(hotel === PER_STAY ? anas : []), ...stay('inigo', 'Íñigo')]
}

/** On one line, without the hotel's name that ends it. */
function received({ from, to, subject, text }) {
  const hotel = HOTELS.find((each) => from.endsWith(`@${domainOf(each)}`))
  const body = text
    .slice(0, text.lastIndexOf(hotel))
    .replace(/[\s-]+$/, '')
    .replaceAll(/\s+/g, ' ')
    .replace(/http:\S+\/unsubscribe\/\w+/, 'LINK')
  return `${from} > ${to}: ${subject}: ${body}`
}

inBrowser('A manager with twelve hotels and no programmer', () => {
  it("goes from an empty account to each hotel's guests getting its own mail, once", async () => {
    const now = new Date('2027-03-15T14:00:00Z')
    const engine = await createTestEngine({ database: postgresUrl, workflows: [idle], now })
    onTestFinished(() => engine.close())
    const smtp = await mailServer()
    const served = await serve(engine, { modules: [journeys()] })
    const page = await openConsole(served, '/t/acme')
    const steps = hotelSteps(page)

    await steps.addHotels(
      HOTELS.map((name, at) => ({ name, from: `hola@${domainOf(name)}`, city: !at && 'Madrid' })),
    )
    await steps.connectMail({ port: smtp.port })
    await steps.newJourney({ hotel: 'Muralla', name: 'Welcome' })
    await builder.buildWelcome(page)
    await steps.tab('group')
    await steps.clone()
    await expectText(steps.main, 'In 12 hotels')

    await steps.openJourney(SPA, 'Welcome')
    await builder.addParagraph(page, 'Services', SPA_TEXT)
    await builder.saved(page)
    await steps.openJourney(PER_STAY, 'Welcome')
    await builder.openTrigger(page)
    await builder.chooseDuplicateRule(page, 'Once per reservation')
    await builder.saved(page)
    await steps.tab('group')
    await steps.publish()
    await steps.pause([PAUSED])

    await steps.open('Imports')
    const buffer = iconv.encode(FILE, 'windows-1252')
    await page
      .locator('input[type=file]')
      .setInputFiles({ name: 'llegadas.csv', mimeType: 'text/csv', buffer })
    await page.getByLabel('Load, and send messages').check()
    await steps.press('Import 36 rows')
    await expectText(steps.main, 'Loaded')

    await engine.skip('4d')
    expect(smtp.mails.map(received).sort()).toEqual(HOTELS.flatMap(mailDueAt).sort())

    const { items } = await served.api.ok('GET', '/journeys/welcome-muralla/clones')
    const original = await served.api.ok('GET', '/journeys/welcome-muralla')
    const same = []
    for (const { id, property } of items) {
      const { published, state } = await served.api.ok('GET', `/journeys/${id}`)
      const isSame =
        JSON.stringify(published) === JSON.stringify({ ...original.published, property })
      if (isSame && state === 'live')
        same.push((await served.api.ok('GET', `/properties/${property}`)).name)
    }
    expect(same.sort()).toEqual(UNCHANGED.toSorted())
  }, 600_000)
})
