import { expect, it } from 'vitest'
import { expectText, inBrowser, openConsole, screenshot } from '../support/browser.ts'
import { expectWellMade, hotelGroup, hotelSteps, MARKUP } from './hotel-steps.ts'

const HOTELS = { mar: 'Mar Azul', sierra: 'Sierra', faro: 'El Faro', odd: MARKUP }

inBrowser("A journey's group", (stage) => {
  async function withWelcome() {
    const account = await hotelGroup(stage(), HOTELS)
    const { api } = account
    const { items } = await api.ok('GET', '/properties/mar/starters')
    await api.ok('PUT', '/journeys/welcome-mar', items.find(({ id }) => id === 'welcome').journey)
    const read = (hotel) => api.ok('GET', `/journeys/welcome-${hotel}`)
    async function edit(hotel, change) {
      const { draft } = await read(hotel)
      change(draft)
      await api.ok('PUT', `/journeys/welcome-${hotel}`, draft)
    }
    async function states() {
      const { items } = await api.ok('GET', '/journeys')
      return Object.fromEntries(items.map(({ property, state }) => [property, state]))
    }
    return { ...account, read, edit, states }
  }

  it("copies a step to the chosen clones, and spares a hotel's own text", async () => {
    const { read, edit, ...served } = await withWelcome()
    const page = await openConsole(served, '/t/acme/journeys/welcome-mar/group', {
      locale: 'es-ES',
    })
    const steps = hotelSteps(page, 'es')
    await steps.clone()
    await expectText(steps.main, 'Todos los borradores son iguales')
    await steps.publish()

    await edit('sierra', (draft) => {
      draft.steps[2].body += `\n\nNuestro spa abre a las diez. ${MARKUP.replace('{{count}}', '')}`
      draft.steps[1].for = '2h'
      draft.trigger.dedupe = { mode: 'entity', entity: 'reservation', hours: 336 }
    })
    await edit('mar', (draft) => {
      draft.steps[2].subject = 'Planes para disfrutar de tu estancia'
    })
    await page.reload()
    const sierra = page.locator('section', { hasText: 'Qué cambia en Sierra' })
    await expectText(sierra.locator('ins'), 'Nuestro spa abre a las diez. <img src=x')
    await expectText(sierra.locator('del'), 'Planes')
    await expectText(
      sierra,
      /Sierra\s+Una vez por reserva en 14 días\s+Mar Azul\s+Una vez por huésped/,
    )
    await expectText(sierra, /Sierra\s+2 horas\s+Mar Azul\s+4 horas/)
    await expectWellMade(page, 'group-es')
    await screenshot(await openConsole(served, '/t/acme/journeys/welcome-sierra/group'), 'group-en')

    await steps.startCopying('Servicios')
    await expectText(steps.dialog, /Sierra\s+Tiene su propia versión/)
    await expectWellMade(page, 'copy-es')
    await steps.submit()
    await sierra.waitFor()
    await expect.poll(() => page.getByText('Qué cambia en').count()).toBe(1)
    expect(await read('faro')).toMatchObject({ version: 1, draftDiffers: true })
    await steps.publish(['Mar Azul', 'El Faro', MARKUP])
    for (const hotel of ['mar', 'faro', 'odd']) {
      expect((await read(hotel)).published.steps[2].subject).toMatch(/^Planes/)
    }
    const own = await read('sierra')
    expect(own.version).toBe(1)
    expect(own.draft.steps[2].body).toContain('Nuestro spa')
  })

  it('warns before publishing a clone where its hotel already sends the like', async () => {
    const { api, read, ...served } = await withWelcome()
    const { draft } = await read('mar')
    await api.ok('PUT', '/journeys/older', { ...draft, name: 'Older', property: 'faro' })
    await api.ok('POST', '/journeys/older/publish')
    const steps = hotelSteps(await openConsole(served, '/t/acme/journeys/welcome-mar/group'))
    await steps.clone(['Sierra', 'El Faro'])
    await steps.press('Publish drafts')
    const warnings = steps.dialog.getByText('already has')
    await expectText(warnings, /^El Faro already has “Older”.*$/)
    await steps.tick(['Mar Azul', 'Sierra'])
    await warnings.waitFor({ state: 'detached' })
  })

  it('publishes all or none, and pauses, resumes and archives only where asked', async () => {
    const { api, edit, states, ...served } = await withWelcome()
    const page = await openConsole(served, '/t/acme/journeys/welcome-mar/group')
    const steps = hotelSteps(page)
    await steps.clone(['Sierra', 'El Faro'])
    await expectText(steps.main, 'In 3 hotels')
    await edit('sierra', (draft) => {
      draft.steps[0].body = 'El spa: {{ property.variables.spa }}'
    })
    await steps.press('Publish drafts')
    await steps.press('Publish in 3 hotels')
    await expectText(steps.dialog, /Nothing was published.*“spa”, which Sierra does not have/s)
    await expectWellMade(page, 'publish-en')
    expect(await states()).toEqual({ mar: 'draft', sierra: 'draft', faro: 'draft' })
    await steps.tick(['Mar Azul', 'El Faro'])
    await steps.submit()
    await steps.pause()
    expect(await states()).toEqual({ mar: 'paused', sierra: 'draft', faro: 'paused' })
    await expect.poll(() => steps.main.getByRole('table').getByText('Paused').count()).toBe(2)
    await steps.resume(['El Faro'])
    expect(await states()).toEqual({ mar: 'paused', sierra: 'draft', faro: 'live' })

    await steps.newJourney({ hotel: 'Mar Azul', name: MARKUP })
    await steps.open('Journeys')
    await expectText(steps.main.getByRole('table', { name: 'Mar Azul' }), MARKUP)
    await expectWellMade(page, 'journeys-en')
    await screenshot(
      await openConsole(served, '/t/acme/journeys', { locale: 'es-ES' }),
      'journeys-es',
    )
    await steps.fromMenu('El Faro', 'Bienvenida', 'archive')
    await steps.pick('State', 'Archived')
    await expectText(steps.main.getByRole('table'), /Bienvenida\s+Archived/)
    expect((await api.ok('GET', '/journeys?state=archived')).items).toMatchObject([
      { property: 'faro' },
    ])
  })
})
