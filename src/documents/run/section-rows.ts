import { PermanentError } from '../../index.ts'
import type { Host } from '../../server/module.ts'
import type { Store } from '../../server/route.ts'
import type { Failure } from '../schemas/documents.ts'
import { type DocumentRow, isGone, readDocument } from '../store/documents.ts'
import { readSectionRows, type SectionRow } from '../store/sections.ts'
import type { SectionJob } from './jobs.ts'
import { settle } from './settle.ts'
import { authorOfRerun, reviseSections } from './versions.ts'

export type Begun = Pick<SectionRow, 'pages' | 'edits' | 'warnings'>

export type Outcome =
  | { error: Failure }
  | (Pick<SectionRow, 'findings' | 'edits' | 'type' | 'questions' | 'warnings'> & {
      error?: undefined
    })

/** The versions that were added while a section was being read each have a copy of its row. */
const ITS_ROWS = 'document = $1 AND version >= $2 AND since = $2 AND number = $3'

export async function beginSection(
  host: Host,
  tenant: string,
  { document, version, section }: SectionJob,
  runId: string,
): Promise<Begun> {
  const row = await host.transaction(tenant, async ({ database }) => {
    await readDocument(database, tenant, document, 'FOR UPDATE')
    const [row] = await database.rows<Begun & Pick<SectionRow, 'status' | 'error' | 'runId'>>(
      `UPDATE certeza.document_sections SET run_id = coalesce(run_id, $4) WHERE ${ITS_ROWS}
       RETURNING pages, edits, warnings, status, error, run_id AS "runId"`,
      [document, version, section, runId],
    )
    return row
  })
  if (!row) throw new PermanentError('The document no longer has this section.')
  // Its pages have spent their attempts in the document's run. A rerun tries them again.
  if (row.error && row.runId === runId) throw new PermanentError(row.error.message)
  return {
    pages: row.pages,
    edits: row.edits,
    warnings: row.status === 'processing' ? row.warnings : [],
  }
}

/** Safe to repeat. The outcome of a run whose section has been replaced is dropped. */
export function recordSection(
  host: Host,
  tenant: string,
  job: SectionJob,
  runId: string,
  outcome: Outcome,
): Promise<void> {
  return host.transaction(tenant, async (store) => {
    const document = await readDocument(store.database, tenant, job.document, 'FOR UPDATE')
    if (await endSection(host, store, document, job, runId, outcome)) return
    if (isGone(document.status) || outcome.error) return
    // An operator has rerun it, after the section had ended.
    const rows = await readSectionRows(store.database, document.id, document.version)
    const row = rows.find(({ number, since }) => number === job.section && since === job.version)
    if (!row || row.runId === runId) return
    const reason = { cause: 'section_reprocessed', by: await authorOfRerun(store, runId) } as const
    // Its questions would miss what a person has changed since. Reading again finds the rest done.
    const revision =
      row.edits === outcome.edits
        ? { changed: [{ ...row, ...columnsOf(outcome), runId }] }
        : { again: [row] }
    await reviseSections(host, store, document, reason, revision)
  })
}

/** False if it had ended already. */
export async function endSection(
  host: Host,
  store: Store,
  document: DocumentRow,
  { version: since, section }: Pick<SectionJob, 'version' | 'section'>,
  runId: string | null,
  outcome: Outcome,
): Promise<boolean> {
  const { status, type, findings, questions, warnings, error } = columnsOf(outcome)
  const ended = await store.database.rows<{ version: number }>(
    `UPDATE certeza.document_sections SET run_id = coalesce($4, run_id), status = $5, type = $6, findings = $7,
       questions = $8::jsonb, warnings = $9::jsonb, error = $10::jsonb
     WHERE ${ITS_ROWS} AND status = 'processing' RETURNING version`,
    [
      ...[document.id, since, section, runId, status, type, findings],
      ...[questions, warnings, error].map((value) => value && JSON.stringify(value)),
    ],
  )
  for (const { version } of ended) await settle(host, store, document, version)
  return ended.length > 0
}

function columnsOf(
  outcome: Outcome,
): Omit<SectionRow, 'number' | 'pages' | 'since' | 'edits' | 'runId'> {
  if (outcome.error) {
    return { ...outcome, status: 'failed', type: null, findings: null, questions: [], warnings: [] }
  }
  const { findings, type, questions, warnings } = outcome
  const status = questions.length > 0 ? 'in_review' : 'completed'
  return { findings, type, questions, warnings, status, error: null }
}
