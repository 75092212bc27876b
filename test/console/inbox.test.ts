import { workflow } from 'certeza'
import { expect, it } from 'vitest'
import {
  expectAccessible,
  expectFitsPhone,
  expectText,
  freezeReads,
  inBrowser,
  openConsole,
  screenshot,
} from '../support/browser.ts'
import { times } from '../support/engine.ts'
import { serve } from '../support/server.ts'

const review = workflow({ name: 'refund' }, (ctx, { title, payload }) =>
  ctx.ask('review', { title, payload, choices: ['approve', 'reject'], timeout: '2d' }),
)

const REFUND = {
  title: 'Refund order 1042?',
  payload: {
    orderId: 1042,
    amount: '184.50 EUR',
    customer: { name: 'Ana Ruiz', email: 'ana@example.com', firstOrder: false },
    lines: [
      { sku: 'LAMP-2', quantity: 1 },
      { sku: 'BULB-9', quantity: 4 },
    ],
    placedAt: new Date('2027-03-01T15:04:00Z'),
  },
}

inBrowser('The inbox', (stage) => {
  async function withTasks(...inputs) {
    const engine = await stage().working({ workflows: [review] })
    const served = await serve(engine)
    for (const input of inputs) await engine.tenant('acme').start(review, input)
    await expect.poll(async () => (await engine.tasks.list()).items).toHaveLength(inputs.length)
    return { ...served, engine, task: (await engine.tasks.list()).items[0] }
  }

  it("records a decision once under the key's name, however often it is clicked", async () => {
    const { engine, task, ...served } = await withTasks(REFUND)
    const { key } = await served.withRole('operator', 'acme', 'Front desk')
    const page = await openConsole(served, '/t/acme/inbox', { key })
    const sent = []
    page.on('request', (request) => request.method() === 'POST' && sent.push(request.url()))
    await page.getByRole('link', { name: REFUND.title }).click()
    await expectText(page.getByRole('main'), /Customer\s+Name\s+Ana Ruiz/)
    await page.getByLabel('Approve').check()
    await page.getByLabel('Note').fill('The lamp came broken')
    await expectAccessible(page)
    await expectFitsPhone(page)
    await screenshot(page, 'task-en')
    await page.getByRole('button', { name: 'Record the decision' }).dblclick()

    expect(await engine.result(task.runId)).toMatchObject({
      choice: 'approve',
      by: 'Front desk',
      note: 'The lamp came broken',
    })
    await expectText(page.getByRole('main'), /Approve\s+By\s+Front desk/)
    expect(sent).toHaveLength(1)
    expect(await page.getByText('This has changed').count()).toBe(0)

    await page.getByRole('main').getByRole('link', { name: 'Inbox' }).click()
    await page.getByText('Nothing is waiting for you').waitFor()
    await page.getByRole('link', { name: 'Decided' }).click()
    await expectText(page.getByRole('table'), /Approve\s+Front desk\s+The lamp came broken/)
    expect(page.url()).toMatch(/\/t\/acme\/inbox\?status=decided$/)
    await expectAccessible(page)
    await screenshot(page, 'inbox-decided-en')
  })

  it('keeps the first decision when a stale page sends another, and says so', async () => {
    const { engine, task, ...served } = await withTasks(REFUND)
    const page = await openConsole(served, `/t/acme/inbox/${task.id}`, { locale: 'es-MX' })
    await page.getByLabel('Aprobar').check()
    const thaw = await freezeReads(page)
    await engine.tasks.decide(task.id, { choice: 'reject', by: 'Contabilidad' })
    await page.getByRole('button', { name: 'Registrar la decisión' }).click()
    await expectText(page.getByRole('alert'), 'Esto ha cambiado')
    await thaw()

    await expectText(page.getByRole('main'), /no se registró\.\s+Rechazar\s+Por\s+Contabilidad/)
    expect(await engine.result(task.runId)).toMatchObject({ choice: 'reject' })
    await screenshot(page, 'task-es')
  })

  it('shows markup in a title and a payload as text, and a viewer no way to decide', async () => {
    const markup = '<img src=x onerror=alert(1)> {{count}} $t(title)'
    const { task, ...served } = await withTasks({ title: markup, payload: { [markup]: [markup] } })
    const { key } = await served.withRole('viewer')
    const page = await openConsole(served, `/t/acme/inbox/${task.id}`, { key })
    await page.getByText('It takes the role “Operator”').waitFor()
    expect(await page.getByText(markup, { exact: true }).count()).toBe(3)
    expect(await page.locator('main img, main form').count()).toBe(0)
    await expect.poll(() => page.title()).toBe(`${markup} · acme · Certeza`)
  })

  it('shows a new task without a reload, and keeps its page in the URL', async () => {
    const { engine, ...served } = await withTasks(
      ...times(25, (n) => ({ title: `Revisar el pedido ${n}` })),
    )
    const page = await openConsole(served, '/t/acme/inbox', { locale: 'es-ES' })
    // With no polling, only the stream can tell.
    await page.addInitScript('window.setInterval = () => 0')
    await page.reload()
    await expectText(page.getByRole('table'), 'Revisar el pedido 24')
    await engine.tenant('acme').start(review, { title: 'La más reciente' })
    await expectText(page.getByRole('table'), 'La más reciente')
    await screenshot(page, 'inbox-es')

    const rows = page.locator('tbody tr')
    await page.getByRole('button', { name: 'Siguiente' }).click()
    await expect.poll(() => rows.count()).toBe(1)
    await page.reload()
    await expect.poll(() => rows.count()).toBe(1)
    await page.getByRole('button', { name: 'Primera página' }).click()
    await expect.poll(() => rows.count()).toBe(25)
  })
})
