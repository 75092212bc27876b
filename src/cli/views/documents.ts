import type { z } from 'zod'
import { LIMITS } from '../../documents/model/limits.ts'
import type * as Shapes from '../../documents/schemas/documents.ts'
import { counted } from '../terminal.ts'
import { type Column, facts, table, time, words } from './layout.ts'

export type Summary = z.output<typeof Shapes.DocumentSummary>
export type Document = z.output<typeof Shapes.Document>

export const DOCUMENT_COLUMNS: Column<z.output<typeof Shapes.ListedDocument>>[] = [
  ['id', (document) => document.id],
  ['status', stateOf],
  ['created', (document) => time(document.createdAt)],
  ['pipeline', (document) => document.pipeline],
  ['dossier', (document) => document.dossier],
  ['types', (document) => document.types.join(', ') || null],
  ['name', (document) => document.name],
]

const FIELD_COLUMNS: Column<[string, Shapes.FieldValue]>[] = [
  ['field', ([id]) => id],
  ['value', ([, { value, currency }]) => (value && currency ? `${value} ${currency}` : value)],
  ['confidence', ([, { confidence }]) => confidence.toFixed(2)],
  ['page', ([, { page }]) => page],
  ['remark', ([, field]) => remarkOn(field)],
]

export const isInFlight = ({ status }: Summary): boolean =>
  status === 'queued' || status === 'processing'

export function stateOf({ status, position, pages, pagesDone, effectId }: Summary): string {
  if (effectId) return `held by a paid call in doubt. See "certeza effects show ${effectId}"`
  if (position && position > LIMITS.positions) return `past number ${LIMITS.positions} in line`
  if (status === 'queued') return `number ${position} in line`
  if (status !== 'processing' || pages === null) return words(status)
  return `page ${Math.min(pagesDone + 1, pages)} of ${pages}`
}

export function outcomeOf(document: Summary | Document): string {
  if (document.error) return `failed. ${document.error.message}`
  if (!('sections' in document) || document.pages === null) return stateOf(document)
  const types = new Set(document.sections.flatMap(({ type }) => type ?? []))
  return [stateOf(document), counted(document.pages, 'page'), ...types].join(', ')
}

export function documentView(document: Document): string[] {
  const { id, files, version, newestVersion, pipeline, pipelineVersion, error } = document
  const about = facts({
    Document: id,
    Files: files.map(({ name }) => name).join(', '),
    Status: stateOf(document),
    Error: error?.message,
    Pages: document.pages,
    Version: `${version} of ${newestVersion}`,
    Pipeline: `${pipeline}, version ${pipelineVersion}`,
    Dossier: document.dossier,
    Task: document.taskId,
    Run: document.runId,
    Created: time(document.createdAt),
  })
  return [...about, ...document.sections.flatMap(sectionView)]
}

function sectionView(section: Shapes.Section): string[] {
  const { id, pages, type, status, fields, questions, warnings, error } = section
  const span = pages.length > 1 ? `pages ${pages[0]} to ${pages.at(-1)}` : `page ${pages[0]}`
  const lines = [
    ...table(FIELD_COLUMNS)(Object.entries(fields)),
    ...questions.map(({ cause, field }) =>
      field === undefined ? 'Its type is in doubt.' : `The field "${field}" is ${cause}.`,
    ),
    ...[...warnings, ...(error ? [error] : [])].map(({ message }) => message),
  ]
  const title = `Section ${id}, ${span}: ${type ?? 'no type'}, ${words(status)}`
  return ['', title, ...lines.map((line) => `  ${line}`)]
}

function remarkOn({ corrected, accepted, doubt }: Shapes.FieldValue): string | undefined {
  if (corrected) return `corrected by ${corrected.by}`
  return accepted ? `accepted by ${accepted.by}` : doubt && words(doubt)
}
