import { hash } from 'node:crypto'
import type { Sql } from '../../store/database.ts'
import { plain } from '../stays/words.ts'
import { type Columns, recognise } from './columns.ts'
import type { Settings } from './schemas.ts'

/** Not the date order: the same report comes out either way, by who last saved it. */
type Mapping = Pick<Settings, 'columns' | 'properties' | 'statuses'>

const RECENT = 50

const layoutOf = (header: string[]): string => hash('sha256', header.map(plain).sort().join())

export async function saveMapping(
  sql: Sql,
  { tenant, id, header }: { tenant: string; id: string; header: string[] },
  { columns, properties, statuses }: Settings,
): Promise<void> {
  await sql.rows(
    `INSERT INTO certeza.import_mappings VALUES ($1, $2, $3::jsonb, $4)
     ON CONFLICT (tenant, layout) DO UPDATE SET mapping = excluded.mapping, import = excluded.import`,
    [tenant, layoutOf(header), JSON.stringify({ columns, properties, statuses }), id],
  )
}

/** That of the last file with these columns, or with all that were used; or else by their names. */
export async function findMapping(
  sql: Sql,
  tenant: string,
  header: string[],
  known: { id: string }[],
): Promise<Mapping> {
  const saved = await sql.rows<{ mapping: Mapping; same: boolean }>(
    `SELECT mapping, layout = $2 AS same FROM certeza.import_mappings WHERE tenant = $1
     ORDER BY same DESC, import DESC LIMIT ${RECENT}`,
    [tenant, layoutOf(header)],
  )
  const byPlain = new Map(header.map((name) => [plain(name), name]))
  const recognised = recognise(header)
  for (const { mapping, same } of saved) {
    const pairs = Object.entries(mapping.columns).map(([field, name]) => [
      field,
      header.includes(name) ? name : byPlain.get(plain(name)),
    ])
    if (pairs.some(([, name]) => name === undefined)) continue
    const kept: Columns = Object.fromEntries(pairs)
    const added = Object.entries(recognised).filter(
      ([, name]) => !Object.values(kept).includes(name),
    )
    const living = Object.entries(mapping.properties).filter(([, id]) =>
      known.some((each) => each.id === id),
    )
    return {
      columns: same ? kept : { ...Object.fromEntries(added), ...kept },
      properties: Object.fromEntries(living),
      statuses: mapping.statuses,
    }
  }
  return { columns: recognised, properties: {}, statuses: {} }
}
