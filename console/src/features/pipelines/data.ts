import type { UseQueryResult } from '@tanstack/react-query'
import { type Api, language, type Reply, type Schema, useGet, WHOLE } from '../../ui/index.ts'

export type Pipeline = Schema<'Pipeline'>
export type DocumentType = Schema<'DocumentType'>
export type Field = Schema<'DocumentField'>
export type Step = Schema<'PipelineStep'>
export type DossierType = Schema<'DossierType'>
export type Requirement = Schema<'DossierRequirement'>
export type Rule = Schema<'DossierRule'>
export type StoredPipeline = Reply<'get', '/pipelines/{id}'>
export type StoredDossierType = Reply<'get', '/dossier-types/{id}'>
export type Starter = Reply<'get', '/pipelines/starters'>['items'][number]
export type Entry = Reply<'get', '/pipelines/catalogue'>['items'][number]

const FIXED = { pollMs: false } as const

export const usePipelines = (): UseQueryResult<Reply<'get', '/pipelines'>> =>
  useGet('/pipelines', { query: WHOLE })

export const usePipeline = (id: string, version?: number): UseQueryResult<StoredPipeline> =>
  useGet('/pipelines/{id}', { path: { id }, query: { version } })

export const useDossierTypes = (): UseQueryResult<Reply<'get', '/dossier-types'>> =>
  useGet('/dossier-types', { query: WHOLE })

export const useDossierType = (id: string, version?: number): UseQueryResult<StoredDossierType> =>
  useGet('/dossier-types/{id}', { path: { id }, query: { version } })

export const useCatalogue = (): Entry[] =>
  useGet('/pipelines/catalogue', {}, FIXED).data?.items ?? []

export const useStarters = (): Starter[] =>
  useGet('/pipelines/starters', { query: { language: language() } }, FIXED).data?.items ?? []

export const publishPipeline = (api: Api, id: string, body: Pipeline): Promise<StoredPipeline> =>
  api.put('/pipelines/{id}', { path: { id }, body })

export const publishDossierType = (
  api: Api,
  id: string,
  body: DossierType,
): Promise<StoredDossierType> => api.put('/dossier-types/{id}', { path: { id }, body })

/** Adds only what is not there, read afresh, since a second install would publish over somebody's changes. */
export async function install(api: Api, { id, pipeline, dossierType }: Starter): Promise<void> {
  const lacks = async (list: '/pipelines' | '/dossier-types'): Promise<boolean> =>
    (await api.get(list, { query: WHOLE })).items.every((each) => each.id !== id)
  if (await lacks('/pipelines')) await publishPipeline(api, id, pipeline)
  if (dossierType && (await lacks('/dossier-types'))) await publishDossierType(api, id, dossierType)
}
