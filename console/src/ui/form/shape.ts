/** The part of JSON Schema that a form can show. The server checks the rest. */
export interface JsonSchema {
  $ref?: string
  type?: string | string[]
  title?: string
  description?: string
  format?: string
  default?: unknown
  const?: unknown
  enum?: unknown[]
  anyOf?: JsonSchema[]
  oneOf?: JsonSchema[]
  properties?: Record<string, JsonSchema>
  required?: string[]
  additionalProperties?: boolean | JsonSchema
  items?: JsonSchema
  minimum?: number
  maximum?: number
  maxLength?: number
}

export const KINDS = ['string', 'number', 'boolean', 'object', 'array'] as const
export type Kind = (typeof KINDS)[number]

export const own = <Value>(
  from: Record<string, Value> | undefined,
  key: string,
): Value | undefined => (from && Object.hasOwn(from, key) ? from[key] : undefined)

export function kindOfValue(value: unknown): Kind | undefined {
  if (Array.isArray(value)) return 'array'
  return value === null ? undefined : KINDS.find((kind) => kind === typeof value)
}

export function kindOfSchema({ type, properties }: JsonSchema): Kind | undefined {
  const types = [type].flat().map((each) => (each === 'integer' ? 'number' : each))
  return KINDS.find((kind) => types.includes(kind)) ?? (properties && 'object')
}

export const choicesOf = (schema: JsonSchema): unknown[] | undefined =>
  'const' in schema ? [schema.const] : schema.enum

function followed(schema: JsonSchema, root: JsonSchema): JsonSchema {
  if (!schema.$ref?.startsWith('#')) return schema
  const steps = schema.$ref.split('/').slice(1)
  const target = steps.reduce<unknown>((at, step) => own(at as Record<string, unknown>, step), root)
  return { ...(target as JsonSchema), ...schema }
}

/** The alternatives that a schema allows, other than null. Most have one. */
export function variantsOf(given: JsonSchema, root: JsonSchema): JsonSchema[] {
  const { anyOf, oneOf, ...common } = followed(given, root)
  const variants = (anyOf ?? oneOf ?? [])
    .map((variant) => ({ ...followed(variant, root), ...common }))
    .filter(({ type }) => type !== 'null')
  if (variants.length === 0) return [common]
  if (!variants.every(choicesOf)) return variants
  return [{ ...common, enum: variants.flatMap(choicesOf) }]
}

/** The fixed properties by which an object says which alternative it is. */
export const tagsOf = ({ properties = {} }: JsonSchema): [string, unknown][] =>
  Object.entries(properties).flatMap(([key, each]) => ('const' in each ? [[key, each.const]] : []))

export function variantFor(variants: JsonSchema[], value: unknown): JsonSchema | undefined {
  return variants.find(
    (variant) =>
      kindOfSchema(variant) === kindOfValue(value) &&
      tagsOf(variant).every(([key, tag]) => own(value as Record<string, unknown>, key) === tag),
  )
}

export const emptyOf = (kind: Kind): unknown =>
  ({ string: '', number: 0, boolean: false, object: {}, array: [] })[kind]

/** What a new form starts with: defaults, and room for what is required. */
export function blankOf(given: JsonSchema = {}, root = given, depth = 0): unknown {
  const [schema = {}] = variantsOf(given, root)
  if ('default' in schema) return schema.default
  if ('const' in schema) return schema.const
  const kind = kindOfSchema(schema)
  // A schema may contain itself.
  if (!kind || kind === 'number' || schema.enum || depth > 8) return undefined
  if (kind !== 'object') return emptyOf(kind)
  const fields = Object.entries(schema.properties ?? {})
    .filter(([key, each]) => schema.required?.includes(key) || 'default' in each)
    .map(([key, each]) => [key, blankOf(each, root, depth + 1)])
  return Object.fromEntries(fields.filter(([, value]) => value !== undefined))
}

/** A value of the same shape, with nothing filled in. */
export function emptied(value: unknown): unknown {
  const kind = kindOfValue(value)
  if (kind !== 'object') return kind ? emptyOf(kind) : null
  return Object.fromEntries(
    Object.entries(value as object).map(([key, each]) => [key, emptied(each)]),
  )
}
