import { readdirSync } from 'node:fs'
import { expect, it } from 'vitest'
import { apiAt, certeza } from './command.ts'

const KEY = 'the-admin-key-of-this-demo-test'
const script = (code) => `data:text/javascript,${encodeURIComponent(code)}`

async function demo(env = {}) {
  const command = certeza(['demo', '--port', '0'], { CERTEZA_ADMIN_KEY: KEY, ...env })
  await command.printed('/sign-in#')
  const url = command.output.stdout.match(/serving at (\S+)/)[1]
  return { ...command, url, api: apiAt(url, KEY) }
}

it('the demo starts without the optional libraries, and says what it leaves out', async () => {
  const hook = `export function resolve(name, context, next) {
    const optional = /^(sharp|pdfjs-dist|tesseract\\.js|@cantoo)/.test(name)
    return next(optional ? 'not-installed' : name, context)
  }`
  const register = `import { register } from 'node:module'; register(${JSON.stringify(script(hook))})`
  const { api, url, child, ended, output } = await demo({
    NODE_OPTIONS: `--import="${script(register)}"`,
  })
  await expect.poll(() => output.stderr).toMatch(/loan files are left out.*--include=optional/)
  expect((await api('/properties')).items).toHaveLength(12)
  expect((await api('/documents')).items).toEqual([])
  const headers = { authorization: `Bearer ${KEY}` }
  const download = await fetch(`${url}/v1/tenants/default/demo/files/invoice`, { headers })
  expect((await download.json()).detail).toContain('--include=optional')
  child.kill('SIGINT')
  expect((await ended).code).toBe(0)
})

it('the demo leaves nothing when it is stopped while it makes and reads its files', async () => {
  const { api, child, ended, folder } = await demo()
  await expect
    .poll(async () => (await api('/dossiers')).items.length, { timeout: 90_000 })
    .toBeGreaterThan(1)
  child.kill('SIGINT')
  expect(await ended).toMatchObject({ code: 0, stderr: '' })
  expect(readdirSync(folder)).toEqual([])
})
