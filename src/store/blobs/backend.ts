import type { Readable } from 'node:stream'
import { CertezaError } from '../../core/errors.ts'

export interface Digest {
  size: number
  sha256: string
}

export interface Entry {
  path: string
  size: number
}

/** Content on its way in. Nobody sees it before `commit`, by when its hash can name it. */
export interface Draft {
  append(chunk: Uint8Array): Promise<void>
  commit(path: string, digest: Digest): Promise<void>
  /** Always called last, whether or not the draft was committed. */
  release(): Promise<void>
}

/** Holds bytes at the paths of layout.ts. It knows nothing of tenants or keys. */
export interface Backend {
  draft(): Promise<Draft>
  read(path: string): Promise<Readable | undefined>
  has(path: string): Promise<boolean>
  delete(path: string): Promise<void>
  /** The paths that begin with `prefix` and sort after `after`, in order. About `wanted` are read. */
  list(prefix: string, after: string, wanted: number): AsyncIterable<Entry>
  /** Turns what any of the above threw into its cause and the way out. */
  explain(error: unknown): CertezaError
  close(): Promise<void>
}

export function errorCode(error: unknown): string {
  return String((error as { code?: unknown } | undefined)?.code)
}

export function storeClosed(): CertezaError {
  return new CertezaError('closed', 'The blob store is closed. Create a new engine to use it.')
}
