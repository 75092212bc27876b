import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'

export const SOON = { timeout: 60_000, interval: 50 }

/** An invoice without the number that its type requires, which leaves it in review. */
export const UNNUMBERED = ['FACTURA', 'Fecha: 01/03/2027', 'Total: $1,234.50']

/** Every file in a blob folder, drafts included. */
export function filesIn(folder) {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name))
}

export const filesWith = (folder, phrase) =>
  filesIn(folder).filter((file) => readFileSync(file).includes(phrase))

export async function countRows({ database }, table) {
  return (await database.rows(`SELECT true FROM certeza.${table}`)).length
}

/** The tables that hold a phrase in any column. */
export async function tablesWith({ database }, phrase) {
  const tables = await database.rows('SELECT tablename FROM pg_tables WHERE schemaname = $1', [
    database.schema,
  ])
  const holding = []
  for (const { tablename } of tables) {
    const sql = `SELECT true FROM certeza.${tablename} t WHERE strpos(t::text, $1) > 0`
    if ((await database.rows(sql, [phrase])).length > 0) holding.push(tablename)
  }
  return holding
}

export function download(api, path, headers = {}) {
  return fetch(api.base + path, { headers: { authorization: `Bearer ${api.key}`, ...headers } })
}

export const bytesOf = async (response) => Buffer.from(await response.arrayBuffer())

/** The id of a document's task, once its review has opened it. */
export async function taskIdOf(office, id) {
  await expect.poll(async () => (await office.get(id)).taskId, SOON).not.toBeNull()
  return (await office.get(id)).taskId
}

/** Sets the database's clock this far ahead of the real one. */
export function moveClock({ database }, ahead) {
  return database.rows(`CREATE OR REPLACE FUNCTION certeza.now() RETURNS timestamptz LANGUAGE sql STABLE
    RETURN date_trunc('milliseconds', statement_timestamp() + interval '${ahead}')`)
}
