import { Problem } from '../../server/http/problem.ts'
import type { Field } from '../stays/fields.ts'
import { checkPlacing, propertyFinder } from '../stays/places.ts'
import type { Stay } from '../stays/read.ts'
import { statusOf, taught } from '../stays/words.ts'
import type { StoredProperty } from '../store/properties.ts'
import { explain } from './causes.ts'
import { orderDates } from './date-order.ts'
import { type Plan, rowReader } from './plan.ts'
import type { Need, Preview, Settings } from './schemas.ts'
import type { ColumnSurvey, Survey } from './survey.ts'

export interface Setting {
  properties: StoredProperty[]
  /** Those that have had an import. */
  loaded: string[]
}

const NEEDED = {
  reservationId: 'Reservation number',
  arrival: 'Arrival',
  departure: 'Departure',
} as const

export function checkSettings(settings: Settings, { columns }: Survey, setting: Setting): void {
  checkPlacing(setting.properties, settings)
  for (const [field, name] of Object.entries(settings.columns)) {
    if (columns.includes(name)) continue
    const message = `The file has no column "${name}". The preview lists those that it has.`
    throw new Problem('invalid', message, [
      { field: `columns.${field}`, code: 'unknown_column', message },
    ])
  }
}

/** How a file would be read with these settings, for a person and for the load. */
export function understand(
  settings: Settings,
  survey: Survey,
  { properties, loaded }: Setting,
): { preview: Preview; plan: Plan } {
  const places: Plan['places'] = Object.fromEntries(
    Object.entries(settings.columns).map(([field, name]) => [field, survey.columns.indexOf(name)]),
  )
  const found = (field: Field): ColumnSurvey | undefined => survey.found[places[field] ?? -1]
  const stays = [found('arrival') ?? [], found('departure') ?? []].flat()
  const { need, ...dates } = orderDates(stays, survey.found, settings.dateOrder)
  const marks = found('total')?.marks ?? []
  const ids = properties.map(({ id }) => id)
  const plan: Plan = {
    ...{ places, width: survey.columns.length, parts: survey.parts },
    dateOrder: dates.dateOrder ?? undefined,
    decimalMark: marks.length === 1 ? marks[0] : undefined,
    enrolls: ids.filter((id) => settings.enroll ?? loaded.includes(id)),
  }

  const [propertyOf, statuses] = [propertyFinder(properties, settings), taught(settings.statuses)]
  const words = (
    field: Field,
    meaning: (text: string) => string | undefined,
  ): Preview['statuses'] =>
    (found(field)?.words ?? []).map((text) => ({ text, means: meaning(text) ?? null }))
  const named = words('property', (text) => propertyOf(text)?.id)
  const reached = [settings.property, ...named.map(({ means }) => means)]
  const read = rowReader(settings, plan, properties)
  const preview: Preview = {
    settings,
    columns: survey.columns.map((name, at) => ({
      name,
      example: survey.found[at]?.example ?? null,
    })),
    missing: [...lacks(settings), ...(need ? [need] : [])],
    ...dates,
    properties: named,
    statuses: words('status', (text) => statusOf(text, statuses)),
    firstFor: ids.filter((id) => reached.includes(id) && !loaded.includes(id)),
    rows: survey.first.map((row) => {
      const stay = read(row)
      if ('code' in stay)
        return { line: row.line, stay: null, error: explain(stay, settings.columns) }
      return { line: row.line, stay: shown(stay), error: null }
    }),
  }
  return { preview, plan }
}

function lacks({ columns, property }: Settings): Need[] {
  const needs = (Object.keys(NEEDED) as (keyof typeof NEEDED)[])
    .filter((field) => columns[field] === undefined)
    .map((field): Need => {
      const message = `No column is known to hold ${field}. Name it "${NEEDED[field]}", or map it in a preview.`
      return { code: 'missing_column', field, examples: [], message }
    })
  if (columns.property !== undefined || property !== null) return needs
  const message =
    'The file has no property column. Give "property", the id of the one that it is for.'
  return [...needs, { code: 'missing_property', field: 'property', examples: [], message }]
}

function shown({ property, guest, reservation }: Stay): Preview['rows'][number]['stay'] {
  const { id, status = null, arrival = null, departure = null } = reservation
  const { firstName = null, lastName = null, email = null, phone = null } = guest
  return {
    property: property.id,
    id,
    status,
    arrival,
    departure,
    firstName,
    lastName,
    email,
    phone,
  }
}

export function checkNothingMissing({ missing }: Preview): void {
  if (missing.length === 0) return
  const errors = missing.map(({ code, field, message, examples }) => ({
    field: code === 'missing_column' ? `columns.${field}` : (field ?? 'dateOrder'),
    ...{ code, message, params: { examples } },
  }))
  throw new Problem('invalid', missing.map(({ message }) => message).join(' '), errors)
}
