import type { Command } from 'commander'
import { interruptibly } from '../interrupt.ts'
import { located, withDatabase, withStores } from './options.ts'

export function addDataCommands(program: Command): void {
  withDatabase(program.command('migrate'))
    .summary('create the schema, or bring it up to this release')
    .description(
      'Creates the schema, or brings it up to this release. serve and worker do so too; this is ' +
        'for doing it as a step of its own.',
    )
    .action(async (flags) => (await import('../migrate.ts')).migrateAll(located(flags)))

  withStores(program.command('export'))
    .summary('write all data and blobs to one file')
    .description(
      'Writes a snapshot of all data, and the blobs, to one compressed file. To move an ' +
        'installation, stop it first. The file holds secrets.',
    )
    .argument('<file>', 'the file to make, or - for stdout')
    .option('--force', 'replace the file if it exists')
    .action(async (file, flags) => {
      const { exportData } = await import('../transfer.ts')
      await interruptibly((signal) => exportData(file, located(flags), signal))
    })

  withStores(program.command('import'))
    .summary('load an export into an empty database')
    .description(
      'Loads an export into an empty database, wholly or not at all. Never run the source again ' +
        'afterwards: two copies would both send the same effects.',
    )
    .argument('<file>', 'what certeza export wrote, or - for stdin')
    .action(async (file, flags) => {
      const { importData } = await import('../transfer.ts')
      await interruptibly((signal) => importData(file, located(flags), signal))
    })
}
