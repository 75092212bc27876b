import { show } from '../../core/errors.ts'
import { CertezaError, type Client } from '../../index.ts'
import { Problem } from '../../server/http/problem.ts'
import type { Sql } from '../../store/database.ts'
import { checkDossier } from '../dossiers/filing.ts'
import { unknownIn } from '../dossiers/rows.ts'
import { type DocumentRow, isInFlight, type VersionRow } from '../store/documents.ts'
import { readPipeline, TRIAL } from '../store/pipelines.ts'
import { readSectionRows, type SectionRow } from '../store/sections.ts'

/** The newest version of the pipeline that a caller names. */
export async function pin(
  client: Client,
  pipeline: string,
): Promise<Pick<VersionRow, 'pipeline' | 'pipelineVersion'>> {
  try {
    if (pipeline !== TRIAL) {
      return { pipeline, pipelineVersion: (await readPipeline(client, pipeline)).version }
    }
  } catch (error) {
    if (!(error instanceof CertezaError) || error.code !== 'not_found') throw error
  }
  const message = `There is no pipeline ${show(pipeline)}. Create it first, or correct the id.`
  throw unknownIn('pipeline', message)
}

export function checkChangeable({ id, status, pipeline }: DocumentRow): void {
  if (status === 'erased') {
    throw new Problem('conflict', `Document ${id} has been erased. Upload its file anew.`)
  }
  if (pipeline === TRIAL) {
    throw new Problem('conflict', `Document ${id} is a trial, and cannot change. Start another.`)
  }
}

/** Before it is read again. A withdrawn document comes back, so its dossier must have room. */
export async function checkReadable(sql: Sql, document: DocumentRow): Promise<void> {
  checkChangeable(document)
  const { tenant, status, dossier } = document
  if (status === 'withdrawn' && dossier !== null) {
    await checkDossier(sql, tenant, dossier, undefined)
  }
}

/** Before a change to its sections, by someone who has seen the version `seen`. */
export function checkRevisable(document: DocumentRow, seen?: number): void {
  checkChangeable(document)
  const { id, status, version } = document
  if (seen !== undefined && seen !== version) {
    throw new Problem(
      'conflict',
      `Document ${id} is at version ${version}, not ${seen}. Read it again, and repeat the change if it still holds.`,
      [{ field: 'version', code: 'stale_version', message: `The newest is ${version}` }],
    )
  }
  if (status === 'withdrawn') {
    throw new Problem('conflict', `Document ${id} is withdrawn. Reprocess it to bring it back.`)
  }
}

export function sectionOf(rows: readonly SectionRow[], id: string): SectionRow {
  const row = rows.find(({ number }) => String(number) === id)
  if (row) return row
  throw new Problem('not_found', `This version of the document has no section ${show(id)}.`)
}

/** One of the newest version that a person may change now. */
export async function sectionToChange(
  sql: Sql,
  { id, version, status }: DocumentRow,
  section: string,
): Promise<SectionRow> {
  const rows = await readSectionRows(sql, id, version)
  if (rows.length === 0 && isInFlight(status)) {
    throw new Problem('conflict', `Document ${id} is being read. Wait for its sections.`)
  }
  return checkEnded(sectionOf(rows, section))
}

export function checkEnded(row: SectionRow): SectionRow {
  if (row.status !== 'processing') return row
  throw new Problem('conflict', `Section ${row.number} is being read. Wait for it to end.`)
}
