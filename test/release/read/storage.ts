// What is on users' disks. A change to any of it would strand what they have stored.
import { createHash } from 'node:crypto'
import { mkdtempSync, readdirSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, relative, sep } from 'node:path'
import { openBlobs } from '../../../src/store/blobs/blobs.ts'
import { PGLITE_VERSION } from '../../../src/store/embedded/installed.ts'
import type { Migrations } from '../../../src/store/migrate.ts'
import type { Fact } from '../facts.ts'

export function migrationFacts(all: Migrations[]): Fact[] {
  return all.flatMap(({ module, steps }) =>
    steps.map((sql, at) => ({
      key: `has migration ${module} ${at + 1}`,
      forms: [createHash('sha256').update(sql).digest('hex')],
    })),
  )
}

/** PGlite changes its files between minor versions. */
export function embeddedFacts(version = PGLITE_VERSION): Fact[] {
  return [{ key: 'has embedded folder of PGlite', forms: [version.split('.', 2).join('.')] }]
}

export async function blobFacts(): Promise<Fact[]> {
  const folder = mkdtempSync(join(tmpdir(), 'certeza-'))
  const store = openBlobs(folder)
  try {
    await store.forTenant('Peña').put('content', { key: 'scans/Año 1.pdf' })
    const paths = readdirSync(folder, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map(({ parentPath, name }) => relative(folder, join(parentPath, name)).replaceAll(sep, '/'))
    return [{ key: 'has blob "scans/Año 1.pdf" of tenant "Peña" at', forms: paths }]
  } finally {
    await store.close()
    rmSync(folder, { recursive: true })
  }
}
