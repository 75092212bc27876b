// Loading the engine declares its routines, which a migration installs.
import '../index.ts'
import { migrate } from '../store/migrate.ts'
import { versionsOf } from '../store/transfer/catalogue.ts'
import { allMigrations } from './modules.ts'
import { describeLocation, type StorageOptions, withStorage } from './storage.ts'
import { print } from './terminal.ts'

export function migrateAll(options: StorageOptions): Promise<void> {
  return withStorage(options, async ({ database }) => {
    const { schema } = database
    const before = await database.applicationTransaction((connection) =>
      versionsOf(connection, schema),
    )
    for (const migrations of allMigrations()) {
      await migrate(database, migrations)
      const { module, steps } = migrations
      const from = before[module] ?? 0
      const change = from === steps.length ? 'already at' : `from version ${from} to`
      print(`${module}: ${change} version ${steps.length}`)
    }
    print(`Schema "${schema}" of ${describeLocation(options.database)} is up to date.`)
  })
}
