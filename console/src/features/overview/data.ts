import type { UseQueryResult } from '@tanstack/react-query'
import { type Schema, useGet } from '../../ui/index.ts'

export type Overview = Schema<'Overview'>

export const PERIODS = ['1h', '24h', '7d'] as const

export const useOverview = (period: Overview['period']): UseQueryResult<Overview> =>
  useGet('/overview', { query: { period } })

/** False while that is not known. */
export const useNeverRan = (enabled: boolean): boolean =>
  useGet('/runs', { query: { limit: 1 } }, { enabled }).data?.items.length === 0 && enabled
