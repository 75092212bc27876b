import { expect, it } from 'vitest'
import { expectText, freezeReads, inBrowser, screenshot } from '../support/browser.ts'
import { email, hotel } from './builder-hotel.ts'
import { actOnStep, canvas, card, field, openStep, saved } from './builder-steps.ts'

const steps = [email('a', 'First'), email('b', 'Second'), email('c', 'Third')]
const button = (page, name) => page.getByRole('button', { name, exact: true })

inBrowser("The journey builder's draft", (stage) => {
  it('moves, duplicates and deletes steps, and undoes and redoes each', async () => {
    const { open, stored } = await hotel(stage, { steps })
    const page = await open()
    const expectOrder = (order) =>
      expect
        .poll(async () => (await stored()).draft.steps.map(({ name }) => name).join(' '))
        .toBe(order)
    await actOnStep(page, 'First', 'Move down')
    await expectOrder('Second First Third')
    await actOnStep(page, 'Third', 'Move elsewhere')
    await button(page, 'Move it here, at the start').press('Enter')
    await expectOrder('Third Second First')
    await expectText(canvas(page), /Third.*Second.*First/s)
    await actOnStep(page, 'First', 'Duplicate')
    await actOnStep(page, 'Second', 'Delete')
    await expectOrder('Third First First')
    await page.keyboard.press('Control+z')
    await expectOrder('Third Second First First')
    for (let count = 0; count < 3; count++) await button(page, 'Undo').click()
    await expect.poll(async () => (await stored()).draft.steps).toEqual(steps)
    await button(page, 'Redo').click()
    await expectOrder('Second First Third')
  })

  it('loses nothing to leaving at once, or to a reload while saves are failing', async () => {
    const { open, stored } = await hotel(stage, { steps })
    const subject = async () => (await stored()).draft.steps[0].subject
    const page = await open('?step=a')
    await field(page, 'Subject').fill('Typed in a hurry')
    await page.getByRole('main').getByRole('link', { name: 'Journeys' }).click()
    await expect.poll(subject).toBe('Typed in a hurry')

    await page.goBack()
    let isDown = true
    await page.route('**/journeys/welcome', (route) =>
      isDown && route.request().method() === 'PUT' ? route.abort() : route.fallback(),
    )
    await field(page, 'Subject').fill('Typed offline')
    await expectText(page.getByRole('alert'), 'Not saved')
    page.on('dialog', (dialog) => dialog.accept())
    await page.reload()
    expect(await field(page, 'Subject').inputValue()).toBe('Typed offline')
    isDown = false
    await expect.poll(subject).toBe('Typed offline')
  })

  it("does not overwrite another editor's work until told to", async () => {
    const { api, open, stored, definition } = await hotel(stage, { steps })
    const page = await open('?step=a')
    await field(page, 'Subject').waitFor()
    const thaw = await freezeReads(page)
    const theirs = { ...definition, steps: steps.slice(0, 2) }
    await api.ok('PUT', '/journeys/welcome', theirs)
    await field(page, 'Subject').fill('Mine')
    await thaw()
    await expectText(page.getByRole('alert'), 'changed this draft while you were editing it')
    expect((await stored()).draft).toEqual(theirs)
    await screenshot(page, 'builder-conflict')
    await button(page, 'Replace it with mine').click()
    await saved(page)
    expect((await stored()).draft.steps).toEqual(steps.with(0, { ...steps[0], subject: 'Mine' }))
  })

  it('says what publishing changes, pauses and resumes, and brings back a past version', async () => {
    const { api, open, stored } = await hotel(stage, { steps })
    await api.ok('POST', '/journeys/welcome/publish', {})
    const page = await open('?step=a')
    await field(page, 'Subject').fill('Reworded')
    await actOnStep(page, 'Third', 'Delete')
    await button(page, 'Publish').click()
    await expectText(
      page.getByRole('dialog'),
      /Edited: First\s+Removed: Third\s+Enrollments under way keep/,
    )
    await button(page, 'Publish version 2').click()
    for (const [action, state] of [
      ['Pause', 'paused'],
      ['Resume', 'live'],
    ]) {
      await button(page, action).click()
      await page.getByRole('dialog').getByRole('button', { name: action }).click()
      await expect.poll(stored).toMatchObject({ state, version: 2 })
    }
    await button(page, 'Versions').click()
    await button(page, 'View version 1').click()
    await card(page, 'Third').waitFor()
    await button(page, 'Make it the draft').click()
    await expect.poll(stored).toMatchObject({ draft: { steps }, draftDiffers: true, version: 2 })
  })

  it('lets a role below admin read by keyboard, and change nothing', async () => {
    const { open, withRole } = await hotel(stage, { steps })
    const page = await open('', { key: (await withRole('operator')).key })
    await openStep(page, 'First')
    expect(page.url()).toContain('?step=a')
    expect(await field(page, 'Subject').isDisabled()).toBe(true)
    const edits = /Add a step|Actions for “First|Publish|Undo|Send me a test/
    expect(await page.getByRole('button', { name: edits }).count()).toBe(0)
    for (const key of ['Escape', 'Tab', 'Enter']) await page.keyboard.press(key)
    await expect.poll(() => field(page, 'Subject').inputValue()).toBe('About b')
  })
})
