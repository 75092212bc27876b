import type { z } from 'zod'
import type { Host } from '../../server/module.ts'
import type { Rich, Store } from '../../server/route.ts'
import type { Sql } from '../../store/database.ts'
import {
  Conditions,
  idCursor,
  type Page,
  type PageOptions,
  pageLimit,
  toPage,
} from '../../store/page.ts'
import { LIMITS } from '../model/limits.ts'
import { noticeCancellations } from '../run/cancellations.ts'
import { taskOf } from '../run/tasks.ts'
import type { Document, DocumentSummary, ListedDocument, Status } from '../schemas/documents.ts'
import type { StoredFile } from '../store/contents.ts'
import { isInFlight, readDocument, readVersion } from '../store/documents.ts'
import { TRIAL } from '../store/pipelines.ts'
import { readSections } from '../store/sections.ts'

export type Summary = Rich<z.output<typeof DocumentSummary>> & { id: string }
type Listed = Rich<z.output<typeof ListedDocument>> & Summary

export interface Filter extends PageOptions {
  status?: Status
  pipeline?: string
  dossier?: string
}

/** A twin shares the call, so it is found by who awaits it and not by who made it. */
const CALL_IN_DOUBT = `CASE WHEN v.status = 'processing' THEN (
  SELECT l.effect_id FROM certeza.effect_links l
  WHERE l.run_id = ANY (v.run_id || ARRAY(
      SELECT run_id FROM certeza.document_sections s
      WHERE (s.document, s.version) = (v.document, v.version) AND s.status = 'processing'))
    AND l.status = 'awaiting' AND (SELECT state FROM certeza.effects WHERE id = l.effect_id) = 'needs_person'
  LIMIT 1) END`

const SUMMARY = `d.id, v.status, NULL AS position, v.pages, v.pages_done AS "pagesDone", v.version,
  v.pipeline, v.pipeline_version AS "pipelineVersion", d.dossier, d.request, v.run_id AS "runId", v.error,
  ${CALL_IN_DOUBT} AS "effectId", d.created_at AS "createdAt", d.updated_at AS "updatedAt"`

/** Of a document that exists. The newest version by default. */
export async function showSummary(
  sql: Sql,
  tenant: string,
  id: string,
  version?: number,
): Promise<Summary> {
  const rows = await sql.rows<Summary>(
    `SELECT ${SUMMARY} FROM certeza.documents d JOIN certeza.document_versions v ON v.document = d.id
     WHERE d.id = $1 AND v.version = coalesce($2, d.version)`,
    [id, version ?? null],
  )
  return (await withPositions(sql, tenant, rows))[0] as Summary
}

export async function showDocument(
  store: Store,
  tenant: string,
  id: string,
  wanted?: number,
): Promise<Rich<z.output<typeof Document>>> {
  const { database, client } = store
  const { version: newestVersion, reviewRun } = await readDocument(database, tenant, id)
  const { version, content, names } = await readVersion(database, id, wanted ?? newestVersion)
  // Before the sections, which end first: a document that shows as ended then has all of its own.
  const summary = await showSummary(database, tenant, id, version)
  const [held] = await database.rows<{ files: StoredFile[] }>(
    'SELECT files FROM certeza.document_contents WHERE id = $1',
    [content],
  )
  const task = reviewRun && version === newestVersion && (await taskOf(client, reviewRun))
  return {
    ...summary,
    name: names[0] ?? null,
    files: (held?.files ?? []).map(({ type, size }, at) => ({
      name: names[at] as string,
      type,
      size,
    })),
    sections: await readSections(store, id, version),
    taskId: task && task.status === 'open' ? task.id : null,
    newestVersion,
  }
}

export async function listDocuments(
  sql: Sql,
  tenant: string,
  filter: Filter,
): Promise<Page<Listed>> {
  const limit = pageLimit(filter)
  const where = new Conditions()
    .add('tenant = ?', tenant)
    .add('pipeline <> ?', TRIAL)
    .add('status = ?', filter.status)
    .add('pipeline = ?', filter.pipeline)
    .add('dossier = ?', filter.dossier)
    .add('id < ?', idCursor(filter))
  const rows = await sql.rows<Listed>(
    `SELECT ${SUMMARY}, v.names[1] AS name, ARRAY(
       SELECT type FROM certeza.document_sections s
       WHERE (s.document, s.version) = (d.id, d.version) AND type IS NOT NULL
       GROUP BY type ORDER BY min(number)) AS types
     FROM (SELECT * FROM certeza.documents WHERE ${where} ORDER BY id DESC LIMIT ${limit + 1}) d
     JOIN certeza.document_versions v ON (v.document, v.version) = (d.id, d.version) ORDER BY d.id DESC`,
    where.values,
  )
  return toPage(await withPositions(sql, tenant, rows), limit, ({ id }) => id)
}

/** Reads again if something that it found in flight turns out to have been cancelled. */
export async function afresh<Shown>(
  host: Host,
  tenant: string,
  read: () => Promise<Shown>,
  itemsOf: (shown: Shown) => readonly { status: Status }[],
): Promise<Shown> {
  const shown = await host.database.patiently(read)
  const isOpen = itemsOf(shown).some(({ status }) => isInFlight(status))
  return isOpen && (await noticeCancellations(host, tenant)) ? host.database.patiently(read) : shown
}

/** One pass over the head of the line serves a whole page. One that has just left it was first. */
async function withPositions<Row extends Summary>(
  sql: Sql,
  tenant: string,
  rows: Row[],
): Promise<Row[]> {
  const queued = rows.filter(({ status }) => status === 'queued').map(({ id }) => id)
  if (queued.length === 0) return rows
  const places = await sql.rows<{ id: string; position: number }>(
    `SELECT id, coalesce(position, ${LIMITS.positions + 1}) AS position FROM certeza.documents LEFT JOIN (
       SELECT id, row_number() OVER (ORDER BY updated_at, id)::int AS position FROM (
         SELECT id, updated_at FROM certeza.documents WHERE tenant = $1 AND status = 'queued'
         ORDER BY updated_at, id LIMIT ${LIMITS.positions}) head) line USING (id)
     WHERE id = ANY ($2::uuid[]) AND status = 'queued'`,
    [tenant, queued],
  )
  const positions = new Map(places.map(({ id, position }) => [id, position]))
  return rows.map((row) =>
    row.status === 'queued' ? { ...row, position: positions.get(row.id) ?? 1 } : row,
  )
}
