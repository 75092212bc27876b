import { createInterface } from 'node:readline'
import { CertezaError, show } from '../../core/errors.ts'
import type { BlobStore } from '../blobs/blobs.ts'
import { pour } from '../blobs/content.ts'
import { Spool } from '../blobs/spool.ts'
import { encodeFrame, type Totals } from './format.ts'

export async function* blobFrames(
  store: BlobStore,
  tenant: string,
  totals: Totals,
): AsyncIterable<Buffer> {
  const blobs = store.forTenant(tenant)
  let cursor: string | null = null
  do {
    const page = await blobs.list({ cursor, limit: 1000 })
    for (const { key } of page.items) {
      const content = await blobs.stream(key).catch(ignoreDeleted)
      if (!content) continue
      yield encodeFrame({ kind: 'blob', tenant, key })
      for await (const chunk of content) yield encodeFrame({ kind: 'chunk' }, chunk)
      yield encodeFrame({ kind: 'chunk' })
      totals.blobs++
    }
    cursor = page.next
  } while (cursor)
}

function ignoreDeleted(error: unknown): undefined {
  if (!(error instanceof CertezaError && error.code === 'not_found')) throw error
}

/** Adds blobs to a store and can take them out again, since no transaction covers them. */
export class BlobImport {
  readonly #store: BlobStore | undefined
  /** On disk, as there may be millions. */
  #added: Spool | undefined

  constructor(store: BlobStore | undefined) {
    this.#store = store
  }

  async add(tenant: string, key: string, content: AsyncIterable<Buffer>): Promise<void> {
    if (!this.#store) throw noStore()
    const blobs = this.#store.forTenant(tenant)
    // It may be the source's own bucket, or hold what an import that was killed left.
    if (await blobs.has(key)) {
      if ((await hashOf(content)) === (await hashOf(await blobs.stream(key)))) return
      throw new CertezaError(
        'conflict',
        `The blob store already has a different blob ${show(key)} of tenant ${show(tenant)}, ` +
          'so nothing was imported. Give an empty folder or prefix.',
      )
    }
    this.#added ??= await Spool.open()
    await this.#added.append(Buffer.from(`${JSON.stringify([tenant, key])}\n`))
    await blobs.put(content, { key })
  }

  async undo(): Promise<void> {
    if (!this.#added) return
    for await (const line of createInterface({ input: this.#added.read() })) {
      const [tenant, key] = JSON.parse(line)
      await this.#store?.forTenant(tenant).delete(key)
    }
  }

  async close(): Promise<void> {
    await this.#added?.close()
  }
}

async function hashOf(content: AsyncIterable<Buffer>): Promise<string> {
  return (await pour(content, async () => {})).sha256
}

function noStore(): CertezaError {
  return new CertezaError(
    'invalid_option',
    'The export holds blobs and the target has no blob store, so nothing was imported. ' +
      'Give --blobs or CERTEZA_BLOBS: a folder, or an s3:// URL.',
  )
}
