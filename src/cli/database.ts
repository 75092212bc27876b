import { Option } from 'commander'
import { CertezaError } from '../core/errors.ts'

export type Location = string | { folder: string }

// Another scheme, a host and port, or libpq's keywords. A drive letter is too short to match.
const MEANT_AS_SERVER = /^[^/\\]{2,}:|:\/\/|(^|\s)(host|dbname|password)=/

export function databaseOption(byDefault: string): Option {
  return new Option(
    '--database <url|folder>',
    `a postgres:// URL, or a folder for the embedded database; by default, ${byDefault}`,
  ).env('CERTEZA_DATABASE')
}

/** A mistyped URL is refused, since it would otherwise become a folder named after a password. */
export function toLocation(text: string): Location {
  if (/^postgres(ql)?:\/\//.test(text)) return text
  if (!MEANT_AS_SERVER.test(text)) return { folder: text }
  throw new CertezaError(
    'invalid_option',
    'The database (--database or CERTEZA_DATABASE) is neither a postgres:// URL nor a folder. ' +
      'Give postgres://user:password@host:5432/name, or a path such as ./data.',
  )
}
