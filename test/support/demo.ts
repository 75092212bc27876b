import { certeza } from '../cli/command.ts'
import { openConsole } from './browser.ts'

/** Runs `certeza demo`, and follows the link that it prints. */
export async function startDemo({ env = {}, ...options } = {}) {
  const command = certeza(['demo', '--port', '0'], env)
  let stdout = ''
  command.child.stdout.on('data', (text) => {
    stdout += text
  })
  await command.printed('/sign-in#')
  const [, url, link] = stdout.match(/(http:\S+)(\/sign-in#\S+)/)
  const page = await openConsole({ url }, link, { key: null, ...options })
  await page.waitForURL(/\/t\/default/)
  const get = async (path, tenant = 'default') =>
    (await page.request.get(`${url}/v1/tenants/${tenant}${path}`)).json()
  return { ...command, url, page, get }
}
