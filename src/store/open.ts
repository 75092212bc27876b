import { join } from 'node:path'
import type { Pool } from 'pg'
import { CertezaError } from '../core/errors.ts'
import { checkOptions, checkText, invalidOption } from '../core/options.ts'
import type { Driver } from './driver.ts'
import { PostgresDriver } from './postgres.ts'

/** A `postgres://` URL, a `pg` Pool, or the folder of the embedded database. */
export type DatabaseLocation = string | Pool | { folder: string }

export async function openDriver(location: DatabaseLocation): Promise<Driver> {
  if (typeof location === 'string' && /^postgres(ql)?:\/\//.test(location)) {
    if (isWellFormed(location)) return new PostgresDriver(location)
    throw badLocation('is not a valid URL; percent-encode any #, / or ? in its password')
  }
  // The text is not shown: it may hold a password.
  if (typeof location === 'string') throw badLocation('does not begin with postgres://')
  if (typeof location !== 'object' || location === null) throw badLocation('is missing')
  if ('totalCount' in location) return new PostgresDriver(location)
  if ('query' in location) throw badLocation('is a single connection')
  checkOptions('database', location, ['folder'])
  const { openEmbedded } = await import('./embedded/driver.ts')
  return openEmbedded(checkText('database.folder', location.folder, 4096))
}

/** Where blobs go when no store is given. Only the embedded database has such a place. */
export function defaultBlobs(location: DatabaseLocation | undefined): string | undefined {
  const folder: unknown = Object(location).folder
  return typeof folder === 'string' ? join(folder, 'blobs') : undefined
}

export function checkSchemaName(schema: string): void {
  if (typeof schema !== 'string' || !/^(?!pg_)[a-z_][a-z0-9_]{0,62}$/.test(schema)) {
    throw invalidOption(
      'schema',
      schema,
      'up to 63 lower-case letters, digits and underscores, not beginning with a digit or pg_',
    )
  }
}

// A bare / or # in a password can leave a URL that parses, with the password where errors show it.
function isWellFormed(location: string): boolean {
  const url = URL.parse(location.replace('@/', '@localhost/'))
  return url !== null && !`${url.pathname || url.search}${url.hash}`.includes('@')
}

function badLocation(fault: string): CertezaError {
  return new CertezaError(
    'invalid_option',
    `The database option ${fault}. Give a postgres:// URL, a pg Pool, ` +
      `or { folder: '.certeza' } for the embedded database.`,
  )
}
