import { workflow } from 'certeza'
import { expect } from 'vitest'
import { openCarrier, shipping, untilEffect } from '../effects/carrier.ts'
import { expectAccessible, expectFitsPhone, openConsole, screenshot } from '../support/browser.ts'
import { serve } from '../support/server.ts'

export const ORDER = { orderId: 'A-1042', address: { city: 'Quito', zip: '170150' }, parcels: 2 }
export const MARKUP = '<img src=x onerror=alert(1)><b>bold</b>'

/** A carrier, a workflow `order` that ships with it, any others, and a server for them all. */
export async function incident(stage, { script, keys, workflows, ...options } = {}) {
  const carrier = await openCarrier({ script, keys })
  const ship = shipping(carrier, options)
  const order = workflow({ name: 'order' }, (ctx, input) => ctx.effect('ship', ship, input))
  const all = [order, ...(workflows?.(ship, order) ?? [])]
  const engine = await stage().working({ workflows: all, effects: [ship] })
  const served = await serve(engine)
  const { key } = await served.withRole('operator', 'acme', 'Night desk')
  const start = async (name = 'order', input = ORDER, rules = {}) =>
    (await served.api.ok('POST', '/runs', { workflow: name, input, ...rules })).id
  return {
    ...{ ...served, carrier, engine, start },
    /** Starts an order, and gives its effect once that is in this state. */
    effectIn: async (state, input?) => untilEffect(engine, await start('order', input), state),
    open: (path, how = {}) => openConsole(served, `/t/acme/${path}`, { key, ...how }),
  }
}

export const button = (within, name) => within.getByRole('button', { name, exact: true })
export const standing = (page) =>
  page.getByRole('region', { name: /Where it stands|Situación actual/ })

/** Opens a dialog with a double click, which must not also answer it. */
export async function ask(page, name) {
  await button(page.getByRole('main'), name).dblclick()
  await page.getByRole('dialog').waitFor()
  return page.getByRole('dialog')
}

/** Answers a dialog with a double click, which must make exactly `requests` requests. */
export async function answer(page, name, requests = 1) {
  const sent = []
  page.on('request', (request) => request.method() === 'POST' && sent.push(request.url()))
  const submit = button(page.getByRole('dialog'), name)
  await submit.dblclick()
  await submit.waitFor({ state: 'detached' })
  expect(sent).toHaveLength(requests)
}

/** Answers a dialog that has been overtaken, which must be refused. */
export async function answerStale(page, name) {
  const dialog = page.getByRole('dialog')
  await button(dialog, name).click()
  await dialog.getByText('This has changed').waitFor()
}

export async function review(page, name) {
  await expectAccessible(page)
  await expectFitsPhone(page)
  await screenshot(page, name)
}
