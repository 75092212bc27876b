import { useFilters } from '../../../ui/index.ts'
import type { Document } from '../data.ts'

/** What the person chose last, and on which side. The other side goes to it. */
export interface Choice {
  on: 'fields' | 'pages'
  page: number
  section?: string
  /** A row's key. */
  row?: string
}

export interface Choosing {
  choice: Choice | undefined
  choose: (choice: Choice) => void
}

/** The section and field that a dossier's link points at, for the document to open on. */
export function useEvidence({ sections }: Document): Choice | undefined {
  const [{ section: id, field }] = useFilters()
  const section = sections.find((each) => each.id === id)
  if (!section) return undefined
  const page = section.fields[field ?? '']?.page ?? section.pages[0] ?? 1
  return { on: 'fields', page, section: id, row: field && `${id} ${field}` }
}
