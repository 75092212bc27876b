import { type UseQueryResult, useInfiniteQuery } from '@tanstack/react-query'
import { request } from '../../api/client.ts'
import {
  type Api,
  apiUrl,
  type Reply,
  type RunStatus,
  type Schema,
  STATUS_LOOKS,
  useGet,
  useTenant,
} from '../../ui/index.ts'

export type Run = Schema<'Run'>
export type Wait = Schema<'WaitingFor'>
export type HistoryEvent = Schema<'HistoryEvent'>
export type Workflow = Schema<'Workflow'>

export const STATUSES = Object.keys(STATUS_LOOKS) as RunStatus[]

const HISTORY_PAGE = 200

/** Heartbeats and places in a line are not announced, so this is read often. */
export const useRun = (id: string): UseQueryResult<Run> =>
  useGet('/runs/{id}', { path: { id } }, { pollMs: 2000 })

/** Each version apart, the newest first. */
export const useWorkflows = (): UseQueryResult<Reply<'get', '/workflows'>> => useGet('/workflows')

export const useVersions = (workflow: string): number[] =>
  useWorkflows()
    .data?.items.filter(({ name }) => name === workflow)
    .map(({ version }) => version) ?? []

export interface History {
  events: HistoryEvent[] | undefined
  error: Error | null
  /** There only while later events are still unread. */
  readMore?: () => void
  readingMore: boolean
}

/** Pages add up, since a step may begin on one and end on the next. */
export function useHistory({ id, endedAt }: Run): History {
  const tenant = useTenant()
  const url = (query?: object): string =>
    apiUrl(tenant, '/runs/{id}/history', { path: { id }, query })
  const query = useInfiniteQuery({
    queryKey: ['get', url(), 'pages'],
    queryFn: async ({ pageParam: cursor, signal }) =>
      (await request(url({ cursor, limit: HISTORY_PAGE }), { signal })) as Reply<
        'get',
        '/runs/{id}/history'
      >,
    initialPageParam: null as string | null,
    getNextPageParam: ({ next }) => next,
    refetchInterval({ state }) {
      const last = state.data?.pages.at(-1)?.items.at(-1)
      return !(last?.kind === 'run' && last.at === endedAt) && 2000
    },
  })
  return {
    events: query.data?.pages.flatMap(({ items }) => items),
    error: query.error,
    readMore: query.hasNextPage ? () => void query.fetchNextPage() : undefined,
    readingMore: query.isFetchingNextPage,
  }
}

export const canCancel = (run: Run): boolean => !run.endedAt && !run.cancelling
export const canRerun = (run: Run): boolean => Boolean(run.endedAt) && !run.rerunBy

export const control = (
  api: Api,
  action: 'cancel' | 'pause' | 'resume' | 'rerun',
  id: string,
  note: string,
  more?: { cleanup?: boolean; from?: string; version?: number },
): Promise<Run> =>
  api.post(`/runs/{id}/${action}`, {
    path: { id },
    body: { note: note.trim() || undefined, ...more },
  })
