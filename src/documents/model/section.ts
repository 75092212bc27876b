import type { FieldValue, Question } from '../schemas/documents.ts'
import { isSure, type Readings } from './field.ts'

/** Where a page's text is kept. */
export interface PageRef {
  number: number
  /** Null if no entry has given its text. */
  key: string | null
  angle: number
}

/** What a pipeline found in a section. It is a blob, and never changes. */
export interface Findings {
  pages: PageRef[]
  type: string | null
  /** The type is doubtful, or there is none and the pipeline wants one. */
  askType: boolean
  /** The fields that the type declares. */
  declared: { id: string; required: boolean }[]
  fields: Readings
  data: Record<string, unknown>
}

export interface Signature {
  by: string
  at: string
}

/** What people did to a section. It is a blob too, and passes from version to version. */
export interface Edits {
  type?: { value: string | null } & Signature
  /** They hold while the section is of this type. */
  fields?: {
    of: string
    values: Record<string, { value: string | null; currency?: string } & Signature>
  }
  /** It holds while the findings are the very ones that the person saw. */
  accepted?: { findings: string; questions: Question[] } & Signature
}

export interface Reviewed {
  fields: Record<string, FieldValue>
  questions: Question[]
}

/** A section as people have left it. `key` is that of `findings`. */
export function withEdits(key: string, findings: Findings, edits: Edits): Reviewed {
  const corrections = edits.fields?.of === findings.type ? edits.fields.values : {}
  const accepted = edits.accepted?.findings === key ? edits.accepted : undefined
  const isAccepted = (field?: string): boolean =>
    accepted?.questions.some((question) => question.field === field) ?? false
  const fields: Reviewed['fields'] = {}
  const questions: Question[] = []
  if (findings.askType && !edits.type && !isAccepted()) questions.push({ cause: 'unclassified' })
  for (const { id, required } of findings.declared) {
    const reading = findings.fields[id]
    const correction = corrections[id]
    if (correction) {
      const { by, at, ...given } = correction
      const { text, page, box } = reading ?? {}
      fields[id] = { ...given, confidence: 1, text, page, box, corrected: { by, at } }
    } else if (accepted && isAccepted(id)) {
      const { by, at } = accepted
      fields[id] = { ...(reading ?? { value: null, confidence: 0 }), accepted: { by, at } }
    } else {
      if (reading) fields[id] = reading
      if (required && !isSure(reading)) {
        questions.push({ cause: reading ? 'doubtful' : 'missing', field: id })
      }
    }
  }
  return { fields, questions }
}
