import { text } from 'node:stream/consumers'
import { workflow } from 'certeza'
import { Webhook } from 'standardwebhooks'
import { expect, it } from 'vitest'
import {
  expectAccessible,
  expectFitsPhone,
  expectText,
  inBrowser,
  openConsole,
  screenshot,
} from '../support/browser.ts'
import { listen } from '../support/listen.ts'
import { serve } from '../support/server.ts'

const report = workflow({ name: 'report' }, async () => 'done')

const press = (within, name) => within.getByRole('button', { name, exact: true }).click()

async function lookAt(page, name) {
  await expectAccessible(page)
  await expectFitsPhone(page)
  await screenshot(page, name)
}

inBrowser('The settings', (stage) => {
  it('make a key that works and is shown once, and revoking it signs its holder out', async () => {
    const served = await serve(await stage().open())
    const name = '<i>Front</i> desk {{name}}'
    const page = await openConsole(served, '/t/acme/settings')
    await press(page, 'New key')
    await page.getByRole('textbox', { name: 'Name' }).fill(name)
    await page.getByLabel('Operator').check()
    await lookAt(page, 'new-key-en')
    await page.getByRole('button', { name: 'Create the key' }).dblclick()
    const secret = await page
      .getByRole('dialog', { name: `The key for “${name}”` })
      .locator('code')
      .innerText()
    await lookAt(page, 'secret-en')
    await press(page, 'I have saved it')
    await expectText(page.locator('tbody'), `${name}`)
    expect(await page.content()).not.toContain(secret)
    expect((await served.api.ok('GET', '/keys')).items).toMatchObject([{ name, role: 'operator' }])
    await lookAt(page, 'keys-en')

    const holder = await openConsole(served, '/t/acme/settings/keys', { key: secret })
    await holder.getByText('Your key cannot open this page').waitFor()
    expect(await holder.getByRole('main').getByRole('link').allInnerTexts()).not.toContain('Keys')

    await press(page, 'Revoke')
    await press(page, 'Revoke the key')
    await page.getByText('This tenant has no keys').waitFor()
    expect((await served.as(secret).send('GET', '/runs')).status).toBe(401)
    await holder.getByRole('heading', { name: 'Sign in to Certeza' }).waitFor()
  })

  it('make one key when its answer is lost and the form is sent again', async () => {
    const served = await serve(await stage().open())
    const page = await openConsole(served, '/t/acme/settings/keys', { locale: 'es' })
    await press(page, 'Nueva clave')
    await page.getByRole('textbox', { name: 'Nombre' }).fill('   ')
    await press(page, 'Crear la clave')
    await page.getByText('Está vacío o no tiene el formato esperado.').waitFor()
    await screenshot(page, 'new-key-es')

    const loseAnswer = (route) => route.fetch().then(() => route.abort())
    await page.route('**/acme/keys', loseAnswer, { times: 1 })
    await page.getByRole('textbox', { name: 'Nombre' }).fill('Recepción')
    await press(page, 'Crear la clave')
    await page.getByText('El servidor no respondió').waitFor()
    expect((await served.api.ok('GET', '/keys')).items).toHaveLength(1)
    await press(page, 'Crear la clave')
    const secret = await page.getByRole('dialog').locator('code').innerText()
    expect((await served.api.ok('GET', '/keys')).items).toMatchObject([
      { ending: secret.slice(-4) },
    ])
    await press(page, 'Ya lo guardé')
    await screenshot(page, 'keys-es')
    await page.getByRole('link', { name: 'Workers' }).click()
    await page.getByText('No hay ningún worker en marcha').waitFor()
    await screenshot(page, 'workers-es')
  })

  it('subscribe a URL, whose test event is signed with the secret that was shown', async () => {
    const engine = await stage().open()
    const served = await serve(engine)
    await engine.work()
    const calls = []
    const receiver = await listen(async (request, response) => {
      calls.push([await text(request), request.headers])
      response.writeHead(calls.length === 1 ? 410 : 200).end()
    })
    const page = await openConsole(served, '/t/acme/settings/subscriptions')
    await press(page, 'New subscription')
    await page.getByRole('textbox', { name: 'Name' }).fill('on call')
    await page.getByRole('textbox', { name: 'URL' }).fill(`${receiver}/hooks`)
    await page.getByLabel('An effect needs a person').check()
    await lookAt(page, 'new-subscription-en')
    await press(page, 'Create the subscription')
    const secret = await page.getByRole('dialog').locator('code').innerText()
    await press(page, 'I have saved it')

    await press(page, 'New subscription')
    await page.getByRole('textbox', { name: 'Name' }).fill('on call')
    await page.getByText('There is already a subscription with this name.').waitFor()
    await press(page, 'Go back')
    await lookAt(page, 'subscriptions-en')

    await page.getByRole('link', { name: 'on call' }).click()
    await page.getByRole('button', { name: 'Send a test event' }).dblclick()
    await expectText(page.locator('tbody'), /Failed.*410/s)
    await lookAt(page, 'subscription-failed-en')
    await page.getByRole('button', { name: 'Send the same event again' }).dblclick()
    await expectText(page.locator('tbody'), /^\s*Test event\s+Delivered\s+1\s[^T]+$/)
    expect(calls.map((call) => new Webhook(secret).verify(...call).type)).toEqual([
      'subscription.test',
      'subscription.test',
    ])
    await lookAt(page, 'subscription-en')
    const spanish = await openConsole(served, '/t/acme/settings/subscriptions?id=on+call', {
      locale: 'es',
    })
    await spanish.getByText('Entregado').waitFor()
    await screenshot(spanish, 'subscription-es')

    await press(page, 'Delete')
    await press(page, 'Delete the subscription')
    await page.getByText('No subscriptions').waitFor()
    expect((await served.api.ok('GET', '/subscriptions')).items).toEqual([])
  })

  it('pause and resume a schedule, and list what each worker can run', async () => {
    const engine = await stage().working({ workflows: [report] })
    const served = await serve(engine)
    const { schedules } = engine.tenant('acme')
    await schedules.set({
      name: 'yearly/report',
      workflow: report,
      cron: '0 6 1 1 *',
      timeZone: 'Europe/Madrid',
    })
    const page = await openConsole(served, '/t/acme/settings/schedules')
    await page.getByRole('button', { name: 'Pause' }).dblclick()
    await expectText(page.locator('tbody'), /Paused\s+Resume/)
    expect(await schedules.get('yearly/report')).toMatchObject({ paused: true })
    await lookAt(page, 'schedules-en')
    await press(page, 'Resume')
    await expect.poll(() => schedules.get('yearly/report')).toMatchObject({ paused: false })

    await page.getByRole('link', { name: 'Workers' }).click()
    await expectText(page.getByRole('table', { name: 'Workers' }), 'report v1')
    await lookAt(page, 'workers-en')

    const { key } = await served.withRole('viewer')
    const viewer = await openConsole(served, '/t/acme/settings/schedules', { key, locale: 'es' })
    await expectText(viewer.locator('tbody'), 'Europe/Madrid')
    expect(await viewer.getByRole('main').getByRole('button').count()).toBe(0)
    await screenshot(viewer, 'schedules-es')
  })
})
