import { blankOf, emptied, useGet } from '../../ui/index.ts'

export interface ResultForm {
  from: 'schema' | 'example' | 'nothing'
  schema?: object
  blank: unknown
}

/**
 * The fields of an effect's result, once they are known: from its schema or, lacking one, from the
 * last result that its receiver gave, since the workflow will look for the same fields.
 */
export function useResultForm(name: string, enabled: boolean): ResultForm | undefined {
  const schemas = useGet('/effects/schemas', {}, { enabled })
  const query = { name, certainty: 'confirmed', limit: 1 } as const
  const examples = useGet('/effects', { query }, { enabled })
  if (!schemas.data || !examples.data) return undefined
  const schema = schemas.data.items.find((each) => each.name === name)?.resultSchema
  if (schema) return { from: 'schema', schema, blank: blankOf(schema) }
  const example = examples.data.items[0]?.result ?? undefined
  if (example === undefined) return { from: 'nothing', blank: undefined }
  return { from: 'example', blank: emptied(example) }
}
