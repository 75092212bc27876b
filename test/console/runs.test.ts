import { randomUUID } from 'node:crypto'
import { capacity, PermanentError, workflow } from 'certeza'
import { expect, it } from 'vitest'
import { expectFitsPhone, expectText, inBrowser, screenshot } from '../support/browser.ts'
import { gate, times, untilRun } from '../support/engine.ts'
import { answer, ask, button, incident, MARKUP, ORDER, review, standing } from './incident.ts'

const timeline = (page) => page.getByRole('list', { name: /Timeline|Cronología/ })
const nap = workflow({ name: 'nap' }, (ctx) => ctx.sleep('nap', '3d'))

inBrowser('Runs in the console', (stage) => {
  it('finds runs by id, key and filters, all kept in the URL', async () => {
    const desk = await incident(stage, { script: ['ok', 422, 'lose'], workflows: () => [nap] })
    const key = randomUUID()
    const ids = []
    for (const [rules, status] of [
      [{ key: '007' }, 'completed'],
      [{ key }, 'failed'],
      [{ key: 'A-1042' }, { waitingFor: [{ state: 'needs_person' }] }],
    ]) {
      ids.push((await untilRun(desk.engine, await desk.start('order', ORDER, rules), status)).id)
    }
    await desk.start('nap')
    const page = await desk.open('runs?status=nonsense&since=never')
    const rows = page.locator('tbody tr')
    async function expectRows(query, count, text) {
      await expect.poll(() => new URL(page.url()).search).toBe(query)
      await expect.poll(() => rows.count()).toBe(count)
      await expectText(page.getByRole('main'), text)
    }
    async function search(text) {
      await page.getByRole('searchbox').fill(text)
      await page.getByRole('searchbox').press('Enter')
    }
    await button(page, 'Clear filters').click()
    await expectRows('', 4, 'Result pending confirmation')
    await review(page, 'runs-en')
    await page.getByLabel('Workflow').selectOption('order')
    await page.getByLabel('Status').selectOption('waiting')
    await page.reload()
    await expectRows('?workflow=order&status=waiting', 1, 'A-1042')
    await button(page, 'Clear filters').click()
    await page.getByLabel('In doubt').click()
    await page.getByLabel('Created').selectOption('1h')
    await expectRows('?inDoubt=true&within=1h', 1, 'A-1042')
    await page.getByLabel('Created').selectOption('custom')
    await page.getByLabel('Until').fill('2020-01-31T10:00')
    await expectRows(
      '?inDoubt=true&within=custom&until=2020-01-31T10%3A00%3A00.000Z',
      0,
      'No run matches',
    )
    await button(page, 'Clear filters').click()
    await search('007')
    await expectRows('?key=007', 1, '007')
    await search(key)
    await expectRows(`?key=${key}`, 1, 'no such address')
    await search(ids[2])
    await standing(page).getByRole('link', { name: 'Open the effect' }).click()
    await expectText(standing(page), 'the receiver offers no way to check')
  })

  it('says what a run waits for, and draws its attempts, waits and heartbeats', async () => {
    const reading = gate()
    const busy = (ship) =>
      workflow({ name: 'import' }, async (ctx) => {
        const download = ({ attempt }) =>
          attempt < 3 ? Promise.reject(new Error('The mirror is down')) : { pages: 9 }
        await ctx.step('download', download, { retry: { attempts: 3, delay: 300 } })
        await Promise.all([
          ctx.effect('ship', ship, ORDER),
          ctx.ask('review', { title: 'Accept it?', choices: ['yes', 'no'] }),
          ctx.step('read', ({ heartbeat }) => reading.pass(heartbeat('page 2 of 9'))),
          ctx.step('notify', () => Promise.reject(new Error('Busy')), { retry: { delay: '1h' } }),
          ctx.child('archive', nap),
        ])
      })
    const desk = await incident(stage, { script: ['lose'], workflows: (ship) => [busy(ship), nap] })
    const id = await desk.start('import')
    const page = await desk.open(`runs/${id}`)
    for (const sentence of [
      /^Result pending confirmation: a person must check/,
      'Waiting for a person’s decision',
      'Running “read”: page 2 of 9',
      'Waiting to make attempt 2',
      'Waiting for a child run',
    ]) {
      await expectText(standing(page), sentence)
    }
    await expectText(timeline(page), /ship\s+In doubt/)
    await expectText(timeline(page), /read\s+Running.*page 2 of 9 · Last heartbeat/s)
    await page.getByRole('button', { name: /download 3 attempts Completed/ }).click()
    await expectText(timeline(page), /Attempt 1 · Failed.*mirror is down.*Attempt 3.*Pages\s+9/s)
    await review(page, 'run-en')
    const spanish = await desk.open(`runs/${id}`, { locale: 'es-419' })
    await expectText(timeline(spanish), /ship\s+En duda/)
    await expectFitsPhone(spanish)
    await screenshot(spanish, 'run-es')

    await standing(page).getByRole('link', { name: 'Open the child run' }).click()
    await expectText(standing(page), /Waiting for a set time\s+Step: nap · Due in 3 days/)
    await page.getByRole('link', { name: 'Parent run, step “archive”' }).click()
    await standing(page).getByRole('link', { name: 'Open the task' }).click()
    await expectText(page.locator('h1'), 'Accept it?')
  })

  it('shows a place in a line moving, with no reload', async () => {
    const gates = times(3, gate)
    const ocr = capacity({ name: 'ocr', slots: 1 })
    const scan = workflow({ name: 'scan' }, (ctx, place) =>
      ctx.step('read', () => gates[place].pass(), { capacity: ocr }),
    )
    const desk = await incident(stage, { workflows: () => [scan] })
    await desk.start('scan', 0)
    await gates[0].reached
    await untilRun(desk.engine, await desk.start('scan', 1), { waitingFor: [{ position: 1 }] })
    const page = await desk.open(`runs/${await desk.start('scan', 2)}`)
    await expectText(standing(page), 'Number 2 in the line for “ocr”')
    gates[0].open()
    await expectText(standing(page), 'Number 1 in the line for “ocr”')
    await expectText(timeline(page), /read\s+No. 1 in line/)
    for (const each of gates) each.open()
    await expectText(standing(page), 'Completed in')
  })

  it('explains a later start, a coalesced run, a pause by the engine and a stuck cleanup', async () => {
    let step = 'first'
    const changing = workflow({ name: 'changing' }, async (ctx) => {
      await ctx.step(step, () => 1)
      await ctx.waitForSignal('go')
    })
    const tidy = workflow({ name: 'tidy' }, (ctx) =>
      ctx.waitForSignal('go').finally(() => ctx.cleanup(() => ctx.sleep('undo', '1d'))),
    )
    const desk = await incident(stage, { workflows: () => [nap, changing, tidy] })
    const { engine, start } = desk
    const page = await desk.open(`runs/${await start('nap', null, { at: '2999-01-01T00:00:00Z' })}`)
    async function expectStanding(id, text) {
      await page.goto(`${desk.url}/t/acme/runs/${id}`)
      await expectText(standing(page), text)
    }
    await expectText(standing(page), 'Scheduled to start later')
    await untilRun(engine, await start('nap', null, { coalesce: 'one' }), 'waiting')
    await expectStanding(await start('nap', null, { coalesce: 'one' }), 'the run before it')

    const changed = await untilRun(engine, await start('changing'), 'waiting')
    step = 'another'
    await engine.signal(changed.id, 'go')
    await expectStanding(changed.id, /no longer matches its history\s+Deploy the code/)

    const cancelled = await untilRun(engine, await start('tidy'), 'waiting')
    await engine.runs.cancel(cancelled.id)
    await expectStanding(cancelled.id, 'Cancelled, and still cleaning up')
    await ask(page, 'End without cleanup')
    await answer(page, 'End it without its cleanup')
    await expectText(standing(page), 'It was cancelled')
  })

  it('reads a long history a page at a time, and joins a wait across pages', async () => {
    const long = workflow({ name: 'long' }, async (ctx) => {
      const waiting = ctx.waitForSignal('go')
      await Promise.all(times(250, (n) => ctx.step(`page ${n}`, () => n)))
      await waiting
    })
    const desk = await incident(stage, { workflows: () => [long] })
    const { id } = await untilRun(desk.engine, await desk.start('long'), 'waiting')
    await desk.engine.signal(id, 'go')
    await desk.engine.result(id)
    const page = await desk.open(`runs/${id}`)
    await expectText(page.getByRole('main'), /go\s+Begun.*These are its first 200 events/s)
    await page.getByText('Show later events').click()
    await expectText(timeline(page), /go\s+Completed.*Run completed/s)
    expect(await timeline(page).locator('button').count()).toBe(251)
  })

  it('shows markup as text, and offers a viewer no action', async () => {
    const odd = workflow({ name: MARKUP }, (ctx) =>
      ctx.step(MARKUP, () => Promise.reject(new PermanentError(MARKUP))),
    )
    const desk = await incident(stage, { workflows: () => [odd] })
    const id = await desk.start(MARKUP, { [MARKUP]: MARKUP }, { key: MARKUP })
    await untilRun(desk.engine, id, 'failed')
    const page = await desk.open('runs', { key: (await desk.withRole('viewer')).key })
    const injected = page.locator('img[src=x], b:text-is("bold")')
    const actions = page.locator('main button:not([aria-label^=Copy], [aria-expanded]), td input')
    await expectText(page.getByRole('table'), MARKUP)
    expect([await injected.count(), await actions.count()]).toEqual([0, 0])

    await page.locator('tbody a').click()
    await timeline(page).getByRole('button').click()
    await expectText(timeline(page), `PermanentError: ${MARKUP}`)
    await expectText(standing(page), MARKUP)
    await expectText(page.locator('h1'), MARKUP)
    await expectFitsPhone(page)
    expect([await injected.count(), await actions.count()]).toEqual([0, 0])
  })
})
