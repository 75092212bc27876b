import { hashKey, type UseQueryResult, useQuery } from '@tanstack/react-query'
import { useState } from 'react'
import { useFilters } from '../ui/location.ts'
import { type AnyParts, apiUrl, request } from './client.ts'
import { useTenant } from './session.ts'
import type { Item, PartsThen, Path, Reply } from './types.ts'

export interface ReadOptions {
  enabled?: boolean
  /** How often to read what the stream does not announce. Default 10 s. */
  pollMs?: number | false
}

/** Reads a route of the current tenant, and keeps it fresh. */
export function useGet<P extends Path<'get'>>(
  route: P,
  ...[parts, options]: PartsThen<'get', P, [options?: ReadOptions]>
): UseQueryResult<Reply<'get', P>> {
  return useRead(route, parts as AnyParts, options)
}

function useRead<Value>(
  route: string,
  parts: AnyParts = {},
  { enabled = true, pollMs = 10_000 }: ReadOptions = {},
): UseQueryResult<Value> {
  const tenant = useTenant()
  const subject = apiUrl(tenant, route, { path: parts.path })
  const url = apiUrl(tenant, route, parts)
  return useQuery<Value>({
    queryKey: ['get', subject, url],
    queryFn: ({ signal }) => request(url, { signal }) as Promise<Value>,
    enabled,
    refetchInterval: pollMs,
    // A list stays up while its filter changes, but one run is never shown as another.
    placeholderData: (last, query) => (query?.queryKey[1] === subject ? last : undefined) as never,
  })
}

/** The API's largest page, for a list that is shown whole. */
export const WHOLE = { limit: 1000 }

export interface Paged<Element> {
  query: UseQueryResult<{ items: Element[]; next?: string | null }>
  items: Element[]
  /** Each is there only if there is such a page. */
  toFirst?: () => void
  toPrevious?: () => void
  toNext?: () => void
}

/** One page of a list. Its cursor is in the URL, under `param` if a view has several lists. */
export function usePaged<P extends Path<'get'>>(
  route: P,
  ...[given, options]: PartsThen<'get', P, [options?: ReadOptions & { param?: `${string}Cursor` }]>
): Paged<Item<P>> {
  const parts = (given ?? {}) as AnyParts
  const param = options?.param ?? 'cursor'
  const [filters, setFilters] = useFilters()
  const cursor = filters[param]
  const query: Paged<Item<P>>['query'] = useRead(
    route,
    { ...parts, query: { limit: 25, ...parts.query, cursor } },
    options,
  )
  // Cursors only lead forward, so the way back is remembered.
  const [cameFrom] = useState(new Map<string, string | undefined>())
  const place = (at: string | undefined): string => hashKey([parts, at])
  const go = (to: string | undefined): void => setFilters({ [param]: to })
  const next = query.isPlaceholderData ? undefined : query.data?.next
  const knowsWayBack = cameFrom.has(place(cursor))
  return {
    query,
    items: query.data?.items ?? [],
    toFirst: cursor && !knowsWayBack ? () => go(undefined) : undefined,
    toPrevious: knowsWayBack ? () => go(cameFrom.get(place(cursor))) : undefined,
    toNext: next
      ? () => {
          cameFrom.set(place(next), cursor)
          go(next)
        }
      : undefined,
  }
}
