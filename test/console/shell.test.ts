import { getRequestListener } from '@hono/node-server'
import { workflow } from 'certeza'
import { createServer } from 'certeza/server'
import { Hono } from 'hono'
import { expect, it, onTestFinished } from 'vitest'
import {
  expectAccessible,
  expectFitsPhone,
  expectText,
  inBrowser,
  openConsole,
  PHONE,
  screenshot,
} from '../support/browser.ts'
import { listen } from '../support/listen.ts'
import { ADMIN_KEY, serve } from '../support/server.ts'

const ask = workflow({ name: 'ask' }, (ctx, title) => ctx.ask('ask', { title, choices: ['yes'] }))

const heading = (page, name) =>
  page.getByRole('heading', { level: 1, name }).waitFor({ state: 'attached' })

inBrowser('Signing in to the console', (stage) => {
  it('takes a link once, and leads to a tenant that has data', async () => {
    const engine = await stage().working({ workflows: [ask] })
    const served = await serve(engine)
    await engine.tenant('zenith').start(ask, 'Ship it?')
    const link = (await served.server.signInLink()).slice(served.url.length)

    const page = await openConsole(served, link, { key: null })
    await heading(page, 'Overview')
    expect(page.url()).toBe(`${served.url}/t/zenith`)
    await engine.start(ask, 'Ship that too?')
    await page.goto(served.url)
    await page.waitForURL('**/t/default')

    const second = await openConsole(served, link, { key: null, locale: 'es' })
    await expectText(second.getByRole('alert'), 'Este enlace ya se usó')
    await expectAccessible(second)
    await expectFitsPhone(second)
    await screenshot(second, 'sign-in-es')
  })

  it('takes a key, opens the address that was asked for, and signs out', async () => {
    const served = await serve(await stage().open())
    const { key } = await served.withRole('viewer')
    const page = await openConsole(served, '/t/acme/inbox?status=decided', { key: null })
    const field = page.getByLabel('Key', { exact: true })
    await field.fill('cz_wrong')
    await field.press('Enter')
    await expectText(page.getByRole('alert'), 'This key is unknown')
    await screenshot(page, 'sign-in-en')
    await field.fill(` ${key} `)
    await field.press('Enter')
    await page.getByText('No decisions yet').waitFor()
    expect(
      await page.evaluate('JSON.stringify([localStorage, sessionStorage, document.cookie])'),
    ).not.toContain(key)

    await page.getByRole('button', { name: 'Sign out' }).click()
    await heading(page, 'Sign in to Certeza')
    await page.reload()
    await heading(page, 'Sign in to Certeza')
  })

  it('works under the prefix that an app mounts it at, and a link leads back to a deep address', async () => {
    const server = await createServer({ engine: await stage().open(), adminKey: ADMIN_KEY })
    onTestFinished(() => server.close())
    const app = new Hono().mount('/ops/certeza', server.fetch)
    const url = `${await listen(getRequestListener(app.fetch))}/ops/certeza`
    const page = await openConsole({ url }, '/t/acme/inbox?status=expired', { key: null })
    await heading(page, 'Sign in to Certeza')
    await page.goto(await server.signInLink(url))
    await page.getByText('No expired tasks').waitFor()

    await page.getByRole('link', { name: 'Settings' }).click()
    await page.getByText('This tenant has no keys').waitFor()
    expect(page.url()).toBe(`${url}/t/acme/settings/keys`)
    await expectText(page.locator('[aria-current=page]'), /^Settings\s+Keys$/)
  })

  it("tells the holder of a program's key that it cannot look around", async () => {
    const served = await serve(await stage().open())
    const page = await openConsole(served, '/', { key: (await served.withRole('ingest')).key })
    await expectText(page.getByRole('heading'), 'This key is for a program')
  })
})

inBrowser("The console's frame", (stage) => {
  it('lets the admin open a tenant of any name, and shows only what is its own', async () => {
    const engine = await stage().working({ workflows: [ask] })
    const served = await serve(engine)
    const odd = 'Peñón & <b>Co</b> 100% $x?#'
    await engine.tenant(odd).start(ask, 'Theirs')
    await engine.tenant('acme').start(ask, 'Ours')
    const page = await openConsole(served, '/t/acme/inbox')
    await expectText(page.getByRole('table'), 'Ours')

    await page.getByTitle('Change tenant').click()
    await page.getByRole('button', { name: odd }).waitFor()
    await expectAccessible(page)
    await screenshot(page, 'tenants-en')
    await page.getByRole('button', { name: odd }).click()
    await expectText(page.getByRole('table'), 'Theirs')
    await page.reload()
    await page.getByRole('link', { name: 'Theirs' }).click()
    await heading(page, 'Theirs')
    await expectText(page.locator('aside [aria-current=page]'), 'Inbox')

    await page.getByTitle('Change tenant').click()
    await page.getByRole('textbox', { name: 'Tenant' }).fill('brand new')
    await page.keyboard.press('Enter')
    await page.getByText('Nothing is waiting for you').waitFor()
    expect(page.url()).toBe(`${served.url}/t/brand%20new/inbox`)
  })

  it('changes language and theme without losing what was typed, and remembers them', async () => {
    const engine = await stage().working({ workflows: [ask] })
    const served = await serve(engine)
    await engine.tenant('acme').start(ask, 'Ship it?')
    const page = await openConsole(served, '/t/acme/inbox')
    await page.getByRole('link', { name: 'Ship it?' }).click()
    await page.getByLabel('Note').fill('Half a thought')
    await page.getByRole('button', { name: 'Language' }).click()
    await page.getByRole('menuitem', { name: 'Español' }).click()
    expect(await page.getByLabel('Nota').inputValue()).toBe('Half a thought')
    await page.getByRole('button', { name: 'Tema' }).click()
    await page.getByRole('menuitem', { name: 'Oscuro' }).click()

    await page.reload()
    await page.getByRole('link', { name: 'Configuración' }).waitFor()
    expect(await page.locator('html[lang=es][data-mantine-color-scheme=dark]').count()).toBe(1)
  })

  it('can be got round by keyboard and on a phone, and says when there is no such page', async () => {
    const served = await serve(await stage().open())
    const page = await openConsole(served, '/t/acme/nowhere/at/all')
    await heading(page, 'There is no such page')
    await page.keyboard.press('Tab')
    await expectText(page.locator(':focus'), 'Skip to content')
    await page.keyboard.press('Enter')
    await page.keyboard.press('Tab')
    await expectText(page.locator(':focus'), 'Go to the overview')

    await page.setViewportSize(PHONE)
    await page.getByRole('button', { name: 'Menu' }).click()
    await expectAccessible(page)
    await page.getByRole('dialog').getByRole('link', { name: 'Capacity' }).click()
    await page.getByRole('dialog').waitFor({ state: 'detached' })
    await expect.poll(() => page.title()).toBe('Capacity · acme · Certeza')
  })

  it('says when the connection is lost, keeps what it had, and catches up by itself', async () => {
    const engine = await stage().working({ workflows: [ask] })
    const served = await serve(engine)
    await engine.tenant('acme').start(ask, 'Before')
    const page = await openConsole(served, '/t/acme/inbox')
    await expectText(page.getByRole('table'), 'Before')

    await page.route('**/v1/**', (route) => route.abort())
    await engine.tenant('acme').start(ask, 'Meanwhile')
    const notice = page.getByText('The connection to the server is lost')
    await notice.waitFor()
    await expectText(page.getByRole('table'), 'Before')
    await screenshot(page, 'offline-en')
    await page.unrouteAll()
    await expectText(page.getByRole('table'), 'Meanwhile')
    await notice.waitFor({ state: 'detached' })
  })
})
