import { existsSync } from 'node:fs'
import {
  mkdir,
  mkdtemp,
  open,
  readdir,
  readFile,
  rm,
  stat,
  utimes,
  writeFile,
} from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { PassThrough, Readable } from 'node:stream'
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest'
import { type Blobs, openBlobs } from '../../src/store/blobs/blobs.ts'

vi.mock('node:fs/promises', async (original) => {
  const real = await original()
  return { ...real, mkdir: vi.fn(real.mkdir) }
})

const ACME = 't-acme-822b33ad87c148a0a20a5ba7cd5ebcaa68d36a18e7aad165554903f52ca82757'

let root: string
let blobs: Blobs
const everything = async () => (await readdir(root, { recursive: true })).sort()

beforeEach(async () => {
  const parent = await mkdtemp(join(tmpdir(), 'certeza-blobs-'))
  root = join(parent, 'mis archivos #1')
  blobs = openBlobs(root).forTenant('acme')
  return () => rm(parent, { recursive: true })
})

test('nothing is created before the first put', async () => {
  expect(await blobs.has('k')).toBe(false)
  expect(await blobs.list()).toEqual({ items: [], next: null })
  await blobs.delete('k')
  expect(existsSync(root)).toBe(false)
})

test('blobs stay where earlier releases put them', async () => {
  for (const [key, path] of [
    ['scans/Año 1.pdf', 'scans.d/_41_c3_b1o_201_2epdf.blob'],
    ['x'.repeat(201), `${'x'.repeat(200)}.more/x.blob`],
  ]) {
    await blobs.put(key, { key })
    expect(await readFile(join(root, ACME, path), 'utf8')).toBe(key)
  }
})

test('only the owner can read the files and folders', async () => {
  await blobs.put('x', { key: 'a/b' })
  for (const path of ['', ...(await everything())]) {
    const stats = await stat(join(root, path))
    expect(stats.mode & 0o777).toBe(stats.isDirectory() ? 0o700 : 0o600)
  }
})

test('content is synced before it gets its name, and every folder above it afterwards', async () => {
  const file = join(root, ACME, 'a.d/b.blob')
  const handle = await open(tmpdir())
  await handle.close()
  const { sync } = Object.getPrototypeOf(handle)
  const synced: { inode: number; named: boolean }[] = []
  const spy = vi.spyOn(Object.getPrototypeOf(handle), 'sync').mockImplementation(async function () {
    await sync.call(this)
    synced.push({ inode: (await this.stat()).ino, named: existsSync(file) })
  })
  onTestFinished(() => spy.mockRestore())

  await blobs.put('x', { key: 'a/b' })
  for (const path of [dirname(root), file]) {
    expect(synced).toContainEqual({ inode: (await stat(path)).ino, named: false })
  }
  for (const path of [dirname(file), join(root, ACME), root]) {
    expect(synced).toContainEqual({ inode: (await stat(path)).ino, named: true })
  }
})

test('a deleted blob and a failed put leave no trace, not even in the name of a folder', async () => {
  await blobs.put('x', { key: 'people/ana/id' })
  await blobs.delete('people/ana/id')
  await expect(blobs.put(Readable.from(['half', 7]))).rejects.toThrow('type Number')
  expect(await everything()).toEqual(['drafts'])
})

test('a delete that empties a folder never costs a put that is entering it', async () => {
  await Promise.all(
    ['a/b/c/1', 'a/b/c/2', 'a/b/3', 'a/4'].map(async (key) => {
      for (let round = 0; round < 100; round++) {
        await blobs.put(`${round}`, { key })
        expect(String(await blobs.get(key))).toBe(`${round}`)
        await blobs.delete(key)
      }
    }),
  )
})

// The race above ends in ENOTDIR once in some 30,000 puts, so here mkdir is made to lose it.
test.each(['ENOENT', 'ENOTDIR'])('a put goes on when a vanished folder gives %s', async (code) => {
  const content = new PassThrough()
  const put = blobs.put(content, { key: 'a/b' })
  content.write('x')
  await expect.poll(() => readdir(join(root, 'drafts'))).toHaveLength(1)
  vi.mocked(mkdir).mockRejectedValueOnce(Object.assign(new Error(code), { code }))
  content.end()
  await put
  expect(vi.mocked(mkdir).mock.settledResults.at(-2).value).toMatchObject({ code })
  expect(String(await blobs.get('a/b'))).toBe('x')
})

test('a draft abandoned for an hour is swept, and one in progress is not', async () => {
  const drafts = () => readdir(join(root, 'drafts'))
  const [dead, live] = [new PassThrough(), new PassThrough()]
  const deadPut = blobs.put(dead)
  dead.write('dead')
  await expect.poll(drafts).toHaveLength(1)
  const abandoned = join(root, 'drafts', (await drafts())[0])
  await expect.poll(() => readFile(abandoned, 'utf8')).toBe('dead')
  const longAgo = new Date(Date.now() - 61 * 60 * 1000)
  await utimes(abandoned, longAgo, longAgo)
  const livePut = blobs.put(live)
  live.write('live')
  await expect.poll(drafts).toHaveLength(2)

  await openBlobs(root).forTenant('other').put('from a new process')
  expect(existsSync(abandoned)).toBe(false)
  live.end()
  expect(String(await blobs.get((await livePut).key))).toBe('live')
  dead.end()
  await expect(deadPut).rejects.toMatchObject({ code: 'blobs_unavailable' })
})

test('files that others leave in the folder are not listed as blobs', async () => {
  await blobs.put('x', { key: 'k' })
  for (const name of ['.DS_Store', 'k copy.blob']) await writeFile(join(root, ACME, name), '')
  expect(await blobs.list({ limit: 1 })).toEqual({ items: [{ key: 'k', size: 1 }], next: null })
})

test('a file in place of the folder is blobs_unavailable, not a missing blob', async () => {
  await writeFile(root, 'mine')
  for (const method of ['put', 'get', 'has', 'delete', 'list']) {
    await expect(blobs[method](method === 'list' ? {} : 'k')).rejects.toMatchObject({
      code: 'blobs_unavailable',
      message: expect.stringContaining(`${root} is a file`),
    })
  }
  expect(await readFile(root, 'utf8')).toBe('mine')
})
