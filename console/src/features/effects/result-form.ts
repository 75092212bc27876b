import { blankOf, emptied, useGet } from '../../ui/index.ts'
import type { Effect } from './data.ts'

export interface ResultForm {
  from: 'schema' | 'example' | 'nothing'
  schema?: object
  blank: unknown
}

/**
 * The fields of an effect's result, once they are known: from its schema or, lacking one, from the
 * last result that its receiver gave, since the workflow will look for the same fields.
 */
export function useResultForm(
  name: string,
  enabled: boolean,
): { form?: ResultForm; error?: Error | null } {
  const schemas = useGet('/effects/schemas', {}, { enabled })
  const query = { name, certainty: 'confirmed', limit: 20 } as const
  const examples = useGet('/effects', { query }, { enabled })
  if (!schemas.data || !examples.data) return { error: schemas.error ?? examples.error }
  const schema = schemas.data.items.find((each) => each.name === name)?.resultSchema
  if (schema) return { form: { from: 'schema', schema, blank: blankOf(schema) } }
  // What people typed is no example: it may be the very mistake that is being mended.
  const example = examples.data.items.find(
    ({ result, decisions }) =>
      result != null && !decisions.some(({ action }) => action === 'confirm'),
  )?.result
  if (example === undefined) return { form: { from: 'nothing', blank: undefined } }
  return { form: { from: 'example', blank: emptied(example) } }
}

/** Whether its run may be waiting for the result. One that went on, as a journey does, needs none. */
export function useIsAwaited({ id, runId }: Effect, enabled: boolean): boolean {
  const { data, isPending } = useGet('/runs/{id}', { path: { id: runId } }, { enabled })
  return (
    isPending ||
    Boolean(data?.waitingFor.some((wait) => wait.kind === 'effect' && wait.effectId === id))
  )
}
