import { Rejected } from 'certeza'
import { expect, it } from 'vitest'
import { expectFitsPhone, expectText, inBrowser, screenshot } from '../support/browser.ts'
import { untilRun } from '../support/engine.ts'
import { ask, incident, MARKUP, review, standing } from './incident.ts'

inBrowser('Effects in the console', (stage) => {
  it('keeps doubts, rejections and confirmations apart, each at a URL of its own', async () => {
    const desk = await incident(stage, { script: ['lose', 422, 'ok', 'lose'] })
    const doubt = await desk.effectIn('needs_person')
    await desk.effectIn('closed')
    await desk.effectIn('closed')
    const abandoned = await desk.effectIn('needs_person')
    await desk.api.ok('POST', `/effects/${abandoned.id}/abandon`, {})
    const page = await desk.open('effects')
    const rows = page.locator('tbody tr')
    const tabs = [
      ['Rejected', /Rejected\s+no such address/, 'certainty=not_started&state=closed'],
      ['Confirmed', /Confirmed\s+shp_2/, 'certainty=confirmed'],
      ['Closed in doubt', /Abandoned in doubt/, 'certainty=unknown&state=closed'],
      ['Needs a person', /Pending confirmation.*no way to check/s, 'state=needs_person'],
    ]
    for (const [name, row, query] of tabs) {
      await page.getByRole('link', { name, exact: true }).click()
      await expectText(rows, row)
      expect(await rows.count()).toBe(1)
      expect(new URL(page.url()).search).toBe(`?${query}`)
    }
    expect(await page.locator('main [data-tone=bad]').count()).toBe(0)

    await page.getByRole('link', { name: 'All', exact: true }).click()
    await page.getByRole('combobox', { name: 'Effect' }).selectOption('ship')
    await page.reload()
    await expect.poll(() => rows.count()).toBe(4)
    const icons = await rows.locator('svg').evaluateAll((all) => all.map((svg) => svg.innerHTML))
    expect(new Set(icons.slice(1)).size).toBe(3)
    await review(page, 'effects-en')

    await page.getByRole('searchbox').fill(` ${doubt.key} `)
    await page.keyboard.press('Enter')
    await expectText(standing(page), /Result pending confirmation/)
    expect(await page.locator('main [data-tone=bad]').count()).toBe(0)
  })

  it('shows a callback and a duplicate as they happen', async () => {
    const desk = await incident(stage, { script: ['lose'] })
    const { id, key } = await desk.effectIn('needs_person')
    const page = await desk.open(`effects/${id}`)
    await expectText(standing(page), 'Result pending confirmation')
    for (const reference of ['shp_1', 'shp_2']) {
      await desk.api.ok('POST', '/effects/reports', { name: 'ship', key, reference })
    }
    await expectText(
      page.getByRole('main'),
      /It happened.*has 1 duplicate.*called back.*Reported by/s,
    )
    expect(await page.getByText('What you can do').count()).toBe(0)
  })

  it('shows markup in names, inputs, errors and notes as text', async () => {
    const send = () => Promise.reject(new Rejected(MARKUP))
    const desk = await incident(stage, { name: MARKUP, send })
    const { id, runId } = await desk.effectIn('closed', { [MARKUP]: MARKUP })
    await untilRun(desk.engine, runId, 'failed')
    const page = await desk.open('effects?state=all')
    const injected = page.locator('img[src=x], b:text-is("bold")')
    await expectText(page.getByRole('table'), MARKUP)
    expect(await injected.count()).toBe(0)

    await desk.api.ok('POST', `/effects/${id}/correct`, { input: [MARKUP], note: MARKUP })
    await expect.poll(() => page.locator('tbody tr').count()).toBe(2)
    await page.locator('tbody a').first().click()
    await expectText(standing(page), `Rejected: ${MARKUP}`)
    await expectText(page.locator('h1'), MARKUP)
    await expectText(page.locator('blockquote'), MARKUP)
    await expectFitsPhone(page)
    await expectText(await ask(page, 'Correct and continue'), MARKUP)
    expect(await injected.count()).toBe(0)
  })

  it('offers a viewer no action', async () => {
    const desk = await incident(stage, { script: ['lose'] })
    const { id } = await desk.effectIn('needs_person')
    const page = await desk.open(`effects/${id}`, { key: (await desk.withRole('viewer')).key })
    await expectText(page.getByRole('main'), 'It takes the role “Operator”')
    expect(await page.locator('main button:not([aria-label^=Copy])').count()).toBe(0)
  })

  it('words what is missing, and every action, in Spanish', async () => {
    const desk = await incident(stage, { script: [422, 'ok', 'lose'], lookup: true })
    desk.carrier.show = () => []
    const rejected = await desk.effectIn('closed')
    await desk.effectIn('closed')
    const doubt = await desk.effectIn('needs_person')
    const page = await desk.open('effects?state=all', { locale: 'es-419' })
    await expectText(page.getByRole('table'), /Por confirmar.*no fueron concluyentes/s)
    await screenshot(page, 'effects-es')
    await page.locator('tbody a').first().click()
    await expectText(standing(page), /Resultado pendiente de confirmación.*revisión manual/s)
    expect(await page.getByRole('main').innerText()).not.toContain(doubt.pending.message)
    await expectFitsPhone(page)
    await screenshot(page, 'effect-doubt-es')
    for (const [name, action, says] of [
      ['recover', 'Recuperar la respuesta', 'Es una consulta'],
      ['confirm', 'Confirmar que ocurrió', 'los de la última respuesta del receptor'],
      ['declare', 'No ocurrió', 'Duplica si te equivocas'],
      ['abandon', 'Abandonar', 'Lo cierra como desconocido'],
      ['authorize', 'Crear otra operación', 'Puede duplicar'],
    ]) {
      await expectText(await ask(page, action), says)
      await screenshot(page, `effect-${name}-es`)
      await page.keyboard.press('Escape')
    }
    await page.goto(`${desk.url}/t/acme/effects/${rejected.id}`)
    await expectText(standing(page), 'El receptor lo rechazó')
    await screenshot(page, 'effect-rejected-es')
    await expectText(await ask(page, 'Corregir y continuar'), 'Motivo del receptor')
    await screenshot(page, 'effect-correct-es')
  })
})
