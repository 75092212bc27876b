import { useDebouncedValue } from '@mantine/hooks'
import { keepPreviousData, type UseQueryResult, useQuery } from '@tanstack/react-query'
import { createApi } from '../../../api/client.ts'
import { type Body, type Reply, useTenant } from '../../../ui/index.ts'
import type { Definition, Finding } from '../model/types.ts'

type Question = `/journeys/{id}/${'check' | 'preview' | 'simulate'}`

const PAUSE_MS = 350

/** Asks about unsaved work once the typing pauses. These requests change nothing. */
export function useAnswer<P extends Question>(
  route: P,
  id: string,
  body: Body<'post', P>,
): { query: UseQueryResult<Reply<'post', P>>; isCurrent: boolean } {
  const tenant = useTenant()
  const wanted = JSON.stringify(body)
  const [asked] = useDebouncedValue(wanted, PAUSE_MS)
  const query = useQuery<unknown>({
    queryKey: ['ask', tenant, route, id, asked],
    queryFn: () =>
      createApi(tenant).post(route as Question, { path: { id }, body: JSON.parse(asked) }),
    placeholderData: keepPreviousData,
    gcTime: 0,
    // The hotel's variables and channels may change meanwhile.
    refetchInterval: 15_000,
  })
  const isCurrent = asked === wanted && !query.isPlaceholderData && !query.isPending
  return { query: query as UseQueryResult<Reply<'post', P>>, isCurrent }
}

export interface Review {
  /** Errors first. */
  findings: Finding[]
  /** False while they are those of an earlier edit. */
  isCurrent: boolean
  error: Error | null
}

export function useReview(id: string, journey: Definition): Review {
  const { query, isCurrent } = useAnswer('/journeys/{id}/check', id, { journey })
  const { errors = [], warnings = [] } = query.data ?? {}
  const findings = [
    ...errors.map((finding) => ({ ...finding, isError: true })),
    ...warnings.map((finding) => ({ ...finding, isError: false })),
  ]
  return { findings, isCurrent, error: query.error }
}
