import type { Blobs } from '../../index.ts'
import type { Store } from '../../server/route.ts'
import type { Sql } from '../../store/database.ts'
import { type Edits, type Findings, withEdits } from '../model/section.ts'
import type { Section } from '../schemas/documents.ts'
import { getJson } from './blobs.ts'
import { mapAtMost } from './pace.ts'

export interface SectionRow
  extends Pick<
    Section,
    'pages' | 'status' | 'type' | 'runId' | 'questions' | 'warnings' | 'error'
  > {
  /** From 1. As text, it is the section's id. */
  number: number
  /** The version in which it was last set going. */
  since: number
  /** The keys of two blobs. */
  findings: string | null
  edits: string | null
}

export function readSectionRows(
  sql: Sql,
  document: string,
  version: number,
): Promise<SectionRow[]> {
  return sql.rows<SectionRow>(
    `SELECT number, pages, status, since, type, run_id AS "runId", findings, edits, questions, warnings, error
     FROM certeza.document_sections WHERE document = $1 AND version = $2 ORDER BY number`,
    [document, version],
  )
}

export async function saveSections(
  sql: Sql,
  document: string,
  version: number,
  rows: readonly SectionRow[],
): Promise<void> {
  await sql.rows(
    `INSERT INTO certeza.document_sections
     SELECT $1, $2, number, pages, status, since, type, "runId", findings, edits, questions, warnings, error
     FROM jsonb_to_recordset($3::jsonb) AS given (number int, pages int[], status text, since int, type text,
       "runId" uuid, findings text, edits text, questions jsonb, warnings jsonb, error jsonb)
     ON CONFLICT (document, version, number) DO UPDATE
     SET (status, since, type, run_id, findings, edits, questions, warnings, error) =
       (excluded.status, excluded.since, excluded.type, excluded.run_id, excluded.findings, excluded.edits,
        excluded.questions, excluded.warnings, excluded.error)`,
    [document, version, JSON.stringify(rows)],
  )
}

/** A section that is about to be read. It keeps what people did to it. */
export function freshSection(
  { number, pages, edits }: Pick<SectionRow, 'number' | 'pages' | 'edits'>,
  since: number,
): SectionRow {
  return {
    ...{ number, pages, edits, since, status: 'processing', type: null, runId: null },
    ...{ findings: null, questions: [], warnings: [], error: null },
  }
}

export async function readEdits(blobs: Blobs, key: string | null): Promise<Edits> {
  return key === null ? {} : getJson<Edits>(blobs, key)
}

/** With their values, and people's corrections applied. */
export async function readSections(
  { database, client }: Store,
  document: string,
  version: number,
): Promise<Section[]> {
  const rows = await readSectionRows(database, document, version)
  return mapAtMost(rows, async (row) => {
    const { pages, status, type, runId, questions, warnings, error } = row
    const section = {
      id: String(row.number),
      pages,
      status,
      type,
      runId,
      questions,
      warnings,
      error,
    }
    if (row.findings === null) return { ...section, fields: {}, data: {} }
    const findings = await getJson<Findings>(client.blobs, row.findings)
    const edits = await readEdits(client.blobs, row.edits)
    const { fields } = withEdits(row.findings, findings, edits)
    const typeCorrected =
      edits.type?.value === type ? { by: edits.type.by, at: edits.type.at } : undefined
    return { ...section, typeCorrected, fields, data: findings.data }
  })
}
