import { analyzeSync } from 'liquidjs'
import { z } from 'zod'
import {
  CUSTOM_FIELDS,
  FIELDS,
  fieldNames,
  isKnownField,
  similarField,
  VARIABLES,
} from '../model/fields.ts'
import type { Property } from '../model/property.ts'
import { isWebUrl } from './holes.ts'
import { parse } from './liquid.ts'

export const templateVariableSchema = z
  .object({
    name: z.string(),
    type: z.enum(['text', 'number', 'boolean', 'date', 'time', 'url']),
    insert: z.string().meta({ description: 'The Liquid that prints it for a guest to read.' }),
  })
  .meta({ id: 'TemplateVariable', description: 'Something that a message can show.' })

export type TemplateVariable = z.infer<typeof templateVariableSchema>

export function knownVariables(property: Pick<Property, 'variables'> = {}): TemplateVariable[] {
  return [...fieldNames(property), 'unsubscribeUrl'].map((name) => {
    const value = property.variables?.[name.slice(VARIABLES.length)]
    const type = FIELDS.get(name) ?? (value === undefined || isWebUrl(value) ? 'url' : 'text')
    const dated = type === 'date' || type === 'time' ? ' | date' : ''
    const filter = name === 'reservation.total' ? ' | money' : dated
    return { name, type, insert: `{{ ${name}${filter} }}` }
  })
}

const GROUPS = new Set<string>([
  ...CUSTOM_FIELDS,
  ...['guest', 'guest.consent', 'reservation', 'event', 'property', 'property.variables'],
])

export interface UnknownVariable {
  name: string
  suggestion?: string
  /** A property variable that the text asks about or gives a default for, so it can do without. */
  optional: boolean
}

function isOptional(name: string, source: string): boolean {
  if (!/^property\.variables\.[\p{L}\d_]+$/u.test(name)) return false
  const exact = `${name.replaceAll('.', '\\.')}(?![\\p{L}\\d_])`
  const asked = `\\{%-?\\s*(if|elsif|unless)\\s[^%]*${exact}`
  return new RegExp(`${asked}|${exact}\\s*\\|\\s*default\\b`, 'u').test(source)
}

const MOST_REPORTED = 20

/** Looks in every branch, taken or not. Throws a TemplateError if the text cannot be read. */
export function unknownVariables(source: string, property: Property): UnknownVariable[] {
  const { globals } = analyzeSync(parse(source), { partials: false })
  const names = Object.values(globals)
    .flat()
    .map(({ segments }) => {
      // In `property.variables[guest.language]`, only what comes before the bracket is known now.
      const computed = segments.findIndex((segment) => typeof segment === 'object')
      return segments.slice(0, computed < 0 ? undefined : computed).join('.')
    })
  const isKnown = (name: string): boolean =>
    name === 'unsubscribeUrl' || GROUPS.has(name) || isKnownField(name, property)
  const known = [...fieldNames(property), 'unsubscribeUrl']
  return [...new Set(names)]
    .filter((name) => !isKnown(name) && !isKnown(name.replace(/\.size$/, '')))
    .map((name) => ({ name, optional: isOptional(name, source) }))
    .sort((a, b) => Number(a.optional) - Number(b.optional))
    .slice(0, MOST_REPORTED)
    .map((variable) => ({ ...variable, suggestion: similarField(variable.name, known) }))
}
