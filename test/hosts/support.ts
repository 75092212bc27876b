import { spawnSync } from 'node:child_process'
import { mkdtempSync, rmdirSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished } from 'vitest'
import { certeza, inProject, serving } from '../cli/command.ts'
import { INVOICES, officeOf } from '../documents/support.ts'
import { groupOf, HOTEL } from '../journeys/support.ts'
import { startCluster } from '../support/cluster.js'
import { describeIf } from '../support/engine.ts'
import { ADMIN_KEY, apiClient } from '../support/server.ts'

export const SOON = { timeout: 90_000, interval: 100 }

export const ORDERS = inProject('test/hosts/fixtures/orders.js')

export async function cluster(options?) {
  const started = await startCluster(options)
  onTestFinished(() => started.remove())
  return started
}

/** A primary, and a standby that must have each commit before it counts. */
export async function replicatedPair() {
  const primary = await cluster()
  const standby = await cluster({ standbyOf: primary.url })
  await primary.query(`ALTER SYSTEM SET synchronous_standby_names = '*'`)
  await primary.query('SELECT pg_reload_conf()')
  await expect
    .poll(() => primary.query('SELECT sync_state FROM pg_stat_replication'))
    .toEqual([{ sync_state: 'sync' }])
  return { primary, standby, promote: () => standby.query('SELECT pg_promote()') }
}

/** What hotels, back offices and shops do through one server's API. */
export function usersOf(api) {
  const importFile = (file, query = '') =>
    api.send('POST', `/imports?property=mar-azul${query}`, file, { 'content-type': 'text/csv' })
  // A process has an `ended` too.
  const { ended: processed, ...office } = officeOf(api)
  return {
    ...{ api, importFile, processed, ...office, ...groupOf(api) },
    async setUp() {
      await api.ok('PUT', '/properties/mar-azul', HOTEL)
      await api.ok('PUT', '/pipelines/invoices', INVOICES)
    },
    async imported(id) {
      const read = () => api.ok('GET', `/imports/${id}`)
      await expect.poll(async () => (await read()).endedAt, SOON).not.toBeNull()
      return read()
    },
  }
}

const settingsOf = (env) => ({
  ...{ CERTEZA_ADMIN_KEY: ADMIN_KEY, CERTEZA_WORKFLOWS: ORDERS, CERTEZA_OCR_PROCESSES: '1' },
  ...env,
})

/** `certeza serve`, with a working and a temporary folder of its own. */
export async function apiHost(env, ...flags) {
  const host = await serving(flags, settingsOf(env))
  return {
    ...host,
    ...usersOf(apiClient(host.url, [], ADMIN_KEY, 'acme')),
    /** The settings with which another command reaches it. */
    reach: { CERTEZA_URL: host.url, CERTEZA_KEY: ADMIN_KEY, CERTEZA_TENANT: 'acme' },
  }
}

export async function workerHost(env, ...flags) {
  const host = certeza(['worker', ...flags], settingsOf(env))
  await host.printed('Blobs')
  return host
}

export const shipped = (witness) =>
  witness
    .seen('shipped')
    .map(({ order }) => order)
    .sort()

function mount(megabytes) {
  const folder = mkdtempSync(join(tmpdir(), 'certeza-disk-'))
  const { status } = spawnSync('mount', [
    '-t',
    'tmpfs',
    '-o',
    `size=${megabytes}m`,
    'tmpfs',
    folder,
  ])
  function unmount() {
    if (status === 0) spawnSync('umount', ['--lazy', folder])
    rmdirSync(folder)
  }
  return { folder, mounted: status === 0, unmount }
}

export function describeWithDisks(name, suite) {
  const { mounted, unmount } = mount(1)
  unmount()
  describeIf(mounted, 'the right to mount a tmpfs (root on Linux)', name, suite)
}

/** A real file system of that size, which another file can fill to the last byte. */
export function smallDisk(megabytes) {
  const { folder, mounted, unmount } = mount(megabytes)
  onTestFinished(unmount)
  expect(mounted).toBe(true)
  const ballast = join(folder, 'ballast')
  const fill = () => writeFileSync(ballast, Buffer.alloc(megabytes * 2 ** 20), { flag: 'a' })
  return { folder, fill: () => expect(fill).toThrow('ENOSPC'), free: () => rmSync(ballast) }
}
