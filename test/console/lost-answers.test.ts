import { expect, it } from 'vitest'
import { expectText, inBrowser, openConsole } from '../support/browser.ts'
import { hotelGroup, hotelSteps } from './hotel-steps.ts'

/** By the list that each form adds to: its page, its button, and what else it needs. */
const FORMS = {
  properties: ['properties', ({ hotels }) => hotels.new, { 'Sender email': 'hola@sol.example' }],
  journeys: ['journeys', ({ journeys }) => journeys.new.open, {}],
  channels: ['settings/channels', () => 'Add a signing secret', {}],
  sources: ['settings/sources', () => 'Connect a hotel system', { 'Client ID': 'a', Secret: 'b' }],
}

/** Opens a form, names it Sol and sends it. The answer is lost, after or before it is saved. */
async function sentInVain(stage, list, { saved }) {
  const [path, button, fields] = FORMS[list]
  const { api, ...served } = await hotelGroup(stage, { mar: 'Mar Azul' })
  const read = async () => (await api.ok('GET', `/${list}`)).items
  const before = await read()
  const page = await openConsole(served, `/t/acme/${path}`)
  const { words, main, dialog, fill, press } = hotelSteps(page)
  const submit = dialog.locator('[type=submit]')
  await press(button(words))
  for (const [label, value] of Object.entries({ Name: 'Sol', ...fields })) await fill(label, value)

  let isLost = false
  await page.route(`**/${list}/*`, async (route) => {
    if (route.request().method() !== 'PUT' || isLost) return route.fallback()
    isLost = true
    if (saved) await route.fetch()
    await route.abort()
  })
  await submit.click()
  await expectText(dialog, 'The server did not answer')

  const sendAgain = async () => {
    await submit.click()
    await submit.waitFor({ state: 'detached' })
    return (await read()).filter(({ id }) => !before.some((each) => each.id === id))
  }
  return { api, main, fill, sendAgain }
}

inBrowser('A form whose answer is lost, sent again,', (stage) => {
  it.each(Object.keys(FORMS))('adds just one to the %s', async (list) => {
    const { main, sendAgain } = await sentInVain(stage(), list, { saved: true })
    // The page behind has read it by now, and the form must not take it for a namesake.
    await expectText(main, /\bSol\b/)
    expect(await sendAgain()).toMatchObject([
      { id: expect.stringMatching(/^sol(-mar)?$/), name: 'Sol' },
    ])
  })

  it('leaves alone the hotel that a colleague has made under its first name', async () => {
    const { api, fill, sendAgain } = await sentInVain(stage(), 'properties', { saved: false })
    const theirs = { name: 'Sol', timeZone: 'America/Lima', language: 'es', from: 'a@sol.example' }
    await api.ok('PUT', '/properties/sol', theirs)
    await fill('Name', 'Sol y Luna')
    expect(await sendAgain()).toMatchObject([
      { id: 'sol', ...theirs },
      { id: 'sol-y-luna', name: 'Sol y Luna' },
    ])
  })
})
