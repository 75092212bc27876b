import { Readable } from 'node:stream'
import { CertezaError, show } from '../../core/errors.ts'
import { checkOptions } from '../../core/options.ts'
import { pageLimit, toPage } from '../page.ts'
import type { Backend, Draft } from './backend.ts'
import type { Blobs } from './blobs.ts'
import { pour } from './content.ts'
import { checkKey, checkPrefix, fromCursor, keyFor, toCursor } from './keys.ts'
import { keyOf, pathOf, pathPrefix, tenantFolder } from './layout.ts'

/** Every path that it gives the backend lies in the tenant's own folder. */
export function tenantBlobs(tenant: string, open: () => Promise<Backend>): Blobs {
  const folder = tenantFolder(tenant)
  const locate = (key: string): string => folder + pathOf(checkKey(key))

  async function use<Result>(work: (backend: Backend) => Promise<Result>): Promise<Result> {
    const backend = await open()
    try {
      return await work(backend)
    } catch (error) {
      throw error instanceof CertezaError ? error : backend.explain(error)
    }
  }

  async function stream(key: string): Promise<Readable> {
    const path = locate(key)
    return use(async (backend) => {
      const source = await backend.read(path)
      if (source) return explained(source, backend)
      throw new CertezaError(
        'not_found',
        `Tenant ${show(tenant)} has no blob ${show(key)}. ` +
          'Check the key, and that every host is given the same blob store.',
      )
    })
  }

  return {
    async put(content, options = {}) {
      checkOptions('blobs.put', options, ['key'])
      const given = options.key === undefined ? undefined : checkKey(options.key)
      let draft: Draft | undefined
      const drafted = async (backend: Backend): Promise<Draft> => (draft ??= await backend.draft())
      try {
        // Nothing is awaited before reading begins: a stream that failed meanwhile, with nobody
        // listening, would end the process.
        const digest = await pour(content, (chunk) =>
          use(async (backend) => (await drafted(backend)).append(chunk)),
        )
        const key = keyFor(digest.sha256, given)
        await use(async (backend) => (await drafted(backend)).commit(locate(key), digest))
        return { key, ...digest }
      } finally {
        // The outcome stands either way, and what is left of a draft is swept later.
        await draft?.release().catch(() => {})
      }
    },

    stream,

    async get(key) {
      return Buffer.concat(await (await stream(key)).toArray())
    },

    has: (key) => use((backend) => backend.has(locate(key))),

    delete: (key) => use((backend) => backend.delete(locate(key))),

    async list(options = {}) {
      checkOptions('blobs.list', options, ['prefix', 'limit', 'cursor'])
      const { prefix = '', cursor } = options
      const start = folder + pathPrefix(checkPrefix(prefix))
      const limit = pageLimit(options)
      const last = fromCursor(cursor, prefix)
      const items: { key: string; size: number }[] = []
      await use(async (backend) => {
        const after = last === undefined ? '' : locate(last)
        for await (const { path, size } of backend.list(start, after, limit + 1)) {
          const key = keyOf(path.slice(folder.length))
          if (key !== undefined) items.push({ key, size })
          if (items.length > limit) break
        }
      })
      return toPage(items, limit, (item) => toCursor(item.key))
    },
  }
}

/** The same bytes. A failure on the way is explained, and waits until somebody reads. */
function explained(source: Readable, backend: Backend): Readable {
  const chunks = source.on('error', () => {})[Symbol.asyncIterator]()
  return new Readable({
    read(): void {
      chunks.next().then(
        ({ done, value }) => this.push(done ? null : value),
        (error: unknown) => this.destroy(backend.explain(error)),
      )
    },
    destroy(error, done): void {
      source.destroy()
      done(error)
    },
  })
}
