import { existsSync, mkdirSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import AxeBuilder from '@axe-core/playwright'
import { chromium } from 'playwright-core'
import { afterAll, expect, onTestFinished, vi } from 'vitest'
import { describeIf, embeddedStage, postgresStage, postgresUrl } from './engine.ts'
import { ADMIN_KEY } from './server.ts'

const executablePath = (process.env.PATH ?? '')
  .split(delimiter)
  .flatMap((folder) => ['chromium', 'chromium-browser'].map((name) => join(folder, name)))
  .find(existsSync)

const QUIET = [
  '--disable-gpu',
  '--disable-quic',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
]

const DESKTOP = { width: 1280, height: 800 }
export const PHONE = { width: 375, height: 740 }

// A browser feels a busy machine more than anything else does.
vi.setConfig({ testTimeout: 300_000 })

// One browser serves a whole file. Each page has cookies and storage of its own.
let browser
afterAll(async () => (await browser)?.close())

/** The console cannot tell the databases apart, so one is enough. `suite` gets its stage. */
export const inBrowser = (name, suite) =>
  describeIf(executablePath, 'chromium on the PATH', name, () =>
    suite(postgresUrl ? postgresStage : embeddedStage),
  )

/**
 * A page at `path` of the server at `url`, signed in with `key` (null for nobody). The other options
 * are Playwright's, such as `locale`, `colorScheme` and `viewport`. The test fails if the page
 * throws, breaks its content security policy, or asks another origin for anything.
 */
export async function openConsole({ url }, path, { key = ADMIN_KEY, ...options } = {}) {
  browser ??= chromium.launch({ executablePath, args: QUIET })
  const context = await (await browser).newContext({
    ...{ viewport: DESKTOP, locale: 'en-US', timezoneId: 'UTC', reducedMotion: 'reduce' },
    ...options,
  })
  context.setDefaultTimeout(30_000)
  const faults = []
  context.on('weberror', (thrown) => faults.push(thrown.error().stack))
  context.on('console', (message) => {
    // The browser logs every refusal and outage too, and tests cause those on purpose.
    if (message.type() === 'error' && !message.text().startsWith('Failed to load resource')) {
      faults.push(message.text())
    }
  })
  context.on('request', (request) => {
    const { origin, protocol } = new URL(request.url())
    if (protocol !== 'data:' && origin !== new URL(url).origin) faults.push(`Asked ${origin}`)
  })
  onTestFinished(async () => {
    await context.close()
    expect(faults).toEqual([])
  })
  if (key) {
    const reply = await context.request.post(`${url}/v1/session`, { data: { key } })
    if (!reply.ok()) throw new Error(`Could not sign in: ${await reply.text()}`)
  }
  const page = await context.newPage()
  trackReads(page)
  await page.goto(url + path)
  return page
}

const reading = new WeakMap()

function trackReads(page) {
  const requests = new Set()
  reading.set(page, requests)
  page.on('request', (request) => {
    // A page that has been left does not always report the end of its requests.
    if (request.isNavigationRequest() && request.frame() === page.mainFrame()) requests.clear()
    if (request.method() === 'GET' && /\/v1\/tenants\/[^/]+\/(?!stream)/.test(request.url()))
      requests.add(request)
  })
  for (const end of ['requestfinished', 'requestfailed']) {
    page.on(end, (request) => requests.delete(request))
  }
}

/** Waits until the element's text holds `expected`, a string or a pattern. */
export const expectText = (locator, expected) =>
  expect
    .poll(async () => (await locator.allInnerTexts()).join('\n'), { interval: 100 })
    .toMatch(expected)

/** From now on the page reads nothing, as if it had been left open on a laptop that slept. */
export async function freezeReads(page) {
  const held = new Map()
  let frozen = true
  await page.route('**/v1/tenants/**', (route) =>
    frozen && route.request().method() === 'GET'
      ? held.set(route.request(), route)
      : route.fallback(),
  )
  // One that had already left could still bring back what the test changes next.
  const underWay = () => [...reading.get(page)].filter((request) => !held.has(request)).length
  await expect.poll(underWay).toBe(0)
  return async function thaw() {
    frozen = false
    // The page has given some of them up by now.
    await Promise.allSettled([...held.values()].map((route) => route.continue()))
  }
}

async function settled(page) {
  await page.locator('h1').first().waitFor({ state: 'attached' })
  await page.locator('[aria-busy=true]').first().waitFor({ state: 'detached' })
  await page.evaluate(`Promise.allSettled(document.getAnimations()
    .filter((each) => each.effect.getTiming().iterations !== Infinity).map((each) => each.finished))`)
}

async function inTheme(page, colorScheme) {
  await page.emulateMedia({ colorScheme })
  await page.locator(`html[data-mantine-color-scheme=${colorScheme}]`).waitFor()
  await settled(page)
}

/** In both themes, axe finds nothing serious. And no button says just "Retry". */
export async function expectAccessible(page) {
  for (const theme of ['dark', 'light']) {
    await inTheme(page, theme)
    const { violations } = await new AxeBuilder({ page })
      .setLegacyMode()
      .options({ resultTypes: ['violations'], iframes: false })
      .analyze()
    const serious = violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .flatMap(({ id, nodes }) =>
        nodes.map((node) => `${theme} ${id}: ${node.html} ${node.failureSummary}`),
      )
    expect(serious).toEqual([])
  }
  expect(await page.getByRole('button', { name: /^(retry|reintentar)$/i }).count()).toBe(0)
}

/** The page needs no sideways scrolling on a phone. */
export async function expectFitsPhone(page) {
  const before = page.viewportSize()
  await page.setViewportSize(PHONE)
  await settled(page)
  await expect.poll(() => page.evaluate('document.documentElement.scrollWidth')).toBe(PHONE.width)
  await page.setViewportSize(before)
}

/** Saves the page in both themes at both widths, on one sheet, if CERTEZA_SCREENSHOTS names a folder. */
export async function screenshot(page, name) {
  const folder = process.env.CERTEZA_SCREENSHOTS
  if (!folder) return
  const before = page.viewportSize()
  const pictures = []
  for (const theme of ['dark', 'light']) {
    for (const viewport of [PHONE, DESKTOP]) {
      await page.setViewportSize(viewport)
      await inTheme(page, theme)
      const clip = { x: 0, y: 0, width: viewport.width, height: 1400 }
      const picture = await page.screenshot({ fullPage: true, clip })
      pictures.unshift(`<img src="data:image/png;base64,${picture.toString('base64')}">`)
    }
  }
  await page.setViewportSize(before)
  const sheet = await (await browser).newPage({ viewport: { width: 1680, height: 800 } })
  await sheet.setContent(
    `<body style="display: grid; grid-template-columns: auto auto; gap: 8px; background: gray">${pictures.join('')}`,
  )
  mkdirSync(folder, { recursive: true })
  await sheet.screenshot({ path: join(folder, `${name}.png`), fullPage: true })
  await sheet.close()
}
