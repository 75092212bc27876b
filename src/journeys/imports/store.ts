import { isId } from '../../core/ids.ts'
import { Problem } from '../../server/http/problem.ts'
import type { Sql } from '../../store/database.ts'
import { readProperties } from '../stays/places.ts'
import { noSuch } from '../store/problems.ts'
import type { Setting } from './preview.ts'
import type { Import } from './schemas.ts'

export const IMPORT = `id, name, status, settings, enrolled, properties, run_id AS "runId", author AS by,
  json_build_object('total', total, 'done', created + updated + unchanged + failed, 'created', created,
                    'updated', updated, 'unchanged', unchanged, 'failed', failed) AS rows,
  ARRAY(SELECT p FROM unnest(properties) p WHERE NOT plan->'enrolls' ? p) AS silent,
  created_at AS "createdAt", ended_at AS "endedAt"`

export async function readImport(sql: Sql, tenant: string, id: string, lock = ''): Promise<Import> {
  const [found] = isId(id)
    ? await sql.rows<Import>(
        `SELECT ${IMPORT} FROM certeza.imports WHERE id = $1 AND tenant = $2 ${lock}`,
        [id, tenant],
      )
    : []
  if (!found) throw noSuch('import', id)
  return found
}

export async function readDraft(sql: Sql, tenant: string, id: string, lock = ''): Promise<Import> {
  const found = await readImport(sql, tenant, id, lock)
  if (found.status === 'draft') return found
  throw new Problem('conflict', `This import is ${found.status}, not a draft. Send the file again.`)
}

/** An import that mostly failed does not count, or its correction would confirm every old booking. */
export async function readSetting(sql: Sql, tenant: string): Promise<Setting> {
  const loaded = await sql.rows<{ id: string }>(
    `SELECT DISTINCT unnest(properties) AS id FROM certeza.imports
     WHERE tenant = $1 AND status = 'completed' AND failed * 2 < total`,
    [tenant],
  )
  return { properties: await readProperties(sql, tenant), loaded: loaded.map(({ id }) => id) }
}

/** Ends it, if it is in one of the states `from`. */
export async function endImport(
  sql: Sql,
  id: string,
  from: Import['status'][],
  to: Import['status'],
): Promise<void> {
  await sql.rows(
    'UPDATE certeza.imports SET status = $3, ended_at = certeza.now() WHERE id = $1 AND status = ANY ($2)',
    [id, from, to],
  )
}
