import type { Readable } from 'node:stream'
import { CertezaError } from '../../core/errors.ts'
import { checkName } from '../../core/options.ts'
import type { Page, PageOptions } from '../page.ts'
import { type Backend, storeClosed } from './backend.ts'
import type { BlobContent } from './content.ts'
import { FolderBackend } from './folder.ts'
import { type Location, parseLocation } from './location.ts'
import { tenantBlobs } from './tenant.ts'

/** One tenant's files, and values too large or too private for a journal. */
export interface Blobs {
  /**
   * Resolves once the whole content is stored. The default key is `sha256/` and the content's hash.
   * A blob that has the key already is replaced at one stroke; a put that fails leaves no part.
   */
  put(
    content: BlobContent,
    options?: { key?: string },
  ): Promise<{ key: string; size: number; sha256: string }>
  /** The whole content, in memory. Rejects with `not_found` if there is no such blob. */
  get(key: string): Promise<Buffer>
  /** Rejects like `get`, before the first byte. Read the stream to its end, or destroy it. */
  stream(key: string): Promise<Readable>
  /** False only when the store says so: one that cannot answer rejects. */
  has(key: string): Promise<boolean>
  /** Deleting a blob that does not exist is not an error. */
  delete(key: string): Promise<void>
  /** The order is fixed, but is not alphabetical. */
  list(options?: PageOptions & { prefix?: string }): Promise<Page<{ key: string; size: number }>>
}

export interface BlobStore {
  forTenant(tenant: string): Blobs
  close(): Promise<void>
}

/** Checks the location now, and touches neither disk nor network before the first call. */
export function openBlobs(location: string | undefined): BlobStore {
  const parsed = location === undefined ? undefined : parseLocation(location)
  let opened: Promise<Backend> | undefined
  let closed = false

  async function backend(): Promise<Backend> {
    if (closed) throw storeClosed()
    if (!parsed) throw notConfigured()
    opened ??= openBackend(parsed)
    return opened
  }

  return {
    forTenant: (tenant) => tenantBlobs(checkName('tenant', tenant), backend),
    async close(): Promise<void> {
      closed = true
      await (await opened)?.close()
    },
  }
}

async function openBackend(location: Location): Promise<Backend> {
  if ('folder' in location) return new FolderBackend(location.folder)
  const { S3Backend } = await import('./s3.ts')
  return new S3Backend(location)
}

function notConfigured(): CertezaError {
  return new CertezaError(
    'invalid_option',
    'This engine has no blob store. Pass `blobs` to createEngine: a folder that every worker ' +
      'can reach, or an s3://bucket/prefix URL.',
  )
}
