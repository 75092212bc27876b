import pg from 'pg'
import type { Connection } from '../driver.ts'

export const quoted = pg.escapeIdentifier

export interface Table {
  name: string
  /** Qualified and quoted. */
  path: string
  /** Each column's type, leaving out the columns that PostgreSQL computes. */
  columns: { name: string; type: string }[]
}

/** With these, a value's text is the same on every server, and reads back as exactly that value. */
export const TRANSFER_SETTINGS = [
  `DateStyle = 'ISO, YMD'`,
  'IntervalStyle = postgres',
  'TimeZone = UTC',
  'extra_float_digits = 3',
  'bytea_output = hex',
  'statement_timeout = 0',
  'idle_in_transaction_session_timeout = 0',
  // Fails, rather than leaving out the rows that a policy hides.
  'row_security = off',
]
  .map((setting) => `SET LOCAL ${setting}`)
  .join('; ')

export const IN_SCHEMA = '(SELECT oid FROM pg_namespace WHERE nspname = $1)'

/** Every table of the schema that holds data, whichever module made it. */
export async function tablesOf(connection: Connection, schema: string): Promise<Table[]> {
  const { rows } = await connection.query<Table>(
    `SELECT relname::text AS name, format('%I.%I', $1::name, relname) AS path,
            (SELECT jsonb_agg(jsonb_build_object('name', attname, 'type', format_type(atttypid, atttypmod)) ORDER BY attnum)
             FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped AND attgenerated = '') AS columns
     FROM pg_class c WHERE relnamespace = ${IN_SCHEMA} AND relkind = 'r' AND relname <> 'migrations'
     ORDER BY relname`,
    [schema],
  )
  return rows
}

/** Those of identity columns too. */
export async function sequencesOf(connection: Connection, schema: string): Promise<string[]> {
  const { rows } = await connection.query<{ name: string }>(
    `SELECT relname::text AS name FROM pg_class WHERE relnamespace = ${IN_SCHEMA} AND relkind = 'S'`,
    [schema],
  )
  return rows.map(({ name }) => name)
}

/** The version of each module that has been migrated; none if Certeza has never used the schema. */
export async function versionsOf(
  connection: Connection,
  schema: string,
): Promise<Record<string, number>> {
  const tracked = await connection.query(
    `SELECT FROM pg_class WHERE relnamespace = ${IN_SCHEMA} AND relname = 'migrations'`,
    [schema],
  )
  if (tracked.rows.length === 0) return {}
  const { rows } = await connection.query<{ module: string; version: number }>(
    `SELECT module, max(version) AS version FROM ${quoted(schema)}.migrations GROUP BY module ORDER BY module`,
  )
  return Object.fromEntries(rows.map(({ module, version }) => [module, version]))
}

/** The rows of a query of any size, a bounded number at a time. One at a time, in a transaction. */
export async function* batchesOf<Row>(connection: Connection, text: string): AsyncIterable<Row[]> {
  await connection.query(`DECLARE transfer NO SCROLL CURSOR FOR ${text}`)
  for (;;) {
    const { rows } = await connection.query<Row>('FETCH 500 FROM transfer')
    if (rows.length === 0) break
    yield rows
  }
  await connection.query('CLOSE transfer')
}
