import type { UseQueryResult } from '@tanstack/react-query'
import { type Paged, type Query, type Schema, useGet, usePaged } from '../../ui/index.ts'
import { type DossierType, useDossierType } from '../pipelines/data.ts'

export type Dossier = Schema<'Dossier'>
export type Summary = Schema<'DossierSummary'>
export type Judgement = Schema<'DossierJudgement'>
export type Review = Schema<'DossierReview'>
export type Reason = Schema<'DossierReason'>
export type Decision = Schema<'DossierDecision'>
export type Request = Schema<'DossierRequest'>
export type Held = Schema<'DossierDocument'>
export type Entry = Schema<'DossierHistoryEntry'>

export const useDossiers = (query: Query<'get', '/dossiers'>): Paged<Summary> =>
  usePaged('/dossiers', { query })

/** Filing a document is not announced on the stream, and people watch for it. */
export const useDossier = (id: string): UseQueryResult<Dossier> =>
  useGet('/dossiers/{id}', { path: { id } }, { pollMs: 3000 })

export const useHistory = (id: string): Paged<Entry> =>
  usePaged(
    '/dossiers/{id}/history',
    { path: { id }, query: { limit: 10 } },
    { param: 'historyCursor', pollMs: 3000 },
  )

/** The version of its type that a review applied. */
export function useJudgingType(
  { type }: Summary,
  { typeVersion }: Review,
): DossierType | undefined {
  const { data } = useDossierType(type, typeVersion)
  return data?.version === typeVersion ? data : undefined
}

export const nameOf = ({ id, name }: Summary): string => name ?? id
