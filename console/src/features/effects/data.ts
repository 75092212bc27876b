import type { UseQueryResult } from '@tanstack/react-query'
import { type Query, type Schema, useGet } from '../../ui/index.ts'

export type Effect = Schema<'Effect'>
export type EffectAction = Schema<'EffectAction'>
export type EffectQuery = NonNullable<Query<'get', '/effects'>>

export const isId = (text = ''): boolean => /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i.test(text)

/** A lookup that finds nothing is not announced, so this is read often. */
export const useEffectRecord = (id: string): UseQueryResult<Effect> =>
  useGet('/effects/{id}', { path: { id } }, { pollMs: 2000 })

const useDoubts = (limit: number): Effect[] | undefined =>
  useGet('/effects', { query: { state: 'needs_person', limit } }).data?.items

export const useDoubtCount = (): number | undefined => useDoubts(100)?.length

export const useNextDoubt = (after: string): Effect | undefined =>
  useDoubts(2)?.find(({ id }) => id !== after)

export const useEffectNames = (): string[] =>
  useGet('/effects/schemas', {}, { pollMs: false }).data?.items.map(({ name }) => name) ?? []
