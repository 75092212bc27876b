import { isId } from '../../core/ids.ts'
import { CertezaError } from '../../index.ts'
import type { Sql } from '../../store/database.ts'
import type { Cause, Failure, Status } from '../schemas/documents.ts'

export interface DocumentRow {
  id: string
  tenant: string
  pipeline: string
  status: Status
  version: number
  dossier: string | null
  request: string | null
  filed: number | null
  reviewRun: string | null
  createdAt: Date
  updatedAt: Date
}

export interface VersionRow {
  version: number
  cause: Cause
  status: Status
  content: string | null
  names: string[]
  pipeline: string
  pipelineVersion: number
  runId: string | null
  pages: number | null
  pagesDone: number
  error: Failure | null
  by: string
  note: string | null
  at: Date
}

/** Why a version is added. What it leaves out is as in the version before. */
export type Change = Pick<VersionRow, 'cause' | 'status' | 'by'> &
  Partial<Omit<VersionRow, 'version' | 'at'>>

export const VERSION_COLUMNS = `version, cause, status, content, names, pipeline,
  pipeline_version AS "pipelineVersion", run_id AS "runId", pages, pages_done AS "pagesDone", error,
  author AS by, note, created_at AS at`

export const IN_FLIGHT = `('queued', 'processing')`

export const isInFlight = (status: Status): boolean =>
  status === 'queued' || status === 'processing'
export const isGone = (status: Status): boolean => status === 'withdrawn' || status === 'erased'

export async function readDocument(
  sql: Sql,
  tenant: string,
  id: string,
  lock: 'FOR UPDATE' | '' = '',
): Promise<DocumentRow> {
  const [row] = await sql.rows<DocumentRow>(
    `SELECT id, tenant, pipeline, status, version, dossier, request, filed, review_run AS "reviewRun",
       created_at AS "createdAt", updated_at AS "updatedAt"
     FROM certeza.documents WHERE id = $1 AND tenant = $2 ${lock}`,
    [isId(id) ? id : null, tenant],
  )
  if (row) return row
  throw new CertezaError('not_found', `There is no document "${id}".`)
}

export async function readVersion(sql: Sql, id: string, version: number): Promise<VersionRow> {
  const [row] = await sql.rows<VersionRow>(
    `SELECT ${VERSION_COLUMNS} FROM certeza.document_versions WHERE document = $1 AND version = $2`,
    [id, version],
  )
  if (row) return row
  throw new CertezaError('not_found', `Document "${id}" has no version ${version}.`)
}

export async function insertVersion(
  sql: Sql,
  id: string,
  row: Omit<VersionRow, 'at'>,
): Promise<void> {
  const { version, cause, status, content, names, pipeline, pipelineVersion, runId } = row
  const { pages, pagesDone, error, by, note } = row
  await sql.rows(
    `INSERT INTO certeza.document_versions
     VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12::jsonb, $13, $14, certeza.now())`,
    [
      ...[id, version, cause, status, content, names, pipeline, pipelineVersion, runId],
      ...[pages, pagesDone, error && JSON.stringify(error), by, note],
    ],
  )
  await sql.rows(
    `UPDATE certeza.documents SET version = $2, status = $3, pipeline = $4, review_run = NULL,
       updated_at = certeza.now() WHERE id = $1`,
    [id, version, status, pipeline],
  )
}

export async function setStatus(
  sql: Sql,
  id: string,
  version: number,
  status: Status,
  error: Failure | null = null,
): Promise<void> {
  await sql.rows(
    `WITH its AS (UPDATE certeza.document_versions SET status = $3, error = $4::jsonb
                  WHERE document = $1 AND version = $2)
     UPDATE certeza.documents SET status = $3, updated_at = certeza.now() WHERE id = $1 AND version = $2`,
    [id, version, status, error && JSON.stringify(error)],
  )
}

/** A dossier's documents that are still being read. */
export async function countInFlight(sql: Sql, tenant: string, dossier: string): Promise<number> {
  const rows = await sql.rows(
    `SELECT FROM certeza.documents WHERE tenant = $1 AND dossier = $2 AND status IN ${IN_FLIGHT}`,
    [tenant, dossier],
  )
  return rows.length
}
