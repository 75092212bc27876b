import { effect, PermanentError, workflow } from 'certeza'
import { expect, it } from 'vitest'
import { moveClock } from '../long/support.ts'
import {
  expectAccessible,
  expectFitsPhone,
  expectText,
  inBrowser,
  openConsole,
  screenshot,
} from '../support/browser.ts'
import { run, times } from '../support/engine.ts'
import { serve } from '../support/server.ts'

const ship = effect({
  name: 'carrier.create-shipment',
  async send(outcome) {
    if (outcome === 'lost') throw new Error('No answer')
    return { id: 'S-1' }
  },
})

const order = workflow({ name: 'order' }, async (ctx, outcome) => {
  if (outcome === 'fails') throw new PermanentError('Out of stock')
  if (outcome === 'asks') return ctx.ask('review', { title: 'Ship it?', choices: ['yes'] })
  return ctx.effect('ship', ship, outcome, { optional: true })
})

inBrowser('The overview', (stage) => {
  it('tells a new tenant how to start, and comes alive with its first run', async () => {
    const engine = await stage().working({ workflows: [order], effects: [ship] })
    const served = await serve(engine)
    const page = await openConsole(served, '/t/acme')
    const main = page.getByRole('main')
    await expectText(main, `curl '${served.url}/v1/tenants/acme/runs'`)
    await expectAccessible(page)
    await expectFitsPhone(page)
    await screenshot(page, 'first-run-en')
    await run(engine.tenant('acme'), order, 'shipped')
    await expectText(main, 'Nothing needs a person now')
  })

  async function busyDay() {
    const { working, schema } = stage()
    const engine = await working({ workflows: [order], effects: [ship] })
    const acme = engine.tenant('acme')
    for (const [hoursAgo, count] of Object.entries({ 5: 3, 4: 7, 3: 5, 0: 1 }).reverse()) {
      await moveClock(engine, schema, `-${hoursAgo} hours`)
      await Promise.all(times(count, () => run(acme, order, 'shipped')))
    }
    await Promise.allSettled(['lost', 'lost', 'fails'].map((outcome) => run(acme, order, outcome)))
    await acme.start(order, 'asks')
    return serve(engine)
  }

  it('counts doubts apart from failures, and confirmed effects apart from closed runs', async () => {
    const page = await openConsole(await busyDay(), '/t/acme')
    const main = page.getByRole('main')
    await expectText(main, /2 effects are in doubt.*1 task is waiting for a decision/s)
    await expectText(main, /Completed\s+18\s+Started\s+20.*Failed\s+1\s/s)
    await expectText(page.getByRole('table'), /18 runs closed\s+16 confirmed\s+2\s/)
    const bars = page
      .getByRole('img', { name: /Throughput/ })
      .locator('.recharts-bar-rectangle path')
    await expect.poll(() => bars.count()).toBeGreaterThanOrEqual(4)
    await expectAccessible(page)
    await screenshot(page, 'overview-en')
    await page.getByRole('link', { name: /1 task is waiting/ }).click()
    await expectText(page.getByRole('table'), 'Ship it?')
  })

  it('keeps its period in the URL', async () => {
    const served = await busyDay()
    const page = await openConsole(served, '/t/acme?period=7d', { locale: 'es' })
    await expectText(page.getByRole('table'), /18 cerradas\s+16 confirmados/)
    await expectFitsPhone(page)
    await screenshot(page, 'overview-es')
    await page.getByText('Última hora').click()
    await expectText(page.getByRole('table'), /3 cerradas\s+1 confirmado/)
    expect(page.url()).toBe(`${served.url}/t/acme?period=1h`)
  })
})
