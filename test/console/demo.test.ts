import { readdirSync } from 'node:fs'
import { expect, it } from 'vitest'
import {
  expectAccessible,
  expectFitsPhone,
  expectText,
  inBrowser,
  screenshot,
} from '../support/browser.ts'
import { startDemo } from '../support/demo.ts'

inBrowser('certeza demo', () => {
  it('signs a newcomer in to doubts and a review, makes more on request, and leaves nothing', {
    timeout: 300_000,
  }, async () => {
    const { page, get, child, ended, folder } = await startDemo()
    const doubts = async () =>
      (await get('/effects?unresolved=true&name=freight.create-shipment')).items
    expect((await get('/effects?unresolved=true')).items).toHaveLength(3)
    expect((await get('/tasks?status=open')).items[0].title).toMatch(/^Ship order 1001/)
    await expect.poll(async () => (await get('/runs?status=failed')).items.length).toBe(3)

    await page.getByRole('link', { name: 'Shop' }).click()
    await expectText(page.locator('main'), /Duplicates: 0/)
    await expectAccessible(page)
    await expectFitsPhone(page)
    await screenshot(page, 'demo-shop')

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

    child.kill('SIGINT')
    expect(await ended).toMatchObject({ code: 0, stderr: '' })
    expect(readdirSync(folder)).toEqual([])
  })
})
