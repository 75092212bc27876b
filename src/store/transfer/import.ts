import { CertezaError, show, toError } from '../../core/errors.ts'
import type { BlobStore } from '../blobs/blobs.ts'
import type { Database } from '../database.ts'
import type { Connection } from '../driver.ts'
import { checkServer, lockSchema, type Migrations, migrateWithin } from '../migrate.ts'
import { BlobImport } from './blobs.ts'
import { quoted, type Table, TRANSFER_SETTINGS, tablesOf } from './catalogue.ts'
import { damagedFile, type Header, type Totals, tooNew } from './format.ts'
import type { ExportReader } from './reader.ts'
import { checkTarget, suspendRules } from './target.ts'

export interface Target {
  database: Database
  blobs: BlobStore | undefined
}

/** Of the modules that this release knows, in their order, those that the export has. */
export function migrationsFor(header: Header, known: readonly Migrations[]): Migrations[] {
  for (const [name, version] of Object.entries(header.modules)) {
    const steps = known.find(({ module }) => module === name)?.steps ?? []
    if (version > steps.length) throw tooNew(header, `has version ${version} of ${show(name)}`)
  }
  return known.filter(({ module }) => Object.hasOwn(header.modules, module))
}

/** In one transaction: builds the schema as the export's release had it, loads it, and migrates it. */
export async function importFrom(
  reader: ExportReader,
  header: Header,
  migrations: readonly Migrations[],
  { database, blobs: store }: Target,
): Promise<Totals> {
  const { schema } = database
  const blobs = new BlobImport(store)

  async function work(connection: Connection): Promise<Totals> {
    const sql = database.within(connection)
    // This release's routines are installed with the older tables too, and may not fit them.
    await connection.query(`${TRANSFER_SETTINGS}; SET LOCAL check_function_bodies = off`)
    await lockSchema(database, sql)
    await checkTarget(connection, schema, header)
    for (const { module, steps } of migrations) {
      await migrateWithin(database, sql, { module, steps: steps.slice(0, header.modules[module]) })
    }
    const tables = await tablesOf(connection, schema)
    const paths = tables.map(({ path }) => path)
    const restores = await suspendRules(connection, schema)
    // Any rows that the migrations put in are in the export, as they have become since.
    await connection.query(`TRUNCATE ${paths}`)
    const totals = await load(reader, connection, schema, tables, blobs)
    await connection.query([...restores, `ANALYZE ${paths}`].join('; '))
    for (const each of migrations) await migrateWithin(database, sql, each)
    return totals
  }

  await checkServer(database)
  return database
    .applicationTransaction((connection) =>
      // Not around the commit: if its answer is lost, the rows may be there and need their blobs.
      work(connection).catch(async (error: unknown) => {
        await blobs.undo().catch(() => {})
        throw explain(error, schema)
      }),
    )
    .finally(() => blobs.close())
}

async function load(
  reader: ExportReader,
  connection: Connection,
  schema: string,
  tables: Table[],
  blobs: BlobImport,
): Promise<Totals> {
  const totals: Totals = { rows: 0, blobs: 0 }
  for (;;) {
    const frame = await reader.frame()
    if (frame.kind === 'rows') {
      const insert = insertInto(tables, frame.table, frame.columns)
      const { rows } = await connection.query<{ count: number }>(insert, [frame.bytes.toString()])
      totals.rows += rows[0]?.count ?? 0
    } else if (frame.kind === 'sequence') {
      const path = `${quoted(schema)}.${quoted(frame.name)}`
      await connection.query('SELECT setval($1, $2, $3)', [path, frame.value, frame.called])
    } else if (frame.kind === 'blob') {
      await blobs.add(frame.tenant, frame.key, reader.content())
      totals.blobs++
    } else {
      const whole =
        frame.kind === 'end' && frame.rows === totals.rows && frame.blobs === totals.blobs
      if (!whole) throw damagedFile()
      await reader.end()
      return totals
    }
  }
}

/** Names in the file only choose among the schema's own, so a file cannot bring SQL with it. */
function insertInto(tables: Table[], name: string, columns: string[]): string {
  const table = tables.find((each) => each.name === name)
  if (!table) throw notOurs(`table ${show(name)}`)
  const cells = columns.map((column, index) => {
    const type = table.columns.find((each) => each.name === column)?.type
    if (!type) throw notOurs(`column ${show(column)} in table ${show(name)}`)
    return `(cells->>${index})::${type}`
  })
  return `WITH added AS (
      INSERT INTO ${table.path} (${columns.map(quoted)}) OVERRIDING SYSTEM VALUE
      SELECT ${cells} FROM jsonb_array_elements($1::jsonb) cells RETURNING 1)
    SELECT count(*) FROM added`
}

function notOurs(what: string): CertezaError {
  return new CertezaError(
    'invalid_input',
    `The export has a ${what} that Certeza did not make, so nothing was imported. ` +
      "Move it out of the source's schema, and export again.",
  )
}

function explain(error: unknown, schema: string): unknown {
  if (error instanceof CertezaError || toError(error).name === 'AbortError') return error
  return new CertezaError(
    'invalid_input',
    `Nothing was imported into schema "${schema}": ${toError(error).message}. ` +
      'Check that the file is undamaged, and that the user owns the schema or may create it.',
    { cause: error },
  )
}
