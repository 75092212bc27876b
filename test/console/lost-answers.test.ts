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

inBrowser('A form whose answer is lost, sent again,', (stage) => {
  it.each(Object.keys(FORMS))('adds one to the %s, as it was last typed', async (list) => {
    const [path, button, fields] = FORMS[list]
    const { api, ...served } = await hotelGroup(stage(), { mar: 'Mar Azul' })
    const read = async () => (await api.ok('GET', `/${list}`)).items
    const before = await read()
    const page = await openConsole(served, `/t/acme/${path}`)
    const { words, main, dialog, fill, press } = hotelSteps(page)
    const send = () => dialog.locator('[type=submit]').click()
    await press(button(words))
    for (const [label, value] of Object.entries({ Name: 'Sol', ...fields }))
      await fill(label, value)

    let lost = 0
    await page.route(`**/${list}/*`, async (route) => {
      if (route.request().method() !== 'PUT' || lost === 2) return route.fallback()
      await route.fetch()
      await route.abort()
      lost++
    })
    await send()
    await expectText(dialog, 'The server did not answer')
    // The page behind has read it by now, and the form must not take it for a namesake.
    await expectText(main, /\bSol\b/)
    await send()
    await expect.poll(() => lost).toBe(2)

    await fill('Name', 'Sol y Luna')
    await send()
    await dialog.locator('[type=submit]').waitFor({ state: 'detached' })
    const added = (await read()).filter(({ id }) => !before.some((each) => each.id === id))
    expect(added).toMatchObject([{ id: expect.stringMatching(/^sol(-mar)?$/), name: 'Sol y Luna' }])
  })
})
