import { type Schema, useGet } from '../../../ui/index.ts'
import { type StoredPipeline, usePipelines } from '../../pipelines/data.ts'

/** The one that knows the requested type, then the most of the checklist, then one of the tenant's own. */
export function fittest(
  pipelines: StoredPipeline[],
  { checklist }: Schema<'Dossier'>,
  requested?: string | null,
): string | undefined {
  const wanted = checklist.flatMap(({ type, anyOf }) => type ?? anyOf ?? [])
  const knows = ({ types = [] }: StoredPipeline, ids: unknown[]): number =>
    types.filter(({ id }) => ids.includes(id)).length
  return pipelines.toSorted(
    (a, b) =>
      knows(b, [requested]) - knows(a, [requested]) ||
      knows(b, wanted) - knows(a, wanted) ||
      Math.sign(b.version) - Math.sign(a.version),
  )[0]?.id
}

/** Undefined while `id` names no dossier. */
export function useFittest(id: string): string | undefined {
  const pipelines = usePipelines().data?.items
  const options = { enabled: /^\w[\w.-]*$/.test(id), pollMs: false } as const
  const { data } = useGet('/dossiers/{id}', { path: { id: options.enabled ? id : '-' } }, options)
  return pipelines && data && fittest(pipelines, data)
}
