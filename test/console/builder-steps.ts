// What a person does in the journey builder, in English. Each takes a page that shows the builder.
import { expectText } from '../support/browser.ts'

export const canvas = (page) => page.getByRole('application')
export const panel = (page) => page.locator('[data-panel]')
export const field = (page, label) => panel(page).getByLabel(label, { exact: true })

/** The card whose title starts with `title`. */
export const card = (page, title) =>
  canvas(page).getByRole('button', { name: new RegExp(`^${title}`) })

/** The canvas does not scroll, but brings into view whatever has the focus. */
async function press(button) {
  await button.focus()
  await button.press('Enter')
}

/** The panel takes the focus once it has opened. */
const opened = (page) => panel(page).locator('h2:focus').waitFor()

export async function openStep(page, title) {
  const button = card(page, title)
  if ((await button.getAttribute('aria-current')) === 'true') return
  await press(button)
  await opened(page)
}

export async function openTrigger(page) {
  await openStep(page, 'Start')
}

/** `place` is as the button says it, such as `after “Services”`. With none, it goes at the end. */
export async function addStep(page, type, place = '') {
  const slots = canvas(page).getByRole('button', { name: `Add a step ${place}` })
  await press(slots.last())
  await page
    .getByRole('menuitem')
    .filter({ has: page.getByText(type, { exact: true }) })
    .click()
  await opened(page)
  await page.getByRole('menu').waitFor({ state: 'detached' })
}

export async function actOnStep(page, name, action) {
  await press(canvas(page).getByRole('button', { name: `Actions for “${name}` }))
  await page.getByRole('menuitem', { name: action }).click()
  await page.getByRole('menu').waitFor({ state: 'detached' })
}

export async function setSpan(page, label, amount, unit) {
  await field(page, 'Unit').selectOption({ label: unit })
  await field(page, label).fill(String(amount))
}

/** Such as `'Once per reservation'`. The trigger must be open. */
export const chooseDuplicateRule = (page, rule) => field(page, rule).check()

/** `value` is one of the field's choices. */
export async function addCondition(scope, name, value) {
  await scope.getByRole('button', { name: 'Add a condition' }).click()
  await scope.getByLabel('Field', { exact: true }).last().selectOption({ label: name })
  await scope.getByLabel('Value', { exact: true }).last().selectOption({ label: value })
}

export async function addEmail(page, { name, subject, body, marketing = false }, place?) {
  await addStep(page, 'Email', place)
  await field(page, 'Step name').fill(name)
  await field(page, 'Subject').fill(subject)
  await field(page, 'Message').fill(body)
  if (marketing) await field(page, 'Marketing').check()
}

export async function insertVariable(page, label, variable) {
  await panel(page)
    .getByRole('button', { name: `Insert a variable in “${label}”` })
    .click()
  await page.getByRole('menuitem', { name: variable, exact: true }).click()
  await page.getByRole('menu').waitFor({ state: 'detached' })
}

export async function addParagraph(page, title, paragraph) {
  await openStep(page, title)
  const message = field(page, 'Message')
  await message.fill(`${await message.inputValue()}\n\n${paragraph}`)
}

export const saved = (page) => page.getByText('Draft saved').waitFor()

export async function publish(page) {
  await page.getByRole('button', { name: 'Publish', exact: true }).click()
  await page.getByRole('button', { name: /^Publish version/ }).click()
  await page.getByRole('dialog').waitFor({ state: 'detached' })
}

/**
 * From a journey with no steps: information at check-in, services (marketing) four hours later, and
 * satisfaction at 10:00 on the day before departure. Once per guest in 14 days.
 */
export async function buildWelcome(page) {
  await openTrigger(page)
  await field(page, 'Event').selectOption({ label: 'Check-in' })
  await chooseDuplicateRule(page, 'Once per guest')
  await setSpan(page, 'Within', 14, 'days')

  await addEmail(page, {
    name: 'Information',
    subject: 'Welcome to ',
    body: 'Hello, . Breakfast is at 8.',
  })
  await insertVariable(page, 'Subject', 'Hotel name')
  await field(page, 'Message').evaluate((input) => input.setSelectionRange(7, 7))
  await insertVariable(page, 'Message', 'First name')

  await addStep(page, 'Wait')
  await setSpan(page, 'Length', 4, 'hours')
  await addEmail(page, {
    name: 'Services',
    subject: 'Our services',
    body: 'Book a table with us.',
    marketing: true,
  })

  await addStep(page, 'Wait')
  await field(page, 'Until a day of the stay').check()
  await expectText(canvas(page), 'Until the day before departure, at 10:00')
  await addEmail(page, { name: 'Satisfaction', subject: 'How is your stay?', body: 'Tell us.' })
  await saved(page)
}
