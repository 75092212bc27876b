import { randomBytes } from 'node:crypto'
import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { toError } from '../../core/errors.ts'
import { createEngine, type Engine, type EngineOptions } from '../../index.ts'
import { openDriver } from '../../store/open.ts'
import type { Location } from '../database.ts'

/** Gives `use` an engine that touches no data but its own, and leaves none behind. */
export async function withScratchEngine<Result>(
  location: Location | undefined,
  code: Pick<EngineOptions, 'workflows' | 'effects'>,
  use: (engine: Engine) => Promise<Result>,
): Promise<Result> {
  const database = location ?? { folder: await mkdtemp(join(tmpdir(), 'certeza-demo-')) }
  const schema = `certeza_demo_${randomBytes(6).toString('hex')}`
  let engine: Engine | undefined
  try {
    engine = await createEngine({ database, schema, ...code })
    return await use(engine)
  } finally {
    await engine?.close()
    if (!location) await rm(Object(database).folder, { recursive: true, force: true })
    else if (engine) await dropSchema(location, schema)
  }
}

// On a connection of its own, once the engine has closed, so that nothing is still writing.
async function dropSchema(location: Location, schema: string): Promise<void> {
  const statement = `DROP SCHEMA ${schema} CASCADE`
  try {
    const driver = await openDriver(location)
    await driver.query(statement).finally(() => driver.close())
  } catch (error) {
    const { message } = toError(error)
    console.error(`certeza: The demo's data is left over; remove it with ${statement}. ${message}`)
  }
}
