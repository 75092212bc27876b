import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { fileURLToPath } from 'node:url'
import { expect, onTestFinished } from 'vitest'
import { temporaryFolder } from '../support/engine.ts'

export const inProject = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url))

/** Runs Node in an empty folder, which is its temporary folder too. */
export function node(args, env = {}) {
  const folder = temporaryFolder()
  const child = spawn(process.execPath, args, {
    cwd: folder,
    env: { ...process.env, CERTEZA_DATABASE: undefined, TMPDIR: folder, ...env },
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
  const printed = (text) => expect.poll(() => output.stdout, { timeout: 100_000 }).toContain(text)
  return { child, folder, ended, printed }
}

export const certeza = (args, env?) => node([inProject('dist/cli/main.js'), ...args], env)
