import { spawn } from 'node:child_process'
import { createHash, randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { createReadStream } from 'node:fs'
import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { Readable } from 'node:stream'
import { buffer, json } from 'node:stream/consumers'
import fc from 'fast-check'
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from 'vitest'
import { type BlobStore, type Blobs, openBlobs } from '../../src/store/blobs/blobs.ts'
import { skipS3, startS3 } from '../support/s3.ts'

const MIB = 2 ** 20
const sha256 = (content) => createHash('sha256').update(content).digest('hex')

const AWKWARD = [
  ...['a', 'A', 'a/b', 'a/', '/a', 'a//b', 'a-b', 'a.b', 'a b', 'a+b', 'a\\b', 'a%2Fb', 'a_2eb'],
  ...['.', '..', '../x', '../../x', '/', 'a.blob', 'a.d/b', 'drafts', 'con', 'a?b#c', '<a>&amp;'],
  ...['é', 'e\u0301', '\uFEFFa', '😀', 'a\n', '007', '__proto__', 'x'.repeat(200), 'x'.repeat(255)],
]

async function startFolder() {
  const root = await mkdtemp(join(tmpdir(), 'certeza-blobs-'))
  return {
    location: () => join(root, randomBytes(4).toString('hex')),
    stop: () => rm(root, { recursive: true }),
  }
}

async function keysOf(blobs: Blobs, options = {}) {
  const keys: string[] = []
  let cursor: string | null = null
  do {
    const page = await blobs.list({ ...options, cursor })
    keys.push(...page.items.map((item) => item.key))
    cursor = page.next
  } while (cursor)
  return keys
}

for (const [name, start, skip] of [
  ['a folder', startFolder, false],
  ['S3', startS3, skipS3()],
] as const) {
  describe.skipIf(skip)(`blobs in ${name}`, () => {
    let place: Awaited<ReturnType<typeof startFolder>>
    let location: string
    let store: BlobStore
    let blobs: Blobs

    beforeAll(async () => {
      place = await start()
    })
    afterAll(() => place?.stop())
    beforeEach(() => {
      location = place.location()
      store = openBlobs(location)
      blobs = store.forTenant('acme')
      return () => store.close()
    })

    /** Runs the script in another process, with `blobs` the same tenant of the same store. */
    function elsewhere(script: string, fileBlocks = 'unlimited') {
      const source = `
        import { openBlobs } from '${new URL('../../src/store/blobs/blobs.ts', import.meta.url)}'
        const blobs = openBlobs(${JSON.stringify(location)}).forTenant('acme')
        ${script}`
      const node = [process.execPath, '--import=tsx', '--input-type=module', '-e', source]
      const child = spawn('sh', ['-c', `ulimit -f ${fileBlocks}; exec "$@"`, 'sh', ...node], {
        stdio: ['pipe', 'pipe', 'inherit'],
      })
      onTestFinished(() => void child.kill('SIGKILL'))
      return child
    }

    test('text, bytes and streams of the same content are one blob, named by its hash', async () => {
      const bytes = Buffer.from('año 😀')
      const stored = { key: `sha256/${sha256(bytes)}`, size: 9, sha256: sha256(bytes) }
      for (const content of [
        'año 😀',
        new Uint8Array([0, ...bytes, 0]).subarray(1, -1),
        Readable.from(['añ', Buffer.from('o 😀')]),
        new Blob([bytes]).stream(),
      ]) {
        expect(await blobs.put(content)).toEqual(stored)
      }
      expect(await blobs.get(stored.key)).toEqual(bytes)
      expect(await buffer(await blobs.stream(stored.key))).toEqual(bytes)
      expect(await blobs.list()).toEqual({ items: [{ key: stored.key, size: 9 }], next: null })
    })

    test('an empty blob exists', async () => {
      for (const [key, content] of Object.entries({ text: '', stream: Readable.from([]) })) {
        expect(await blobs.put(content, { key })).toEqual({ key, size: 0, sha256: sha256('') })
        expect(await blobs.has(key)).toBe(true)
        expect(await blobs.get(key)).toHaveLength(0)
      }
    })

    test('a blob that was deleted or never put is not_found, and deleting it is harmless', async () => {
      await blobs.delete('never')
      await blobs.put('1', { key: 'a' })
      await blobs.put('2', { key: 'a/b' })
      await blobs.delete('a')
      for (const key of ['a', 'a/', 'never']) {
        expect(await blobs.has(key)).toBe(false)
        await expect(blobs.get(key)).rejects.toMatchObject({ code: 'not_found' })
        await expect(blobs.stream(key)).rejects.toThrow(`Tenant "acme" has no blob "${key}"`)
      }
      expect(await keysOf(blobs)).toEqual(['a/b'])
    })

    test('a put replaces a blob, and a reader gets one whole version', async () => {
      const versions = Array.from({ length: 6 }, () => randomBytes(MIB))
      await blobs.put(versions[0], { key: 'k' })
      const read = await Promise.all(
        versions.map((bytes) => blobs.put(bytes, { key: 'k' }).then(() => blobs.get('k'))),
      )
      for (const bytes of read) expect(versions.map(sha256)).toContain(sha256(bytes))
      await blobs.put('last', { key: 'k' })
      expect(String(await blobs.get('k'))).toBe('last')
    })

    test('a key that names a hash can be copied, but never given to other content', async () => {
      const { key } = await blobs.put('original')
      await expect(blobs.put('other', { key })).rejects.toMatchObject({ code: 'invalid_input' })
      expect((await store.forTenant('copy').put(await blobs.stream(key), { key })).key).toBe(key)
      expect(String(await blobs.get(key))).toBe('original')
    })

    test('any text is a key of its own, listed once at any page size and under its prefixes', async () => {
      const random = fc.sample(fc.string({ unit: 'binary', minLength: 1, maxLength: 60 }), {
        numRuns: 15,
        seed: 1,
      })
      const keys = [...AWKWARD, ...random, ' ', '\0', '語'.repeat(85), '/'.repeat(255)]
      await Promise.all(keys.map((key) => blobs.put(key, { key })))
      for (const key of keys) expect(String(await blobs.get(key))).toBe(key)
      for (const prefix of ['', 'a', 'a/', 'a.', '/', '..', 'x'.repeat(200), '語', 'none']) {
        const expected = keys.filter((key) => key.startsWith(prefix)).sort()
        for (const limit of [1, 3, 1000]) {
          expect((await keysOf(blobs, { prefix, limit })).sort()).toEqual(expected)
        }
      }
    })

    test('any name is a tenant of its own, which reaches no other', async () => {
      const tenants = [...AWKWARD, '語'.repeat(255), `${'語'.repeat(254)}é`]
      await Promise.all(tenants.map((tenant) => store.forTenant(tenant).put(tenant, { key: 'b' })))
      for (const key of ['b', '../a/b']) {
        expect(await blobs.has(key)).toBe(false)
        await blobs.delete(key)
      }
      for (const tenant of tenants) {
        expect(await keysOf(store.forTenant(tenant))).toEqual(['b'])
        expect(String(await store.forTenant(tenant).get('b'))).toBe(tenant)
      }
    })

    test('a list longer than the largest page is whole, even if its blobs are erased on the way', async () => {
      const keys = Array.from({ length: 1003 }, (_, index) => `d/${index % 3}/${index}`)
      await Readable.from(keys)
        .map((key) => blobs.put('', { key }), { concurrency: 16 })
        .toArray()
      const first = await blobs.list({ limit: 1000 })
      await Promise.all(first.items.slice(-5).map(({ key }) => blobs.delete(key)))
      const rest = await blobs.list({ cursor: first.next })
      expect(rest.next).toBeNull()
      expect([...first.items, ...rest.items].map(({ key }) => key).sort()).toEqual(keys.sort())
    })

    test('a stream that fails gives its own error, and leaves the old blob', async () => {
      await blobs.put('old', { key: 'k' })
      const error = Object.assign(new Error('client hung up'), { code: 'ECONNRESET' })
      async function* failing() {
        yield randomBytes(MIB)
        throw error
      }
      await expect(blobs.put(failing(), { key: 'k' })).rejects.toBe(error)
      await expect(blobs.put(failing())).rejects.toBe(error)
      await expect(blobs.put(createReadStream('no-such-file'))).rejects.toThrow('ENOENT')
      expect(await blobs.list()).toEqual({ items: [{ key: 'k', size: 3 }], next: null })
    })

    test('a stream that was already read does not empty the blob', async () => {
      for (const stream of [Readable.from(['once']), new Blob(['once']).stream()]) {
        await blobs.put(stream, { key: 'k' })
        await expect(blobs.put(stream, { key: 'k' })).rejects.toThrow('already read')
        expect(String(await blobs.get('k'))).toBe('once')
      }
    })

    test('kill -9 in the middle of puts leaves the old blob and no part of a new one', async () => {
      await blobs.put('old', { key: 'k' })
      const child = elsewhere(`
        const half = (key) => new Promise((written) => blobs.put((async function* () {
          yield Buffer.alloc(${MIB})
          written()
          yield* process.stdin
        })(), { key }))
        await Promise.all([half('k'), half('new')])
        console.log('half written')`)
      await once(child.stdout, 'data')
      child.kill('SIGKILL')
      await once(child, 'exit')
      expect(await keysOf(blobs)).toEqual(['k'])
      expect(String(await blobs.get('k'))).toBe('old')
    })

    test('a disk with no room is blobs_unavailable, and leaves no part', async () => {
      const child = elsewhere(
        `await blobs.put(Buffer.alloc(${8 * MIB})).catch(({ code, message }) =>
          console.log(JSON.stringify({ code, message })))`,
        '2048',
      )
      expect(await json(child.stdout)).toEqual({
        code: 'blobs_unavailable',
        message: expect.stringContaining('has no room. Free some space'),
      })
      expect(await keysOf(blobs)).toEqual([])
    })

    test('200 MiB stream in and out without being held in memory', async () => {
      const child = elsewhere(`
        import { createHash } from 'node:crypto'
        await blobs.get((await blobs.put('warm')).key)
        const before = process.memoryUsage.rss()
        async function* content() {
          for (let index = 0; index < 3200; index++) yield Buffer.alloc(65536, index)
        }
        const stored = await blobs.put(content())
        const hash = createHash('sha256')
        for await (const chunk of await blobs.stream(stored.key)) hash.update(chunk)
        const grown = process.resourceUsage().maxRSS * 1024 - before
        console.log(JSON.stringify({ stored, read: hash.digest('hex'), grown }))`)
      const { stored, read, grown } = await json(child.stdout)
      expect(stored).toMatchObject({ size: 200 * MIB, sha256: read })
      expect(grown).toBeLessThan(120 * MIB)
    })

    test('bad arguments are refused by name, never show the content, and store nothing', async () => {
      for (const [call, code, text] of [
        [() => blobs.put({ card: 'private' }), 'invalid_input', 'type Object'],
        [() => blobs.put(undefined), 'invalid_input', 'type undefined'],
        [() => blobs.put(Readable.from(['private', 7])), 'invalid_input', 'type Number'],
        [() => blobs.put('private\ud800'), 'invalid_input', 'lone surrogate'],
        [() => blobs.put(new Uint8Array(1024 * MIB + 1)), 'too_large', 'over 1 GiB'],
        [() => blobs.put('x', { kye: 'k' }), 'invalid_option', 'Did you mean "key"?'],
        [() => blobs.put('x', { key: '' }), 'invalid_option', 'at least one character'],
        [() => blobs.put('x', { key: 'é'.repeat(255) }), 'invalid_option', '255 bytes'],
        [() => blobs.has('\ud800'), 'invalid_option', 'well-formed'],
        [() => blobs.delete(undefined), 'invalid_option', 'key is undefined'],
        [() => blobs.list({ limit: 0 }), 'invalid_option', 'limit is 0'],
        [() => blobs.list({ cursor: '../x' }), 'invalid_option', 'cursor is "../x"'],
      ]) {
        const error = await call().catch((thrown) => thrown)
        expect(error).toMatchObject({ code, message: expect.stringContaining(text) })
        expect(error.message).not.toContain('private')
      }
      expect(await keysOf(blobs)).toEqual([])
    })

    test('a closed store refuses calls, and its blobs outlast it', async () => {
      const { key } = await blobs.put('kept')
      await store.close()
      await expect(blobs.get(key)).rejects.toMatchObject({ code: 'closed' })
      store = openBlobs(location)
      expect(String(await store.forTenant('acme').get(key))).toBe('kept')
    })
  })
}
