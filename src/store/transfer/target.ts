import { CertezaError } from '../../core/errors.ts'
import type { Connection } from '../driver.ts'
import { IN_SCHEMA, tablesOf, versionsOf } from './catalogue.ts'
import type { Header } from './format.ts'

/** Refuses a schema that holds anything, or whose tables are already past the export's. */
export async function checkTarget(
  connection: Connection,
  schema: string,
  { modules }: Header,
): Promise<void> {
  const refuse = (fault: string): CertezaError =>
    new CertezaError(
      'conflict',
      `Schema "${schema}" ${fault}, so nothing was imported. ` +
        'Import into a new database, folder or schema, before anything else is started on it.',
    )
  const tables = await tablesOf(connection, schema)
  async function checkEmpty(): Promise<void> {
    for (const { name, path } of tables) {
      const { rows } = await connection.query(`SELECT FROM ${path} LIMIT 1`)
      if (rows.length > 0) throw refuse(`is not empty (its table ${name} has rows)`)
    }
  }
  // First without the lock, which would stall a database in use that was given by mistake.
  await checkEmpty()
  if (tables.length > 0) await connection.query(`LOCK ${tables.map(({ path }) => path)}`)
  await checkEmpty()
  for (const [module, version] of Object.entries(await versionsOf(connection, schema))) {
    if (version > (modules[module] ?? 0)) {
      throw refuse(`has been migrated further than the export (${module} version ${version})`)
    }
  }
}

/**
 * Turns off triggers, whose work is in the export already, and foreign keys, so that tables load in
 * any order. It takes only the owner's rights. Gives the statements that put them back.
 */
export async function suspendRules(connection: Connection, schema: string): Promise<string[]> {
  const { rows } = await connection.query<{ suspend: string; restore: string }>(
    `SELECT format('ALTER TABLE %s DISABLE TRIGGER %I', c.oid::regclass, tgname) AS suspend,
            format('ALTER TABLE %s ENABLE %s TRIGGER %I', c.oid::regclass,
                   CASE tgenabled WHEN 'A' THEN 'ALWAYS' END, tgname) AS restore
     FROM pg_trigger JOIN pg_class c ON c.oid = tgrelid
     WHERE relnamespace = ${IN_SCHEMA} AND relkind = 'r' AND NOT tgisinternal AND tgenabled IN ('O', 'A')
     UNION ALL
     SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname),
            format('ALTER TABLE %s ADD CONSTRAINT %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid))
     FROM pg_constraint WHERE connamespace = ${IN_SCHEMA} AND contype = 'f' AND conparentid = 0`,
    [schema],
  )
  for (const { suspend } of rows) await connection.query(suspend)
  return rows.map(({ restore }) => restore)
}
