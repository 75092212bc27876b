import { existsSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { CertezaError } from '../core/errors.ts'
import { DEFAULT_TENANT } from '../engine/runs/locate.ts'
import { exportTo } from '../store/transfer/export.ts'
import type { Totals } from '../store/transfer/format.ts'
import { importFrom, migrationsFor } from '../store/transfer/import.ts'
import { ExportReader } from '../store/transfer/reader.ts'
// Loading the engine declares its routines, which an import installs.
import '../index.ts'
import { openInput, withOutput } from './files.ts'
import { allMigrations } from './modules.ts'
import { release } from './release.ts'
import { describeLocation, type StorageOptions, withStorage } from './storage.ts'
import { counted, tell } from './terminal.ts'

const ONE_COPY = 'two copies would both send the same effects.'

export async function exportData(
  file: string,
  options: StorageOptions & { force?: boolean },
  signal: AbortSignal,
): Promise<void> {
  const source = describeLocation(options.database)
  const { folder } = Object(options.database)
  // Opening a mistyped folder would create it.
  if (folder && !existsSync(join(folder, 'postgres'))) {
    throw new CertezaError(
      'not_found',
      `${resolve(folder)} holds no embedded database. Check --database.`,
    )
  }
  const { liveWorkers, hasStore, ...totals } = await withOutput(file, options, (output) =>
    withStorage(options, async (storage) => {
      const from = { ...storage, defaultTenant: DEFAULT_TENANT, release: release.version }
      return { ...(await exportTo(output, from, signal)), hasStore: storage.blobs !== undefined }
    }),
  )
  tell(`Exported ${amounts(totals)} from ${source}. The export holds secrets: keep it private.`)
  if (!hasStore) tell('No blob store was given. If you use one, export again with --blobs.')
  // The embedded database was locked, so its workers are dead however recently they were seen.
  if (liveWorkers > 0 && !folder) {
    tell(
      `Warning: ${counted(liveWorkers, 'worker')} may still be running. An import would send again ` +
        'whatever has been sent since this export began. To move, stop them all and export again.',
    )
  }
  tell(`Once it is imported, do not run the source again: ${ONE_COPY}`)
}

export async function importData(
  file: string,
  options: StorageOptions,
  signal: AbortSignal,
): Promise<void> {
  const input = await openInput(file, signal)
  try {
    const reader = new ExportReader(input)
    const header = await reader.header()
    const migrations = migrationsFor(header, allMigrations())
    const totals = await withStorage(options, (storage) =>
      importFrom(reader, header, migrations, storage),
    )
    const target = describeLocation(options.database)
    tell(`Imported ${amounts(totals)}, as of ${header.exportedAt}, into ${target}.`)
    tell(
      `Start it with the same workflows and CERTEZA_SECRET. Do not run the source again: ${ONE_COPY}`,
    )
  } finally {
    input.destroy()
  }
}

function amounts({ rows, blobs }: Totals): string {
  return `${counted(rows, 'row')} and ${counted(blobs, 'blob')}`
}
