import type { UseQueryResult } from '@tanstack/react-query'
import {
  type Api,
  freeId,
  idFrom,
  type Query,
  type Reply,
  type Schema,
  useGet,
  WHOLE,
} from '../../ui/index.ts'
import type { Definition, Journey } from './model/types.ts'

export type Summary = Schema<'JourneySummary'>
export type Clone = Schema<'JourneyClone'>
export type Enrollment = Schema<'Enrollment'>
export type Visit = Schema<'Visit'>
export type Outcome = Schema<'JourneyOutcome'>

export const useJourneys = (
  query?: Query<'get', '/journeys'>,
): UseQueryResult<Reply<'get', '/journeys'>> =>
  useGet('/journeys', { query: { ...WHOLE, ...query } })

export const useJourney = (id: string): UseQueryResult<Journey> =>
  useGet('/journeys/{id}', { path: { id } })

export const useStats = (id: string): Schema<'JourneyStats'> | undefined =>
  useGet('/journeys/{id}/stats', { path: { id } }).data

/** Newest first. */
export const useVersions = (id: string): Schema<'JourneyVersion'>[] =>
  useGet('/journeys/{id}/versions', { path: { id } }, { pollMs: 60_000 }).data?.items ?? []

export const isUnpublished = ({ state, draftDiffers }: Summary): boolean =>
  state === 'draft' || draftDiffers

export async function newJourneyId(api: Api, { name, property }: Definition): Promise<string> {
  const lists = await Promise.all([
    api.get('/journeys', { query: { ...WHOLE, property } }),
    api.get('/journeys', { query: { ...WHOLE, property, state: 'archived' } }),
  ])
  // A clone's id is made by putting another hotel in the place of this one.
  const wanted = `${idFrom(name, 'journey')}-${property}`.slice(0, 120)
  return freeId(
    wanted,
    lists.flatMap(({ items }) => items),
  )
}
