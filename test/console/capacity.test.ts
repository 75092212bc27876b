import { capacity } from 'certeza'
import { expect, it } from 'vitest'
import { caller, join } from '../capacity/support.ts'
import {
  expectAccessible,
  expectFitsPhone,
  expectText,
  inBrowser,
  openConsole,
  screenshot,
} from '../support/browser.ts'
import { gate, times } from '../support/engine.ts'
import { serve } from '../support/server.ts'

inBrowser('The capacity view', (stage) => {
  it("moves a run up its line without a reload, and counts another tenant's place unseen", async () => {
    const gates = times(5, gate)
    const scanner = capacity({ name: 'scanner', slots: 2, rate: { count: 600, per: '1m' } })
    const { flow, code } = caller('step', scanner, (turn) => gates[turn].pass())
    const engine = await stage().working(code)
    const served = await serve(engine)
    const acme = engine.tenant('acme')
    const page = await openConsole(served, '/t/acme/capacity')
    await page.getByText('No capacity has been used yet').waitFor()

    for (const turn of [0, 1]) await acme.start(flow, turn)
    await Promise.all([gates[0].reached, gates[1].reached])
    const ours = [await join(acme, flow, 2), await join(acme, flow, 3)]
    const theirs = await join(engine.tenant('other'), flow, 4)
    const main = page.getByRole('main')
    const row = page.getByRole('row').filter({ hasText: ours[1].slice(-8) })
    await expectText(main, /2 of 2 slots in use\s+3 in line/)
    await expectText(row, /^\s*3\s/)
    expect(await main.innerText()).not.toContain(theirs.slice(-8))
    await expectAccessible(page)
    await expectFitsPhone(page)
    await screenshot(page, 'capacity-en')
    const spanish = await openConsole(served, '/t/acme/capacity', { locale: 'es' })
    await spanish.getByText('2 de 2 cupos en uso').waitFor()
    await screenshot(spanish, 'capacity-es')
    await spanish.close()

    gates[0].open()
    await expectText(row, /^\s*2\s/)
    gates[1].open()
    await expectText(row, /^\s*1\s/)
    for (const each of gates) each.open()
    await expectText(main, /0 of 2 slots in use\s+No line/)
  })
})
