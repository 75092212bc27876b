import type { DateOrder } from '../stays/dates.ts'
import type { Field, Values } from '../stays/fields.ts'
import { propertyFinder } from '../stays/places.ts'
import { readStay, type Stay } from '../stays/read.ts'
import type { DecimalMark } from '../stays/values.ts'
import { taught } from '../stays/words.ts'
import type { StoredProperty } from '../store/properties.ts'
import type { Cause } from './causes.ts'
import type { Row } from './records.ts'
import type { Settings } from './schemas.ts'

/** All that reading a row takes, beyond the settings. */
export interface Plan {
  places: Partial<Record<Field, number>>
  width: number
  dateOrder: DateOrder | undefined
  decimalMark: DecimalMark | undefined
  /** The properties where it enrolls. */
  enrolls: string[]
  parts: number
}

// Some programs leave out a row's last cells when they are empty, but these never are.
const NEVER_LEFT_OUT: Field[] = ['reservationId', 'status', 'arrival', 'departure', 'property']

export function rowReader(
  settings: Settings,
  { places, width, dateOrder, decimalMark }: Plan,
  properties: StoredProperty[],
): (row: Row) => Stay | Cause {
  const propertyOf = propertyFinder(properties, settings)
  const dialect = { propertyOf, statuses: taught(settings.statuses), dateOrder, decimalMark }
  const fields = Object.entries(places) as [Field, number][]
  const shortest = Math.max(...NEVER_LEFT_OUT.map((field) => places[field] ?? 0)) + 1
  return ({ line, cells }) => {
    const fail = (code: Cause['code']): Cause => ({ line, code, field: null, firstLine: null })
    if (!cells) return fail('unclosed_quote')
    if (cells.slice(width).some(Boolean)) return fail('too_many_cells')
    if (cells.length < shortest) return fail('too_few_cells')
    const values: Values = {}
    for (const [field, at] of fields) values[field] = cells[at] ?? ''
    const stay = readStay(values, dialect)
    return 'code' in stay ? { ...fail(stay.code), field: stay.field } : stay
  }
}
