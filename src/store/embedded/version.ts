import { readFileSync } from 'node:fs'

// PGlite does not export its package.json, which sits one level above its entry.
const manifest = new URL('../package.json', import.meta.resolve('@electric-sql/pglite'))

export const PGLITE_VERSION: string = JSON.parse(readFileSync(manifest, 'utf8')).version

/** PGlite changes its files between minor versions. */
export function canOpen(writtenBy: string): boolean {
  const line = (version: string): string => version.split('.', 2).join('.')
  return line(writtenBy) === line(PGLITE_VERSION)
}
