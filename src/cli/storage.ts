import { resolve } from 'node:path'
import { type BlobStore, openBlobs } from '../store/blobs/blobs.ts'
import { Database } from '../store/database.ts'
import { checkSchemaName, defaultBlobs, openDriver } from '../store/open.ts'
import type { Location } from './database.ts'

export interface StorageOptions {
  database: Location
  schema: string
  blobs?: string
}

export interface Storage {
  database: Database
  blobs: BlobStore | undefined
}

/** The database and blobs as they are: unlike an engine, this migrates nothing. */
export async function withStorage<Result>(
  options: StorageOptions,
  use: (storage: Storage) => Promise<Result>,
): Promise<Result> {
  const { database: location, schema } = options
  checkSchemaName(schema)
  const where = options.blobs ?? defaultBlobs(location)
  const blobs = where === undefined ? undefined : openBlobs(where)
  const database = new Database(await openDriver(location), schema, () => {})
  try {
    return await use({ database, blobs })
  } finally {
    await Promise.all([database.close(), blobs?.close()])
  }
}

/** Without the user or the password. */
export function describeLocation(location: Location): string {
  if (typeof location !== 'string') return `the embedded database in ${resolve(location.folder)}`
  const { host = '', pathname = '' } = URL.parse(location.replace('@/', '@localhost/')) ?? {}
  return `PostgreSQL at ${host}${pathname}`
}
