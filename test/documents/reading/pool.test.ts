import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, readdirSync, readFileSync, readlinkSync } from 'node:fs'
import { mkdtemp, readdir, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { buffer } from 'node:stream/consumers'
import { deflateSync } from 'node:zlib'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { PermanentError } from '../../../src/core/errors.ts'
import { createReader } from '../../../src/documents/reading/reader.ts'
import { scannedPdf, textPdf } from '../files.ts'
import { endlessPdf, imagePdf, LINES, OCR, ownReader, skipUnless, source } from './support.ts'

const plain = source(await textPdf([LINES]))
const endless = await endlessPdf()
const failure = (work) =>
  work.then(
    () => expect.unreachable(),
    (error) => error,
  )

function attempt(read) {
  try {
    return read()
  } catch {
    return ''
  }
}

const statusOf = (pid) => attempt(() => readFileSync(`/proc/${pid}/stat`, 'utf8')).split(' ')
const isAlive = (pid) => !['Z', undefined].includes(statusOf(pid)[2])
/** In hundredths of a second. */
const workOf = (pid) => Number(statusOf(pid)[13])

const childrenOf = (parent = process.pid) =>
  readdirSync('/proc')
    .map(Number)
    .filter((pid) => {
      const [, name, state, parentPid] = statusOf(pid)
      return name === '(certeza-reader)' && state !== 'Z' && Number(parentPid) === parent
    })

const spools = () =>
  readdirSync('/proc/self/fd').filter((fd) =>
    /certeza-.*\(deleted\)/.test(attempt(() => readlinkSync(`/proc/self/fd/${fd}`))),
  )

async function untilBusy(pid) {
  const before = workOf(pid)
  await expect.poll(() => workOf(pid)).toBeGreaterThan(before + 30)
}

async function startHost() {
  const folder = await mkdtemp(join(tmpdir(), 'certeza-reading-'))
  const host = spawn(process.execPath, [join(import.meta.dirname, 'fixtures/host.js')], {
    env: { ...process.env, TMPDIR: folder },
    detached: true,
  })
  onTestFinished(async () => {
    host.kill('SIGKILL')
    await rm(folder, { recursive: true })
  })
  const lines = createInterface({ input: host.stdout })[Symbol.asyncIterator]()
  const answer = async () => (await lines.next()).value
  const ask = async (file) => {
    const path = join(folder, `${file.id}.pdf`)
    await writeFile(path, await buffer(await file.stream()))
    host.stdin.write(`${path}\n`)
  }
  await ask(plain)
  expect(await answer()).toBe('read')
  return { host, folder, ask, answer, child: childrenOf(host.pid)[0] }
}

test('a bad number of processes is refused', () => {
  expect(() => createReader({ processes: 0 })).toThrow('The number of processes is 0')
})

test('light jobs go before OCR that is waiting', async () => {
  const reader = ownReader()
  const blank = source(await scannedPdf([[]], { small: true }))
  await reader.countPages(blank)
  const order = []
  const jobs = {
    running: reader.ocr(blank, 1, OCR),
    waiting: reader.ocr(blank, 1, OCR),
    text: reader.readText(blank, 1),
  }
  await Promise.all(Object.entries(jobs).map(([name, job]) => job.then(() => order.push(name))))
  expect(order).toEqual(['running', 'text', 'waiting'])
})

test('a job past its time is stopped, and may be tried again', async () => {
  const reader = ownReader({ caps: { ocrMs: 300 } })
  const [error, pages] = await Promise.all([
    failure(reader.ocr(endless, 1, OCR)),
    reader.countPages(plain),
  ])
  expect(error).not.toBeInstanceOf(PermanentError)
  expect([error.code, pages]).toEqual(['timeout', 1])
  expect(await reader.countPages(plain)).toBe(1)
})

test('a job past its memory fails for good, although the memory is not on the heap', async () => {
  const reader = ownReader({ caps: { memoryBytes: 300 * 2 ** 20 } })
  const image = { Width: 8000, Height: 8000, Filter: 'FlateDecode' }
  const heavy = source(await imagePdf(deflateSync(Buffer.alloc(8000 ** 2), { level: 1 }), image))
  expect(await failure(reader.draw(heavy, 1, { pixels: 500, angle: 0 }))).toMatchObject({
    code: 'too_large',
    message: expect.stringContaining('300 MB of memory'),
  })
  expect(await reader.countPages(plain)).toBe(1)
})

test('a job that is aborted while its file is fetched leaves the fetch to the others', async () => {
  const reader = ownReader()
  let release
  const released = new Promise((resolve) => {
    release = resolve
  })
  const file = { ...plain, stream: () => released.then(plain.stream) }
  const quitter = new AbortController()
  const [aborted, patient] = [reader.countPages(file, quitter.signal), reader.countPages(file)]
  quitter.abort(new Error('No longer wanted'))
  await expect(aborted).rejects.toThrow('No longer wanted')
  release()
  expect(await patient).toBe(1)
})

const noProc = skipUnless(
  existsSync('/proc/self/stat'),
  'of reading processes',
  'there is no /proc',
)

describe.skipIf(noProc)('children', () => {
  test('start when needed and up to the cap, share one fetch, and go with it when idle', async () => {
    const reader = ownReader({ processes: 2, caps: { idleMs: 500 } })
    expect(childrenOf()).toEqual([])
    const stream = vi.fn(endless.stream)
    const stop = new AbortController()
    const jobs = [1, 2, 3].map(() =>
      failure(reader.readText({ ...endless, stream }, 1, stop.signal)),
    )
    await expect.poll(() => childrenOf().length).toBe(2)
    await untilBusy(childrenOf()[0])
    expect([childrenOf().length, spools().length, stream.mock.calls.length]).toEqual([2, 1, 1])
    stop.abort()
    await Promise.all(jobs)
    await reader.countPages(plain)
    await expect.poll(() => [...childrenOf(), ...spools()]).toEqual([])
    expect(await reader.countPages(plain)).toBe(1)
  })

  test('are killed one by one: an abort spares the other job, and closing ends it', async () => {
    const reader = ownReader({ processes: 2 })
    const quitter = new AbortController()
    const aborted = failure(reader.readText(endless, 1, quitter.signal))
    const other = failure(reader.readText(endless, 1))
    await expect.poll(() => childrenOf().length).toBe(2)
    quitter.abort(new Error('No longer wanted'))
    expect((await aborted).message).toBe('No longer wanted')
    await expect.poll(() => childrenOf().length).toBe(1)
    await reader.close()
    expect([(await other).code, childrenOf()]).toEqual(['closed', []])
    expect((await failure(reader.countPages(plain))).code).toBe('closed')
  })

  test('are replaced when killed, and only the job under way fails, to be tried again', async () => {
    const reader = ownReader()
    await Promise.all([reader.countPages(endless), reader.countPages(plain)])
    const [child] = childrenOf()
    const [killed, waiting] = [failure(reader.readText(endless, 1)), reader.countPages(plain)]
    await untilBusy(child)
    process.kill(child, 'SIGKILL')
    expect(await killed).not.toBeInstanceOf(PermanentError)
    expect((await killed).message).toContain('SIGKILL')
    expect(await waiting).toBe(1)
  })

  test('are replaced when they have grown', async () => {
    const reader = ownReader({ caps: { restingBytes: 1 } })
    expect(await Promise.all([reader.countPages(plain), reader.countPages(plain)])).toEqual([1, 1])
    await expect.poll(childrenOf).toEqual([])
  })

  test('are replaced when they grow once warm, and not before', async () => {
    const reader = ownReader({ processes: 1, caps: { growthBytes: -(2 ** 30) } })
    const scan = source(await scannedPdf([LINES], { small: true }))
    for (let page = 0; page < 5; page++) await reader.ocr(scan, 1, OCR)
    expect(childrenOf()).toHaveLength(1)
    await reader.ocr(scan, 1, OCR)
    await expect.poll(childrenOf).toEqual([])
  })

  test("get none of the parent's secrets, and write to no log", async () => {
    vi.stubEnv('DATABASE_URL', 'postgres://user:MARKER@db.example')
    onTestFinished(() => void vi.unstubAllEnvs())
    await ownReader().countPages(plain)
    const [child] = childrenOf()
    const environment = readFileSync(`/proc/${child}/environ`, 'utf8')
    expect(environment).toContain('OMP_THREAD_LIMIT=1')
    expect(environment).not.toContain('MARKER')
    for (const fd of [1, 2]) expect(readlinkSync(`/proc/${child}/fd/${fd}`)).toBe('/dev/null')
  })

  test('do not outlive a parent that is killed while they work, nor does the file', async () => {
    const { host, folder, ask, child } = await startHost()
    await ask(endless)
    await untilBusy(child)
    host.kill('SIGKILL')
    await expect.poll(() => isAlive(child)).toBe(false)
    expect((await readdir(folder)).filter((name) => !name.endsWith('.pdf'))).toEqual([])
  })

  test('survive Ctrl-C and SIGTERM, and do not keep alive a parent that has finished', async () => {
    const { host, ask, answer, child } = await startHost()
    process.kill(-host.pid, 'SIGINT')
    process.kill(child, 'SIGTERM')
    expect(await answer()).toBe('draining')
    await ask(plain)
    expect([await answer(), childrenOf(host.pid)]).toEqual(['read', [child]])
    host.stdin.end()
    expect(await once(host, 'exit')).toEqual([0, null])
    await expect.poll(() => isAlive(child)).toBe(false)
  })
})
