import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { fileURLToPath } from 'node:url'
import { expect, onTestFinished } from 'vitest'
import { temporaryFolder } from '../support/engine.ts'

export const inProject = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url))

const withoutSettings = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !name.startsWith('CERTEZA_')),
)

/** Runs Node in an empty folder, which is its temporary folder too. */
export function node(args, env = {}, program = process.execPath) {
  const folder = temporaryFolder()
  const child = spawn(program, args, {
    cwd: folder,
    env: { ...withoutSettings, TMPDIR: folder, ...env },
  })
  const output = { stdout: '', stderr: '' }
  for (const name of ['stdout', 'stderr']) {
    child[name].setEncoding('utf8').on('data', (text) => {
      output[name] += text
    })
  }
  const ended = once(child, 'close').then(([code]) => ({ code, ...output }))
  onTestFinished(async () => {
    child.kill('SIGKILL')
    await ended
  })
  async function printed(text) {
    const over = () => child.exitCode !== null && child.stdout.closed && child.stderr.closed
    await expect.poll(() => output.stdout.includes(text) || over(), { timeout: 100_000 }).toBe(true)
    expect(output.stdout, output.stderr).toContain(text)
  }
  return { child, folder, output, ended, printed }
}

export const certeza = (args, env?) => node([inProject('dist/cli/main.js'), ...args], env)

/** Runs a command that must succeed. */
export async function succeeds(args, env?) {
  const ended = await certeza(args, env).ended
  expect(ended.code, ended.stderr).toBe(0)
  return ended
}

/** Runs a command that must fail, and gives its error. */
export async function fails(args, env?) {
  const { code, stdout, stderr } = await certeza(args, env).ended
  expect({ code, stdout }).toEqual({ code: 1, stdout: '' })
  expect(stderr).not.toMatch(/^ {4}at /m)
  return stderr
}

/** `certeza serve` on a free port, once it has said where. */
export async function serving(args, env = {}) {
  const command = certeza(['serve', '--port', '0', ...args], env)
  await command.printed('/sign-in#')
  const { stdout } = command.output
  const url = stdout.match(/serving at (\S+)/)[1]
  const adminKey = env.CERTEZA_ADMIN_KEY ?? stdout.match(/^ {2}(cz_\S+)$/m)?.[1]
  return { ...command, url, adminKey, api: apiAt(url, adminKey) }
}

/** Calls the API directly: a GET, or with a body a POST. */
export function apiAt(url, key, tenant = 'default') {
  return async (path, body?) => {
    const reply = await fetch(`${url}/v1/tenants/${tenant}${path}`, {
      method: body === undefined ? 'GET' : 'POST',
      headers: { authorization: `Bearer ${key}`, 'content-type': 'application/json' },
      body: JSON.stringify(body),
    })
    const document = await reply.json()
    expect(reply.ok, document.detail).toBe(true)
    return document
  }
}
