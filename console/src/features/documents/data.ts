import type { UseQueryResult } from '@tanstack/react-query'
import { useState } from 'react'
import { type Api, formatName, type Reply, type Schema, useGet } from '../../ui/index.ts'

export type Summary = Schema<'DocumentSummary'>
export type Listed = Schema<'ListedDocument'>
export type Document = Schema<'Document'>
export type Section = Schema<'DocumentSection'>
export type FieldValue = Schema<'FieldValue'>
export type Failure = Schema<'DocumentFailure'>
export type Status = Summary['status']
export type DocumentType = NonNullable<Reply<'get', '/pipelines/{id}'>['types']>[number]
export type Field = NonNullable<DocumentType['fields']>[number]

export interface Correction {
  type?: string
  note?: string
  fields?: Record<string, { value: string | null; currency?: string }>
}

export const DEFAULT_PIPELINE = 'default'

export const isBusy = ({ status }: { status: Status }): boolean =>
  status === 'queued' || status === 'processing'

export const isRead = ({ status }: Section): boolean =>
  status === 'completed' || status === 'in_review'

/** The stream does not announce each page that is read, nor each move of the line. */
export function usePace(): [pollMs: number | undefined, follow: (busy: boolean) => void] {
  const [busy, setBusy] = useState(false)
  return [busy ? 1500 : undefined, (now) => now !== busy && setBusy(now)]
}

export function useDocument(id: string, version?: number): UseQueryResult<Document> {
  const [pollMs, follow] = usePace()
  const query = useGet('/documents/{id}', { path: { id }, query: { version } }, { pollMs })
  follow(query.data !== undefined && isBusy(query.data))
  return query
}

/** Those of the pipeline's version that read the document, whatever has been published since. */
export function useTypes(
  { pipeline: id, pipelineVersion: version }: Pick<Summary, 'pipeline' | 'pipelineVersion'>,
  enabled = true,
): DocumentType[] {
  const parts = { path: { id }, query: { version } }
  return useGet('/pipelines/{id}', parts, { enabled, pollMs: false }).data?.types ?? []
}

export const typeName = (types: DocumentType[], id: string): string =>
  types.find((type) => type.id === id)?.name ?? formatName(id)

export const fieldName = ({ id, name, labels }: Field): string =>
  name ?? labels?.[0] ?? formatName(id)

export const correct = (
  api: Api,
  { id, version }: Summary,
  section: string,
  correction: Correction,
): Promise<Summary> =>
  api.post('/documents/{id}/sections/{section}/corrections', {
    path: { id, section },
    body: { version, ...correction },
  })
