import { PermanentError, workflow } from 'certeza'
import { expect, it } from 'vitest'
import { z } from 'zod'
import { expectText, freezeReads, inBrowser, screenshot } from '../support/browser.ts'
import { untilRun } from '../support/engine.ts'
import { answer, answerStale, ask, button, incident, ORDER, review, standing } from './incident.ts'

const Gift = z.object({
  recipient: z.string().min(2),
  parcels: z.int().default(1),
  service: z.enum(['standard', 'express']),
})

inBrowser('Acting on runs in the console', (stage) => {
  async function warehouse() {
    const printer = { jammed: true, packed: 0 }
    const workflows = (ship) => {
      const parcel = workflow({ name: 'parcel' }, async (ctx, size) => {
        await ctx.step('pack', () => ++printer.packed)
        await ctx.effect('ship', ship, size)
        await ctx.step('label', () => {
          if (printer.jammed && size === 'large') throw new PermanentError('The printer is jammed')
        })
      })
      return [
        parcel,
        workflow({ name: 'batch' }, async (ctx) => {
          await ctx.child('small', parcel, 'small')
          await ctx.child('large', parcel, 'large')
        }),
        workflow({ name: 'preorder' }, async (ctx, order) => {
          const { payload } = await ctx.waitForSignal('paid')
          await ctx.effect('ship', ship, { order, payload })
          await ctx.waitForSignal(['paid', 'delivered'])
        }),
        workflow({ name: 'gift', input: Gift }, (ctx, gift) => ctx.effect('ship', ship, gift)),
      ]
    }
    const desk = await incident(stage, { workflows })
    async function until(status, ...start) {
      return (await untilRun(desk.engine, await desk.start(...start), status)).id
    }
    const count = async (filter) => (await desk.engine.runs.list(filter)).items.length
    return { ...desk, printer, until, count }
  }

  it("starts one run from a form made from its workflow's schema", async () => {
    const desk = await warehouse()
    const page = await desk.open('runs')
    await expectText(page.getByRole('main'), 'No runs yet')
    async function fill(recipient) {
      const dialog = await ask(page, 'Start a run')
      await dialog.getByLabel('Workflow').selectOption('gift')
      await dialog.getByLabel('Recipient').fill(recipient)
      await dialog.getByLabel('Service').selectOption('express')
      await dialog.getByLabel('Key').fill('007')
      return dialog
    }
    const recipient = (await fill('A')).getByLabel('Recipient')
    await button(page, 'Start the run').click()
    await expect.poll(() => recipient.getAttribute('aria-invalid')).toBe('true')
    await recipient.fill('Ana')
    await review(page, 'run-start-en')
    await answer(page, 'Start the run')
    await expectText(standing(page), /Completed in.*1 confirmed/s)

    await page.goBack()
    await fill('Ana')
    await answer(page, 'Start the run')
    await page.getByText('so no other was started').waitFor()
    expect(desk.carrier.posts.map(({ order }) => order)).toEqual([
      { recipient: 'Ana', parcels: 1, service: 'express' },
    ])
  })

  it('reruns a child alone, then its parent, and ships nothing again', async () => {
    const desk = await warehouse()
    const id = await desk.until('failed', 'batch')
    const [page, stale] = await Promise.all([desk.open(`runs/${id}`), desk.open(`runs/${id}`)])
    await ask(stale, 'Rerun “large” alone')
    await freezeReads(stale)
    await expectText(standing(page), /Failed after.*printer is jammed.*Partial.*2 confirmed/s)
    await review(page, 'run-failed-en')

    desk.printer.jammed = false
    const dialog = await ask(page, 'Rerun “large” alone')
    await expectText(dialog, /Its parent does not change.*No effect is repeated/s)
    await dialog.getByLabel('Run again from').selectOption('ship')
    await review(page, 'run-rerun-en')
    await answer(page, 'Create the rerun')
    await expectText(standing(page), 'Completed in')
    await expectText(
      page.getByRole('list', { name: 'Timeline' }),
      /rerun by Night desk.*pack\s+Reused.*ship\s+Completed.*label\s+Completed/s,
    )
    await answerStale(stale, 'Create the rerun')
    expect(await desk.count({ workflow: 'parcel' })).toBe(3)

    await page.getByRole('link', { name: 'Parent run' }).click()
    await expectText(standing(page), 'Failed after')
    await page.getByRole('button', { name: /large Failed/ }).click()
    await ask(page, 'Rerun from this step')
    await answer(page, 'Create the rerun')
    await expectText(standing(page), 'Completed in')
    expect([desk.carrier.posts.length, desk.printer.packed]).toEqual([2, 2])
  })

  it("cancels and reruns a selection, and reports each run's outcome", async () => {
    const desk = await warehouse()
    await desk.until('failed', 'parcel', 'large', { key: 'jammed' })
    const ids = []
    for (const key of ['A-1', 'A-2', 'A-3']) {
      ids.push(await desk.until('waiting', 'preorder', ORDER, { key }))
    }
    const page = await desk.open('runs')
    await page.getByLabel('Select preorder A-3').waitFor()
    await page.getByLabel('Select all on this page').check()
    await review(page, 'runs-selected-en')
    const dialog = await ask(page, 'Cancel 3 runs')
    await expectText(dialog, '1 other is left out')
    await dialog.getByLabel('Note').fill('Out of stock')
    await review(page, 'runs-bulk-en')
    // One of them ends while the dialog is open.
    await desk.engine.signal(ids[0], 'paid')
    await desk.engine.signal(ids[0], 'delivered')
    await desk.engine.result(ids[0])
    await answer(page, 'Cancel 3 runs', 3)
    await expectText(
      dialog,
      /Cancelled: 2 of 3.*A-1.*Not cancelled.*A-3\s+Cancelled.*A-2\s+Cancelled/s,
    )
    await review(page, 'runs-report-en')
    for (const id of ids.slice(1)) await untilRun(desk.engine, id, 'cancelled')
    expect((await desk.engine.runs.history(ids[1])).items).toContainEqual(
      expect.objectContaining({ event: 'cancelling', by: 'Night desk', note: 'Out of stock' }),
    )

    await dialog.getByText('Close').click()
    desk.printer.jammed = false
    await page.getByLabel('Select parcel jammed').check()
    await ask(page, 'Rerun 1 run')
    await answer(page, 'Rerun 1 run')
    await dialog.getByRole('link', { name: 'parcel jammed' }).click()
    await expectText(standing(page), 'Completed in')
    expect(await desk.count({ workflow: 'parcel' })).toBe(2)
    expect(desk.carrier.posts).toHaveLength(2)
  })

  it('pauses, signals, resumes and cancels a run, each once and in the name of the key', async () => {
    const desk = await warehouse()
    const id = await desk.until('waiting', 'preorder')
    const [page, stale] = await Promise.all([desk.open(`runs/${id}`), desk.open(`runs/${id}`)])
    await ask(stale, 'Send a signal')
    await expectText(standing(page), 'Waiting for the signal “paid”')

    await (await ask(page, 'Pause')).getByLabel('Note').fill('Checking the address')
    await answer(page, 'Pause this run')
    await expectText(standing(page), /Paused on request.*Night desk paused it.*the address/s)
    const dialog = await ask(page, 'Send a signal')
    await dialog.getByLabel('Content').selectOption('string')
    await dialog.getByLabel('Content').fill('by card')
    await review(page, 'run-signal-en')
    await answer(page, 'Send the signal')
    await answer(stale, 'Send the signal')
    await stale.getByText('it was not sent again').waitFor()
    expect(desk.carrier.posts).toEqual([])

    await ask(stale, 'Resume')
    await ask(page, 'Resume')
    await answer(page, 'Resume this run')
    await answerStale(stale, 'Resume this run')
    await expectText(standing(page), 'Waiting for the signal “paid” or “delivered”')
    await stale.keyboard.press('Escape')
    await ask(stale, 'Cancel')
    await expectText(await ask(page, 'Cancel'), 'does not itself undo an effect')
    await review(page, 'run-cancel-en')
    await answer(page, 'Cancel this run')
    await expectText(standing(page), /It was cancelled.*Partial/s)
    await answerStale(stale, 'Cancel this run')
    await expectText(
      page.getByRole('list', { name: 'Timeline' }),
      /Paused by Night desk.*“paid” received\s+by card.*Resumed by Night desk.*requested by Night desk/s,
    )
    expect(desk.carrier.posts.map(({ order }) => order.payload)).toEqual(['by card'])
  })

  it('says what each action does in Spanish', async () => {
    const desk = await warehouse()
    const failed = await desk.until('failed', 'batch')
    const waiting = await desk.until('waiting', 'preorder', ORDER, { key: 'A-1042' })
    const page = await desk.open('runs?workflow=gift', { locale: 'es-419' })
    async function look(name, action, says) {
      await expectText(await ask(page, action), says)
      await screenshot(page, `${name}-es`)
      await page.keyboard.press('Escape')
    }
    await look('run-start', 'Iniciar una ejecución', 'la misma clave no inicia otra')
    await button(page, 'Quitar filtros').click()
    await page.getByLabel('Seleccionar preorder A-1042').waitFor()
    await page.getByLabel('Seleccionar todas').check()
    await screenshot(page, 'runs-es')
    await look('runs-bulk', 'Crear 3 reejecuciones', 'Se omite 1')
    await page.goto(`${desk.url}/t/acme/runs/${waiting}`)
    await look('run-signal', 'Enviar una señal', 'espera esta señal')
    await look('run-pause', 'Pausar', 'Los pasos en curso terminan')
    await page.goto(`${desk.url}/t/acme/runs/${failed}`)
    await expectText(standing(page), /Falló después de.*2 confirmados/s)
    await screenshot(page, 'run-failed-es')
    await look('run-rerun', 'Reejecutar solo «large»', 'La ejecución principal no cambia')
  })
})
