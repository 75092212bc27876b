import type { Sql } from '../../store/database.ts'
import type { Property } from '../model/index.ts'
import { unknownIn } from '../store/problems.ts'
import type { StoredProperty } from '../store/properties.ts'
import type { Dialect } from './read.ts'
import { plain, taught } from './words.ts'

export interface Placing {
  /** For what names no property. */
  property?: string | null | undefined
  properties?: Record<string, string> | undefined
}

export async function readProperties(sql: Sql, tenant: string): Promise<StoredProperty[]> {
  const rows = await sql.rows<{ id: string; settings: Property }>(
    'SELECT id, settings FROM certeza.properties WHERE tenant = $1 ORDER BY id',
    [tenant],
  )
  return rows.map(({ id, settings }) => ({ ...settings, id }))
}

export function checkPlacing(all: StoredProperty[], { property, properties = {} }: Placing): void {
  const named = Object.entries(properties).map(([word, id]) => [`properties.${word}`, id])
  for (const [field, id] of [['property', property], ...named]) {
    if (id && !all.some((each) => each.id === id)) throw unknownIn(field as string, 'property', id)
  }
}

/** By what a person has said, else by id or name. A name that two properties share finds neither. */
export function propertyFinder(all: StoredProperty[], placing: Placing): Dialect['propertyOf'] {
  const byId = new Map(all.map((each) => [each.id, each]))
  const told = taught(placing.properties)
  const short = (name: string): string => plain(name).replace(/^hotel(?=.)/, '')
  const byName = new Map<string, StoredProperty | undefined>()
  for (const each of all) {
    for (const name of new Set([short(each.id), short(each.name)])) {
      byName.set(name, byName.has(name) ? undefined : each)
    }
  }
  return (word) => {
    if (!word) return byId.get(placing.property ?? '')
    return byId.get(told.get(plain(word)) ?? word) ?? byName.get(short(word))
  }
}
