import { execFile } from 'node:child_process'
import fs from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { expect, onTestFinished, test, vi } from 'vitest'
import { openInMemory } from '../../src/store/embedded/driver.ts'
import { closedAfterTest, scalar, scratchFolder } from './fixtures/embedded.ts'

const scratch = scratchFolder()
const BUILT = './dist/store/embedded/driver.js'
const USE = `.openInMemory().then((d) => d.query('SELECT 7 AS n')).then((r) => console.log(r.rows[0].n))`
const load = (path: string) => `import('${path}').then((driver) => driver${USE})`

test.each([
  ['tsx', ['--import', 'tsx', '-e', load('./src/store/embedded/driver.ts')], ''],
  ['--input-type', ['--input-type=module', '-e', load(BUILT)], ''],
  ['NODE_OPTIONS', ['-e', load(BUILT)], '--input-type=module'],
  ['require', ['-e', `require('${BUILT}')${USE}`], ''],
])('it starts under %s, and lets the process end when idle', async (_, args, NODE_OPTIONS) => {
  const env = { ...process.env, NODE_OPTIONS }
  expect((await promisify(execFile)(process.execPath, args, { env })).stdout).toBe('7\n')
})

test('each database in memory starts empty', async () => {
  const first = await closedAfterTest(openInMemory())
  await first.query('CREATE TABLE mine ()')
  const second = await closedAfterTest(openInMemory())
  expect(await scalar(second, `SELECT to_regclass('mine')`)).toBeNull()
})

test('the cached empty database is reused, unless it is damaged or others could write it', async () => {
  vi.stubEnv('TMPDIR', scratch)
  onTestFinished(() => void vi.unstubAllEnvs())
  const identity = async () => {
    const driver = await openInMemory()
    const text = 'SELECT system_identifier::text FROM pg_control_system()'
    return scalar(driver, text).finally(() => driver.close())
  }
  const first = await identity()
  expect(await identity()).toBe(first)

  const cache = join(scratch, `certeza-cache-${process.getuid?.()}`)
  fs.truncateSync(join(cache, String(fs.readdirSync(cache)[0])), 100_000)
  const rebuilt = await identity()
  expect(rebuilt).not.toBe(first)
  expect(await identity()).toBe(rebuilt)

  fs.chmodSync(cache, 0o777)
  expect(await identity()).not.toBe(rebuilt)
})
