import { useNavigate, useParams, useSearch } from '@tanstack/react-router'
import { useTenant } from '../api/session.ts'

export type Filters = Record<string, string | undefined>

/** The value of `$name` in the page's path. */
export const useParam = (name: string): string => useParams({ strict: false })[name] ?? ''

/** The URL's query. Changing a filter returns every list to its first page; empty removes it. */
export function useFilters(): [Filters, (changes: Filters, how?: { replace?: boolean }) => void] {
  const filters: Filters = useSearch({ strict: false })
  const navigate = useNavigate()
  const isCursor = (name: string): boolean => /(^c|C)ursor$/.test(name)
  return [
    filters,
    (changes, how) => {
      const paging = Object.keys(changes).every(isCursor)
      const search = (current: Filters): Filters => {
        const kept = Object.entries(current).filter(([name]) => paging || !isCursor(name))
        const merged = Object.entries({ ...Object.fromEntries(kept), ...changes })
        return Object.fromEntries(merged.filter(([, value]) => value))
      }
      void navigate({ to: '.', search, resetScroll: paging, ...how })
    },
  ]
}

/** A value from the URL, if it is one of those allowed. */
export const oneOf = <const Value extends string>(
  allowed: readonly Value[],
  value: string | null | undefined,
): Value | undefined => allowed.find((each) => each === value)

/** Under the tenant: `'runs'`, or `['runs', id]`, whose parts are escaped. */
export type Place = string | string[]

export function pathOf(tenant: string, place: Place): string {
  const rest = Array.isArray(place) ? place.map(encodeURIComponent).join('/') : place
  return `/t/${encodeURIComponent(tenant)}${rest && `/${rest}`}`
}

export function useGo(): (to: Place, search?: Filters) => void {
  const tenant = useTenant()
  const navigate = useNavigate()
  return (to, search = {}) => void navigate({ to: pathOf(tenant, to), search })
}
