import { show } from '../../core/errors.ts'
import { Problem } from '../../server/http/problem.ts'
import type { Sql } from '../../store/database.ts'
import type { HistoryEntry, Missing } from './schemas.ts'

export interface DossierRow {
  tenant: string
  id: string
  type: string
  typeVersion: number
  version: number
  revision: number
  reviewed: number
  urgent: number
  missing: Missing[]
  review: number | null
  erased: boolean
}

/** A version of a document, as its dossier holds it. */
export interface Filed {
  document: string
  version: number
  /** One for each section. */
  types: (string | null)[]
  /** By type, the dossier's version that brought it. */
  arrivals: Record<string, number>
  request: string | null
}

export type DossierKey = Pick<DossierRow, 'tenant' | 'id'>

/** SQL: the rows of the dossier that `keyOf` gives as the first two values. */
export const OF_DOSSIER = 'tenant = $1 AND dossier = $2'

export const keyOf = ({ tenant, id }: DossierKey): string[] => [tenant, id]

/** An upload holds `KEY SHARE`, which only an erasure's `UPDATE` waits for. */
type Lock = 'KEY SHARE' | 'NO KEY UPDATE' | 'UPDATE'

export async function findDossier(
  sql: Sql,
  key: DossierKey,
  lock?: Lock,
): Promise<DossierRow | undefined> {
  const [row] = await sql.rows<DossierRow>(
    `SELECT tenant, id, type, type_version AS "typeVersion", version, revision, reviewed, urgent, missing, review,
       erased_at IS NOT NULL AS erased
     FROM certeza.dossiers WHERE tenant = $1 AND id = $2 ${lock ? `FOR ${lock}` : ''}`,
    keyOf(key),
  )
  return row
}

export async function readDossier(sql: Sql, key: DossierKey, lock?: Lock): Promise<DossierRow> {
  const row = await findDossier(sql, key, lock)
  if (row) return row
  throw new Problem('not_found', `This tenant has no dossier ${show(key.id)}.`)
}

export function lockDossier(sql: Sql, key: DossierKey): Promise<DossierRow> {
  return readDossier(sql, key, 'NO KEY UPDATE')
}

export function unlessErased(dossier: DossierRow): DossierRow {
  if (!dossier.erased) return dossier
  throw new Problem('conflict', `Dossier "${dossier.id}" was erased. Create one with another id.`)
}

/** For a field of a request that names something which is not there. */
export function unknownIn(field: string, message: string): Problem {
  return new Problem('invalid', message, [{ field, message, code: `unknown_${field}` }])
}

/** In the order of their upload. */
export function readFiled(sql: Sql, key: DossierKey): Promise<Filed[]> {
  return sql.rows<Filed>(
    `SELECT document, version, types, arrivals, request FROM certeza.dossier_documents
     WHERE ${OF_DOSSIER} ORDER BY document`,
    keyOf(key),
  )
}

/** Adds to the history of a locked dossier. */
export async function note(
  sql: Sql,
  dossier: DossierRow,
  entry: Omit<HistoryEntry, 'number' | 'at' | 'version'> & { version?: number },
): Promise<void> {
  await sql.rows(
    `WITH touched AS (UPDATE certeza.dossiers SET updated_at = certeza.now() WHERE tenant = $1 AND id = $2)
     INSERT INTO certeza.dossier_history
     SELECT $1, $2, coalesce(max(number), 0) + 1, $3::text::jsonb, certeza.now()
     FROM certeza.dossier_history WHERE ${OF_DOSSIER}`,
    [...keyOf(dossier), JSON.stringify({ version: dossier.version, ...entry })],
  )
}

export async function timeNow(sql: Sql): Promise<Date> {
  const [{ now }] = (await sql.rows('SELECT certeza.now() AS now')) as [{ now: Date }]
  return now
}
