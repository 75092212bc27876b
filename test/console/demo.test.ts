import { readdirSync, readFileSync } from 'node:fs'
import { expect, it } from 'vitest'
import {
  expectAccessible,
  expectFitsPhone,
  expectText,
  inBrowser,
  screenshot,
} from '../support/browser.ts'
import { startDemo } from '../support/demo.ts'
import { chooseFiles, submit } from './document-steps.ts'

inBrowser('certeza demo', () => {
  it('signs a newcomer in to doubts and a review, makes more on request, and leaves nothing', {
    timeout: 480_000,
  }, async () => {
    // The computer's language names the documents' types, and the browser's all the rest.
    const { page, get, child, ended, folder } = await startDemo({ env: { LC_ALL: 'es_MX' } })
    const doubts = async () =>
      (await get('/effects?unresolved=true&name=freight.create-shipment')).items
    expect((await get('/effects?unresolved=true')).items).toHaveLength(3)
    const titles = (await get('/tasks?status=open')).items.map(({ title }) => title)
    expect(titles).toContainEqual(expect.stringMatching(/^Ship order 1001/))
    await expect.poll(async () => (await get('/runs?status=failed')).items.length).toBe(3)

    await page.getByRole('link', { name: 'Shop' }).click()
    await expectText(page.locator('main'), /Duplicates: 0/)
    await expectAccessible(page)
    await expectFitsPhone(page)
    await screenshot(page, 'demo-shop')

    // The demo's menu is the longest, and none of it is out of sight.
    const account = await page.getByRole('button', { name: 'Sign out' }).boundingBox()
    const settings = await page.getByRole('link', { name: 'Settings' }).boundingBox()
    const above = await page.getByRole('link', { name: 'Sample files' }).boundingBox()
    expect(above.y + above.height).toBeLessThanOrEqual(settings.y)
    expect(settings.y + settings.height).toBeLessThanOrEqual(account.y)

    // The two doubts look alike, and only the carrier's books tell them apart.
    expect((await doubts()).map(({ input }) => input.order).sort()).toEqual([1002, 1003])
    await page.getByLabel('Order number').fill('1003')
    await expectText(page.locator('main'), 'No shipment was made')
    await page.getByLabel('Order number').fill('1002')
    await expectText(page.getByRole('table'), /FR-1\s+1002.*Reply lost/s)

    await page.getByRole('button', { name: 'Place this order' }).first().dblclick()
    await page.waitForURL(/\/runs\/[\w-]+$/)
    await expect.poll(async () => (await doubts()).length, { timeout: 90_000 }).toBe(3)

    await page.getByRole('link', { name: 'Mailbox' }).click()
    // Twelve confirmations, and 24 check-ins less the paused hotel's two. The resync adds none.
    const mails = async () => (await get('/demo/mail')).items
    await expect.poll(async () => (await mails()).length).toBe(34)
    expect((await get('/properties')).items).toHaveLength(12)
    await page.getByLabel('Hotel').selectOption('sierra')
    await page.getByRole('button', { name: 'A guest checks in' }).click()
    await expectText(page.getByRole('row').nth(1), /Hotel Sierra Alta\s+guest37@mail.example/)
    await expectAccessible(page)
    await screenshot(page, 'demo-mailbox')
    await page.getByRole('row').nth(1).getByRole('link').click()
    await expectText(page.frameLocator('iframe').locator('body'), 'Mateo')
    await screenshot(page, 'demo-mail')

    const verdicts = async () =>
      Object.fromEntries((await get('/dossiers')).items.map(({ id, verdict }) => [id, verdict]))
    await expect
      .poll(verdicts, { timeout: 180_000, interval: 500 })
      .toEqual({ 'loan-1001': 'approved', 'loan-1002': 'review', 'loan-1003': null })
    expect((await get('/dossiers/loan-1001')).documents).toMatchObject([
      { types: ['ine', 'proof-of-address', 'bank-statement'] },
    ])
    const undecided = await get('/dossiers/loan-1002')
    expect(undecided.reviews.at(-1)).toMatchObject({ basis: 'score', score: 0.8 })
    await expect
      .poll(() => get('/dossiers/loan-1003'))
      .toMatchObject({
        complete: false,
        requests: [{ status: 'open' }],
      })
    expect((await get('/documents?status=in_review')).items).toMatchObject([
      { name: 'sample-invoice-unclear-date.pdf' },
    ])

    await page.getByRole('link', { name: 'Sample files' }).click()
    await expectText(page.locator('main'), 'A bank statement')
    await expectAccessible(page)
    await expectFitsPhone(page)
    await screenshot(page, 'demo-files')
    const downloaded = page.waitForEvent('download')
    await page.getByRole('link', { name: 'Download' }).nth(1).click()
    const statement = await downloaded
    expect(statement.suggestedFilename()).toBe('sample-elena-earlier-statement.pdf')
    expect(readFileSync(await statement.path(), 'latin1')).toMatch(/^%PDF/)

    const saved = page.waitForEvent('download')
    await page.getByRole('link', { name: 'Download' }).nth(2).click()
    const bill = readFileSync(await (await saved).path())
    await page.getByRole('navigation').getByRole('link', { name: 'Inbox' }).click()
    await page.getByRole('link', { name: /^Decide on a dossier Andrés/ }).click()
    await page.getByRole('button', { name: 'Request a document' }).click()
    await page.getByLabel('Document type').selectOption('Comprobante de domicilio')
    await submit(page, 'Request it')
    await page.getByRole('button', { name: 'Upload it' }).click()
    await chooseFiles(page.getByRole('dialog'), { 'bill.pdf': bill })
    await expect
      .poll(verdicts, { timeout: 180_000, interval: 500 })
      .toMatchObject({ 'loan-1002': 'approved' })

    child.kill('SIGINT')
    expect(await ended).toMatchObject({ code: 0, stderr: '' })
    expect(readdirSync(folder)).toEqual([])
  })
})
