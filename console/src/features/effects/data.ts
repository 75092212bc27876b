import type { UseQueryResult } from '@tanstack/react-query'
import { type Query, type Schema, useGet } from '../../ui/index.ts'

export type Effect = Schema<'Effect'>
export type EffectAction = Schema<'EffectAction'>
export type EffectQuery = NonNullable<Query<'get', '/effects'>>

/** A lookup that finds nothing is not announced, so this is read often. */
export const useEffectRecord = (id: string): UseQueryResult<Effect> =>
  useGet('/effects/{id}', { path: { id } }, { pollMs: 2000 })

export const useDoubtCount = (): number | undefined =>
  useGet('/overview', { query: { period: '24h' } }).data?.attention.effectsNeedingPerson

export const useNextDoubt = (after: string): Effect | undefined =>
  useGet('/effects', { query: { state: 'needs_person', limit: 2 } }).data?.items.find(
    ({ id }) => id !== after,
  )

export const useEffectNames = (): string[] =>
  useGet('/effects/schemas', {}, { pollMs: false }).data?.items.map(({ name }) => name) ?? []
