import { workflow } from 'certeza'
import { expect, it } from 'vitest'
import { z } from 'zod'
import {
  expectAccessible,
  expectFitsPhone,
  inBrowser,
  openConsole,
  screenshot,
} from '../support/browser.ts'
import { serve } from '../support/server.ts'

const Order = z.object({
  address: z.object({ zip: z.string(), floor: z.int().optional() }),
  lines: z.array(z.object({ sku: z.string(), price: z.number() })),
  payment: z.discriminatedUnion('method', [
    z.object({ method: z.literal('cash') }),
    z.object({ method: z.literal('card'), holder: z.string() }),
  ]),
  note: z.string().optional(),
  extras: z.record(z.string(), z.unknown()),
})

const order = workflow({ name: 'order', input: Order }, async () => 'done')

inBrowser('A form made from a schema', (stage) => {
  it('sends what was typed: nested groups, lists, alternatives and added fields', async () => {
    const engine = await stage().open({ workflows: [order] })
    const page = await openConsole(await serve(engine), '/t/acme/runs')
    await page.getByRole('button', { name: 'Start a run' }).first().click()
    const form = page.getByRole('dialog')
    const press = (name) => form.getByRole('button', { name, exact: true }).click()
    const field = (name) => form.getByRole('textbox', { name })
    await form.getByLabel('Workflow').selectOption('order')

    await field('Zip').fill('00501')
    for (const [sku, price] of [
      ['GONE', '9'],
      ['LAMP', '10.05'],
    ]) {
      await press('Add an item')
      await field('SKU').last().fill(sku)
      await field('Price').last().pressSequentially(price)
    }
    await press('Remove “Lines 1”')
    await form.getByLabel('Kind of “Payment”').selectOption('card')
    await field('Holder').fill('Ana Ruiz')
    await field('Note').fill('Never mind')
    await field('Note').clear()
    await press('Add a field')
    await field('Field name').fill('constructor')
    await form.getByLabel('Kind', { exact: true }).selectOption('Number')
    await field('Field name').press('Enter')
    await field('Constructor').fill('-3')
    await expectAccessible(page)
    await expectFitsPhone(page)
    await screenshot(page, 'value-form-en')
    await press('Start the run')

    await expect
      .poll(async () => (await engine.runs.list()).items.map(({ input }) => JSON.stringify(input)))
      .toEqual([
        JSON.stringify({
          address: { zip: '00501' },
          lines: [{ sku: 'LAMP', price: 10.05 }],
          payment: { method: 'card', holder: 'Ana Ruiz' },
          extras: { constructor: -3 },
        }),
      ])
  })
})
