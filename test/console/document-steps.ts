import { expect } from 'vitest'
import { openConsole, screenshot } from '../support/browser.ts'

/** `files` are bytes by name. */
export const chooseFiles = (scope, files) =>
  scope.locator('input[type=file][multiple]').setInputFiles(
    Object.entries(files).map(([name, buffer]) => ({
      name,
      mimeType: 'application/pdf',
      buffer,
    })),
  )

export const rowOf = (page, name) => page.getByRole('row').filter({ hasText: name })

export const sectionOf = (page, name) => page.getByRole('region', { name })

export const fieldOf = (scope, name) => scope.getByRole('button', { name: new RegExp(`^${name} `) })

/** Presses a button of the open dialog, which must then close. */
export async function submit(page, name) {
  await page.getByRole('dialog').getByRole('button', { name }).click()
  await page.getByRole('dialog').waitFor({ state: 'detached' })
}

export async function act(page, name, menu = 'Actions') {
  await page.getByRole('button', { name: menu, exact: true }).click()
  await page.getByRole('menuitem', { name }).click()
}

export const expectLoaded = (image) =>
  expect.poll(() => image.evaluate((it) => it.complete && it.naturalWidth > 0)).toBe(true)

/** Saves the page as it is, and as a reader of Spanish finds it. */
export async function look(served, page, name) {
  if (!process.env.CERTEZA_SCREENSHOTS) return
  await screenshot(page, `${name}-en`)
  const spanish = await openConsole(served, page.url().slice(served.url.length), {
    locale: 'es-MX',
  })
  await screenshot(spanish, `${name}-es`)
  await spanish.close()
}
