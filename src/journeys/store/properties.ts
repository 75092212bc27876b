import type { Sql } from '../../store/database.ts'
import type { Property } from '../model/index.ts'
import { noSuch, unknownIn } from './problems.ts'

export type StoredProperty = Property & { id: string }

/** With `field`, its absence is a fault in that field of the request. */
export async function readProperty(
  sql: Sql,
  tenant: string,
  id: string,
  field?: string,
): Promise<StoredProperty> {
  const [row] = await sql.rows<{ settings: Property }>(
    'SELECT settings FROM certeza.properties WHERE tenant = $1 AND id = $2',
    [tenant, id],
  )
  if (!row) throw field ? unknownIn(field, 'property', id) : noSuch('property', id)
  return { ...row.settings, id }
}
