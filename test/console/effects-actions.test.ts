import { workflow } from 'certeza'
import { expect, it } from 'vitest'
import { z } from 'zod'
import { KEYS, untilEffect } from '../effects/carrier.ts'
import { expectText, freezeReads, inBrowser } from '../support/browser.ts'
import { untilRun } from '../support/engine.ts'
import { answer, answerStale, ask, button, incident, ORDER, review, standing } from './incident.ts'

inBrowser('Settling an effect in the console', (stage) => {
  /** The same effect in two tabs. The second stops reading, and keeps the action's dialog open. */
  async function twice({ open }, { id }, action) {
    const [page, stale] = await Promise.all([open(`effects/${id}`), open(`effects/${id}`)])
    const staleDialog = await ask(stale, action)
    return { page, stale, staleDialog }
  }

  it('recovers a response by a lookup, and says so beforehand', async () => {
    const desk = await incident(stage, { script: ['lose'], lookup: true })
    const { carrier, engine } = desk
    carrier.show = () => []
    const doubt = await desk.effectIn('needs_person')
    const { page, stale } = await twice(desk, doubt, 'Recover the response')
    await freezeReads(stale)
    await expectText(standing(page), /Result pending confirmation.*checks proved nothing/s)
    await expectText(standing(page), doubt.key)
    await review(page, 'effect-doubt-en')

    carrier.show = (matches) => matches
    const lookups = carrier.lookups
    await expectText(await ask(page, 'Recover the response'), /A lookup.*Cannot duplicate/s)
    await review(page, 'effect-recover-en')
    await answer(page, 'Look it up now')
    await expectText(standing(page), /It happened.*shp_1/s)
    await expectText(
      page.getByRole('list', { name: 'History' }),
      /No clear answer.*showed nothing.*Night desk asked to recover.*It has 1 operation/s,
    )
    await answerStale(stale, 'Look it up now')
    expect(await engine.result(doubt.runId)).toMatchObject({ id: 'shp_1' })
    expect([carrier.posts.length, carrier.lookups - lookups]).toEqual([1, 1])
  })

  it('says why it cannot confirm while the fields of a result cannot be read', async () => {
    const desk = await incident(stage, { script: ['lose'] })
    const page = await desk.open(`effects/${(await desk.effectIn('needs_person')).id}`)
    await page.route('**/effects/schemas', (route) => route.fulfill({ status: 500 }))
    await expectText(await ask(page, 'Confirm it happened'), /went wrong/)
    await review(page, 'effect-confirm-unread')
  })

  it('confirms with no result only when told that the run needs none', async () => {
    const workflows = (ship) => [
      workflow({ name: 'send' }, async (ctx, input) => {
        await ctx.effect('ship', ship, input)
        return 'sent'
      }),
    ]
    const desk = await incident(stage, { script: ['ok', 'lose'], workflows })
    await desk.effectIn('closed')
    const runId = await desk.start('send')
    const { id } = await untilEffect(desk.engine, runId, 'needs_person')
    const page = await desk.open(`effects/${id}`)
    const dialog = await ask(page, 'Confirm it happened')
    await dialog.getByRole('textbox', { name: 'ID', exact: true }).waitFor()
    expect(await button(dialog, 'Record that it happened').isDisabled()).toBe(true)
    await dialog.getByLabel('The run needs no result').check()
    await review(page, 'effect-no-result-en')
    await answer(page, 'Record that it happened')
    expect(await desk.engine.result(runId)).toBe('sent')
    expect((await desk.engine.effects.get(id)).result ?? null).toBeNull()
    expect(desk.carrier.posts).toHaveLength(2)
  })

  it('mends a result that its run has failed on', async () => {
    const workflows = (ship) => [
      workflow(
        { name: 'label' },
        async (ctx, input) => (await ctx.effect('ship', ship, input)).id.match(/shp_\d/)[0],
      ),
    ]
    const desk = await incident(stage, { script: ['ok', 'lose'], workflows })
    const { engine } = desk
    await desk.effectIn('closed')
    const id = await desk.start('label')
    const page = await desk.open(`effects/${(await untilEffect(engine, id, 'needs_person')).id}`)
    const dialog = await ask(page, 'Confirm it happened')
    const field = dialog.getByRole('textbox', { name: 'ID', exact: true })
    await field.fill('a typo')
    await answer(page, 'Record that it happened')
    await untilRun(engine, id, { status: 'failed' })

    await button(page, 'Give a result').waitFor()
    await review(page, 'effect-give-result-en')
    await ask(page, 'Give a result')
    await field.waitFor()
    expect(await button(dialog, 'Record the result').isDisabled()).toBe(true)
    await field.fill('shp_2')
    await review(page, 'effect-give-result-dialog-en')
    await answer(page, 'Record the result')
    expect(await engine.result((await engine.runs.rerun(id, { from: 'ship' })).id)).toBe('shp_2')
    expect(desk.carrier.posts).toHaveLength(2)
  })

  it('recovers a response by a replay of the same key, and says so beforehand', async () => {
    const retry = { attempts: 3, delay: '1h', maxDelay: '1h' }
    const desk = await incident(stage, { script: ['lose'], keys: true, contract: KEYS, retry })
    const doubt = await desk.effectIn('checking')
    const page = await desk.open(`effects/${doubt.id}`)
    await expectText(standing(page), /A replay of the request.*Due\s+in \d+ (min|hr)/s)
    await expectText(await ask(page, 'Recover the response'), /A replay.*performs it now/s)
    await answer(page, 'Replay with the same key')
    await expectText(standing(page), /It happened.*shp_1/s)
    expect(desk.carrier.posts.map(({ key }) => key)).toEqual([doubt.key, doubt.key])
    expect(desk.carrier.shipments).toHaveLength(1)
  })

  it('confirms a doubt by hand, with a result that its schema has checked', async () => {
    const output = z.object({ id: z.string().startsWith('shp_'), price: z.number().optional() })
    const desk = await incident(stage, { script: ['lose'], output })
    const doubt = await desk.effectIn('needs_person')
    const { page, stale, staleDialog } = await twice(desk, doubt, 'Confirm it happened')
    await staleDialog.getByRole('textbox', { name: 'ID', exact: true }).fill('shp_9')
    await freezeReads(stale)
    await expectText(standing(page), 'the receiver offers no way to check')
    expect(await button(page, 'Recover the response').count()).toBe(0)

    const dialog = await ask(page, 'Confirm it happened')
    const id = dialog.getByRole('textbox', { name: 'ID', exact: true })
    await dialog.getByLabel('Reference at the receiver').fill('TRK-77')
    await dialog.getByLabel('Price').fill('12.5')
    await dialog.getByLabel('Note').fill('It is in their portal')
    await id.fill('1')
    await button(dialog, 'Record that it happened').click()
    await expect.poll(() => id.getAttribute('aria-invalid')).toBe('true')
    await id.fill('shp_1')
    await review(page, 'effect-confirm-en')
    await answer(page, 'Record that it happened')

    await expectText(standing(page), /It happened.*TRK-77/s)
    await expectText(page.getByRole('main'), /Night desk confirmed.*It is in their portal/s)
    await answerStale(stale, 'Record that it happened')
    expect(await desk.engine.result(doubt.runId)).toEqual({ id: 'shp_1', price: 12.5 })
    expect(desk.carrier.posts).toHaveLength(1)
  })

  it('sends again on evidence, and never lets an open dialog answer a later doubt', async () => {
    const desk = await incident(stage, { script: ['drop', 'lose'] })
    const doubt = await desk.effectIn('needs_person')
    const { page, stale, staleDialog } = await twice(desk, doubt, 'It did not happen')
    await staleDialog.getByLabel('Evidence').fill('Not in the portal at 10:00')

    const dialog = await ask(page, 'It did not happen')
    await dialog.getByLabel('Evidence').fill('  ')
    expect(await button(dialog, 'Record that it did not happen').isDisabled()).toBe(true)
    await dialog.getByLabel('Evidence').fill('They have no such order')
    await review(page, 'effect-declare-en')
    await answer(page, 'Record that it did not happen')

    // This tab is live: behind its dialog it shows the second doubt, which allows the same action.
    await expectText(stale.locator('main'), /Attempt 2: sent.*No clear answer/s)
    await answerStale(stale, 'Record that it did not happen')
    await staleDialog.getByText('Close').click()
    const reopened = await ask(stale, 'It did not happen')
    expect(await reopened.getByLabel('Evidence').inputValue()).toBe('Not in the portal at 10:00')
    expect(desk.carrier.posts.map(({ key }) => key)).toEqual([doubt.key, doubt.key])
    expect(desk.carrier.shipments).toHaveLength(1)
  })

  it('creates another operation only with a reason, and keeps the first doubt on record', async () => {
    const desk = await incident(stage, { script: ['lose'] })
    const doubt = await desk.effectIn('needs_person')
    const submit = 'Create it, at the risk of a duplicate'
    const { page, stale, staleDialog } = await twice(desk, doubt, 'Create another operation')
    await freezeReads(stale)
    const dialog = await ask(page, 'Create another operation')
    await expectText(dialog, /May duplicate.*there will be two/s)
    expect(await button(dialog, submit).isDisabled()).toBe(true)
    for (const each of [dialog, staleDialog]) {
      await each.getByLabel('Reason').fill('The customer cannot wait')
      await each.getByLabel('I understand').check()
    }
    await review(page, 'effect-authorize-en')
    await answer(page, submit)

    await expectText(standing(page), /It happened.*shp_2/s)
    await page.getByRole('link', { name: 'Open the operation that it replaces' }).click()
    await expectText(standing(page), /Another operation was created.*may still have happened/s)
    await expectText(page.getByRole('main'), /Night desk authorised.*The customer cannot wait/s)
    await answerStale(stale, submit)
    expect(await desk.engine.result(doubt.runId)).toMatchObject({ id: 'shp_2' })
    expect(desk.carrier.posts).toHaveLength(2)
  })

  it("corrects a rejection beside the receiver's reason, and the failed run goes on", async () => {
    const desk = await incident(stage, { script: [422] })
    const rejected = await desk.effectIn('closed')
    await untilRun(desk.engine, rejected.runId, 'failed')
    const stale = await desk.open(`effects/${rejected.id}`)
    await ask(stale, 'Correct and continue')
    await freezeReads(stale)

    const page = await desk.open(`runs/${rejected.runId}`)
    await page.getByRole('link', { name: 'Review and correct the effect' }).click()
    await expectText(standing(page), /The receiver rejected it.*no such address/s)
    expect(await button(page, 'Create another operation').count()).toBe(0)
    const dialog = await ask(page, 'Correct and continue')
    await expectText(dialog, /The receiver’s reason\s+Rejected: no such address/)
    await dialog.getByLabel('Zip', { exact: true }).fill('170517')
    await review(page, 'effect-correct-en')
    await answer(page, 'Send the correction')

    await expectText(standing(page), /It happened.*shp_1/s)
    await page.getByRole('link', { name: 'Open its run' }).click()
    await expectText(standing(page), 'Completed in')
    await answerStale(stale, 'Send the correction')
    expect(desk.carrier.posts).toHaveLength(2)
    expect(desk.carrier.shipments.map(({ order }) => order)).toEqual([
      { ...ORDER, address: { city: 'Quito', zip: '170517' } },
    ])
  })

  it('abandons a doubt, and its run says that it stopped at one', async () => {
    const desk = await incident(stage, { script: ['lose'] })
    const doubt = await desk.effectIn('needs_person')
    const { page, stale } = await twice(desk, doubt, 'Abandon')
    await freezeReads(stale)
    await ask(page, 'Abandon')
    await review(page, 'effect-abandon-en')
    await answer(page, 'Close it in doubt')
    await expectText(standing(page), 'Abandoned without confirmation')
    await answerStale(stale, 'Close it in doubt')

    await page.getByRole('link', { name: 'Open its run' }).click()
    await expectText(standing(page), /Stopped at a doubt.*1 that may have happened/s)
    await expectText(page.getByRole('list', { name: 'Timeline' }), /ship\s+Left unconfirmed/)
    expect(await page.locator('main [data-tone=bad]').count()).toBe(0)
    const closed = await untilEffect(desk.engine, doubt.runId, { certainty: 'unknown' })
    expect(closed.decisions).toHaveLength(1)
    expect(desk.carrier.posts).toHaveLength(1)
  })
})
