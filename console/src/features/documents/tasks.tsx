import type { ReactNode } from 'react'
import { oneOf, type Schema, shortId, type TaskSubject, useGet } from '../../ui/index.ts'
import { t } from './texts/index.ts'

const KINDS = ['document', 'dossier', 'request'] as const

/** A task holds no file name. One list serves all the rows of the Inbox. */
function Name({ id, open }: { id: string; open: boolean }): ReactNode {
  const listed = useGet('/documents', {
    query: { status: open ? 'in_review' : undefined, limit: 100 },
  }).data
  return listed?.items.find((each) => each.id === id)?.name ?? shortId(id)
}

/** Nor does it hold a dossier's name, which erasure must be able to take away. */
function DossierName({ id, toDecide }: { id: string; toDecide: boolean }): ReactNode {
  const waiting = toDecide ? ({ verdict: 'review', decision: 'none' } as const) : {}
  const listed = useGet('/dossiers', { query: { ...waiting, limit: 100 } }).data
  return [listed?.items.find((each) => each.id === id)?.name, id].filter(Boolean).join(' · ')
}

export function subjectOf({ payload, status }: Schema<'Task'>): TaskSubject | undefined {
  const given: Record<string, string | undefined> = Object(payload)
  const kind = oneOf(KINDS, given.kind)
  const id = kind === 'document' ? given.document : given.dossier
  if (!kind || typeof id !== 'string') return undefined
  const words = { title: t(`task.${kind}.title`), next: t(`task.${kind}.next`) }
  return kind === 'document'
    ? {
        ...words,
        name: <Name id={id} open={status === 'open'} />,
        to: ['documents', id],
        open: t('task.openDocument'),
      }
    : {
        ...words,
        name: <DossierName id={id} toDecide={kind === 'dossier' && status === 'open'} />,
        to: ['dossiers', id],
        open: t('task.openDossier'),
      }
}
