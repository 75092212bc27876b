import type { Sql } from '../../store/database.ts'
import { noSuch } from '../store/problems.ts'
import { type Resolved, resolve } from './presets.ts'
import type { SourceSettings } from './schemas.ts'

export interface StoredSource {
  tenant: string
  id: string
  uid: string
  /** As they were saved. */
  given: SourceSettings
  settings: Resolved
  /** Both are sealed. */
  secret: string | null
  token: string
  heardAt: Date | null
  createdAt: Date
}

export async function findSources(
  sql: Sql,
  where: string,
  values: unknown[],
): Promise<StoredSource[]> {
  const rows = await sql.rows<Omit<StoredSource, 'settings'>>(
    `SELECT tenant, id, uid, settings AS given, secret, token, heard_at AS "heardAt", created_at AS "createdAt"
     FROM certeza.sources WHERE ${where}`,
    values,
  )
  return rows.map((row) => ({ ...row, settings: resolve(row.given) }))
}

/** The one that a request's path names. */
export async function readSource(input: {
  database: Sql
  tenant: string
  params: { id: string }
}): Promise<StoredSource> {
  const { database, tenant, params } = input
  const [source] = await findSources(database, 'tenant = $1 AND id = $2', [tenant, params.id])
  if (!source) throw noSuch('source', params.id)
  return source
}
