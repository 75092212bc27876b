import { type Command, InvalidArgumentError, Option } from 'commander'
import { databaseOption, type Location, toLocation } from '../database.ts'

const DEFAULT_FOLDER = '.certeza'

export function wholeNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    const value = /^\d+$/.test(text) ? Number(text) : Number.NaN
    if (value >= least && value <= most) return value
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`)
  }
}

/** An option that is also read from CERTEZA_ and its name. */
export function setting(flags: string, description: string): Option {
  const option = new Option(flags, description)
  return option.env(`CERTEZA_${option.name().toUpperCase().replaceAll('-', '_')}`)
}

export function withDatabase(command: Command): Command {
  return command
    .addOption(databaseOption(`the folder ${DEFAULT_FOLDER}`))
    .addOption(setting('--schema <name>', 'the schema of all its tables').default('certeza'))
}

export function withStores(command: Command): Command {
  return withDatabase(command).addOption(
    setting(
      '--blobs <folder|url>',
      'a folder or an s3:// URL for blobs; the embedded database has its own by default',
    ),
  )
}

export function located<Flags extends { database?: unknown }>(
  flags: Flags,
): Flags & { database: Location } {
  return { ...flags, database: toLocation(String(flags.database ?? DEFAULT_FOLDER)) }
}
