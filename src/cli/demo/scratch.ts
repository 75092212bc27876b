import { randomBytes } from 'node:crypto'
import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { toError } from '../../core/errors.ts'
import { openDriver } from '../../store/open.ts'
import type { Location } from '../database.ts'
import type { StorageOptions } from '../storage.ts'

/** Gives `use` a place that holds no data but its own, and leaves none behind. */
export async function withScratch<Result>(
  location: Location | undefined,
  use: (storage: StorageOptions) => Promise<Result>,
): Promise<Result> {
  const folder = await mkdtemp(join(tmpdir(), 'certeza-demo-'))
  const schema = `certeza_demo_${randomBytes(6).toString('hex')}`
  try {
    if (location) await run(location, `CREATE SCHEMA ${schema}`)
    const storage = { database: location ?? { folder }, schema, blobs: join(folder, 'blobs') }
    return await use(storage).finally(() => location && dropSchema(location, schema))
  } finally {
    await rm(folder, { recursive: true, force: true })
  }
}

async function run(location: Location, statement: string): Promise<void> {
  const driver = await openDriver(location)
  await driver.query(statement).finally(() => driver.close())
}

// On a connection of its own, once the engine has closed, so that nothing is still writing.
async function dropSchema(location: Location, schema: string): Promise<void> {
  const statement = `DROP SCHEMA IF EXISTS ${schema} CASCADE`
  try {
    await run(location, statement)
  } catch (error) {
    const { message } = toError(error)
    console.error(`certeza: The demo's data is left over; remove it with ${statement}. ${message}`)
  }
}
