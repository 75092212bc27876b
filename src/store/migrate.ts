import { CertezaError, toError } from '../core/errors.ts'
import type { Database, Sql } from './database.ts'
import { declaredRoutines } from './routine.ts'

/** One module's migrations, oldest first. A released one is never edited: add another. */
export interface Migrations {
  module: string
  steps: readonly string[]
}

interface Installed {
  version: number
  routines: Set<string>
}

const OLDEST_SERVER = 15
const ROUTINE_NAME = '_[0-9a-f]{12}$'

/** Brings the schema up to this release. Replicas may call it together: one migrates, all start. */
export async function migrate(database: Database, migrations: Migrations): Promise<void> {
  await checkServer(database)
  try {
    await upgrade(database, migrations)
  } catch (error) {
    if (error instanceof CertezaError) throw error
    throw new CertezaError(
      'invalid_option',
      `Schema "${database.schema}" could not be set up, and is unchanged: ${toError(error).message}. ` +
        'Give Certeza a schema of its own, and a user that owns it or may create it.',
      { cause: error },
    )
  }
}

async function upgrade(database: Database, migrations: Migrations): Promise<void> {
  // The usual start changes nothing, and so needs neither the lock nor the right to create.
  if (pending(database, migrations, await inspect(database, database, migrations)).length === 0) {
    return
  }
  await database.lengthyTransaction(async (sql) => {
    await lockSchema(database, sql)
    await migrateWithin(database, sql, migrations)
  })
}

/** Keeps other migrations out until the transaction ends. */
export async function lockSchema({ schema }: Database, sql: Sql): Promise<void> {
  await sql.rows('SELECT pg_advisory_xact_lock(hashtext($1))', [`certeza ${schema}`])
}

/** In a transaction that has called `lockSchema`. */
export async function migrateWithin(
  database: Database,
  sql: Sql,
  migrations: Migrations,
): Promise<void> {
  const installed = await inspect(database, sql, migrations)
  for (const statement of pending(database, migrations, installed)) await sql.rows(statement)
}

export async function checkServer(sql: Sql): Promise<void> {
  const [server] = await sql.rows<{ major: number; encoding: string }>(
    `SELECT current_setting('server_version_num')::int / 10000 AS major,
            current_setting('server_encoding') AS encoding`,
  )
  if (server && server.major >= OLDEST_SERVER && server.encoding === 'UTF8') return
  throw new CertezaError(
    'invalid_option',
    `The database is PostgreSQL ${server?.major} with encoding ${server?.encoding}. ` +
      `Use PostgreSQL ${OLDEST_SERVER} or newer, and a database created with ENCODING 'UTF8'.`,
  )
}

async function inspect(
  { schema }: Database,
  sql: Sql,
  { module }: Migrations,
): Promise<Installed | 'no schema' | 'no tables'> {
  const [found] = await sql.rows<{ tracked: boolean; routines: string[] }>(
    `SELECT EXISTS (SELECT FROM pg_class WHERE relnamespace = n.oid AND relname = 'migrations') AS tracked,
            to_jsonb(ARRAY(SELECT proname FROM pg_proc WHERE pronamespace = n.oid AND proname ~ $2)) AS routines
     FROM pg_namespace n WHERE nspname = $1`,
    [schema, ROUTINE_NAME],
  )
  if (!found) return 'no schema'
  if (!found.tracked) return 'no tables'
  const [applied] = await sql.rows<{ version: number | null }>(
    'SELECT max(version) AS version FROM certeza.migrations WHERE module = $1',
    [module],
  )
  return { version: applied?.version ?? 0, routines: new Set(found.routines) }
}

function pending(
  { schema }: Database,
  { module, steps }: Migrations,
  found: Installed | 'no schema' | 'no tables',
): string[] {
  const statements: string[] = []
  if (found === 'no schema') statements.push(`CREATE SCHEMA "${schema}"`)
  if (typeof found === 'string') {
    statements.push(`CREATE TABLE certeza.migrations (
      module text, version int, applied_at timestamptz NOT NULL DEFAULT now(),
      PRIMARY KEY (module, version))`)
  }
  const { version, routines } =
    typeof found === 'string' ? { version: 0, routines: new Set<string>() } : found
  if (version > steps.length) {
    throw new CertezaError(
      'schema_too_new',
      `Schema "${schema}" is at ${module} version ${version}, and this release of Certeza knows ` +
        `only up to ${steps.length}. Upgrade Certeza in this process; migrations do not go back.`,
    )
  }
  if (version < steps.length && module === 'engine') {
    // Without their routines, workers of an older release stop instead of writing the old way.
    for (const name of routines) statements.push(`DROP FUNCTION certeza.${name}`)
    routines.clear()
  }
  for (let next = version; next < steps.length; next++) {
    statements.push(
      `${steps[next]}; INSERT INTO certeza.migrations VALUES ('${module}', ${next + 1})`,
    )
  }
  const missing = declaredRoutines().filter(({ name }) => !routines.has(name))
  return [...statements, ...missing.map(({ definition }) => definition)]
}
