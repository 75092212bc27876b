import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtemp, rm } from 'node:fs/promises'
import { availableParallelism, tmpdir } from 'node:os'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { setTimeout as sleep } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import { promisify } from 'node:util'
import { fieldsFor } from '../invoices/languages.js'
import { scan } from '../invoices/scan.js'
import { batch, checkRead, LANGUAGES, LOCALE } from './documents-pages.js'
import { KEY } from './serve.js'

const COMMAND = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url))
const PIPELINE = {
  languages: LANGUAGES,
  locale: LOCALE,
  types: [{ id: 'invoice', keywords: ['invoice'], fields: fieldsFor(LOCALE) }],
}
const POLL_MS = 250
const MOST_MS = 3_600_000

/** One scan through `certeza serve`, from the upload's first byte until it is completed. */
export default async function measure(database, { pages, weight }) {
  const blobs = await mkdtemp(join(tmpdir(), 'certeza-bench-'))
  const warmUp = await scanOf('warm-up', availableParallelism(), weight)
  const measured = await scanOf('measured', pages, weight)
  // In a process of its own, so that neither the memory nor the waits are this one's.
  const flags = ['--port', '0', '--database', database, '--blobs', blobs, '--log-level', 'error']
  const server = spawn(process.execPath, [COMMAND, 'serve', ...flags], {
    env: { ...process.env, CERTEZA_ADMIN_KEY: KEY },
    stdio: ['ignore', 'pipe', 'inherit'],
  })
  const ended = once(server, 'exit')
  try {
    const call = await clientOf(server)
    const headers = { 'content-type': 'application/json' }
    await call('pipelines/bench', { method: 'PUT', headers, body: JSON.stringify(PIPELINE) })
    await read(call, warmUp)
    // Listing processes costs time, so the rounds that are timed go without.
    const sample = weight === 'light' ? () => residentBytes(server.pid) : undefined
    return await read(call, measured, sample)
  } finally {
    server.kill()
    await ended
    await rm(blobs, { recursive: true })
  }
}

async function scanOf(name, pages, weight) {
  const { pdf, scanner, orders } = await batch(name, pages, weight)
  return { file: new File([await scan(pdf, scanner)], `${name}.pdf`), orders }
}

async function clientOf(server) {
  for await (const line of createInterface(server.stdout)) {
    const url = line.match(/serving at (\S+)/)?.[1]
    if (!url) continue
    return async (path, init = {}) => {
      const headers = { authorization: `Bearer ${KEY}`, ...init.headers }
      const response = await fetch(`${url}/v1/tenants/default/${path}`, { ...init, headers })
      const text = await response.text()
      if (!response.ok) throw new Error(text)
      return text
    }
  }
  throw new Error('The server did not start.')
}

async function read(call, { file, orders }, sample) {
  const body = new FormData()
  body.append('file', file)
  const began = performance.now()
  const waitsMs = []
  let peak = 0
  let document

  async function upload() {
    document = JSON.parse(await call('documents?pipeline=bench', { method: 'POST', body }))
  }
  async function poll() {
    while (!document || ['queued', 'processing'].includes(document.status)) {
      if (performance.now() - began > MOST_MS) throw new Error('The scan was not read in an hour.')
      await sleep(POLL_MS)
      const asked = performance.now()
      const { items } = JSON.parse(await call('documents'))
      waitsMs.push(performance.now() - asked)
      document = items.find(({ id }) => id === document?.id) ?? document
      peak = Math.max(peak, (await sample?.()) ?? 0)
    }
  }
  await Promise.all([upload(), poll()])
  const seconds = (performance.now() - began) / 1000
  if (document.status !== 'completed') throw new Error(`It ended as ${JSON.stringify(document)}`)
  checkRead(await call(`documents/${document.id}/text`), orders)
  return { seconds, peak, waitsMs, bytes: file.size }
}

/** Of a process and all its descendants. */
async function residentBytes(root) {
  const { stdout } = await promisify(execFile)('ps', ['-A', '-o', 'pid=,ppid=,rss='])
  const rows = stdout
    .trim()
    .split('\n')
    .map((line) => line.trim().split(/\s+/).map(Number))
  const sum = ([pid, , kB]) =>
    rows
      .filter(([, parent]) => parent === pid)
      .reduce((total, child) => total + sum(child), kB * 1024)
  return sum(rows.find(([pid]) => pid === root))
}
