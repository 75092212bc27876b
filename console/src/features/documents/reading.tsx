import { Stack, Text } from '@mantine/core'
import { type ReactNode, useState } from 'react'
import { Loaded, Notice, STATUS_LOOKS, TextLink } from '../../ui/index.ts'
import { type Document, type DocumentType, isBusy, useDocument, useTypes } from './data.ts'
import { FailureNotice } from './failure.tsx'
import { type Choice, useEvidence } from './reading/choice.ts'
import { Pages } from './reading/pages.tsx'
import classes from './reading/reading.module.css'
import { SectionCard } from './reading/section.tsx'
import { rowsOf } from './reading/values.ts'
import { ReadProgress, standingText } from './status.tsx'
import { t } from './texts/index.ts'

/** Past the first so many, a section starts folded unless it is among the first that need a person. */
const OPEN_SECTIONS = 8

/** Says where a document stands while it is being read, and why if it could not be. */
export function Standing({ document }: { document: Document }): ReactNode {
  const { status, error, sections, effectId } = document
  if (effectId) {
    return (
      <Notice tone="warn" role="status" title={t('held.title')}>
        {t('held.means')}{' '}
        <TextLink to={['effects', effectId]} underline="always">
          {t('held.open')}
        </TextLink>
      </Notice>
    )
  }
  if (status === 'queued' || status === 'processing') {
    const look = status === 'queued' ? STATUS_LOOKS.queued : STATUS_LOOKS.running
    const title = [t(`status.${status}`), standingText(document)].filter(Boolean).join(' · ')
    return (
      <Notice {...look} role="status" title={title}>
        <Stack gap={6}>
          {t(`standing.${status}`)}
          <ReadProgress of={document} />
        </Stack>
      </Notice>
    )
  }
  if (status !== 'failed' || !error) return null
  const count = sections.filter((section) => section.error).length
  if (count === 0) return <FailureNotice failure={error} />
  return (
    <Notice tone="bad" title={t('standing.sectionsFailed', { count })}>
      {t('standing.rereadThem')}
    </Notice>
  )
}

interface SidesProps {
  document: Document
  types: DocumentType[]
  editable?: boolean
  /** Under the sections. */
  children?: ReactNode
}

/** A document's pages beside its fields. Choosing either shows the other. */
export function Sides({ document, types, editable = false, children }: SidesProps): ReactNode {
  const [choice, choose] = useState<Choice | undefined>(useEvidence(document))
  const { sections, pages, status } = document
  if (!pages || status === 'erased') return children
  const rows = sections.map((section) => rowsOf(section, types))
  const unsettled = sections.filter((each) => each.error || each.questions.length > 0)
  const open = new Set([sections, unsettled].flatMap((some) => some.slice(0, OPEN_SECTIONS)))
  return (
    <div className={classes.reading}>
      <div className={classes.sides}>
        <Pages {...{ document, choice, choose }} rows={rows.flat()} />
        <Stack gap="sm" miw={0}>
          {sections.length === 0 && status !== 'failed' && (
            <Text size="sm" c="dimmed">
              {t(isBusy(document) ? 'noSectionsYet' : 'noSections')}
            </Text>
          )}
          {sections.map((section, place) => (
            <SectionCard
              key={section.id}
              {...{ document, section, types, editable, choice, choose }}
              rows={rows[place] ?? []}
              startsOpen={open.has(section)}
            />
          ))}
          {children}
        </Stack>
      </div>
    </div>
  )
}

function Read({ document, types }: { document: Document; types?: DocumentType[] }): ReactNode {
  const pinned = useTypes(document, types === undefined)
  return (
    <Stack gap="sm">
      <Standing document={document} />
      <Sides document={document} types={types ?? pinned} />
    </Stack>
  )
}

/** Read-only. A trial's pipeline is not stored, so give its `types` to name the fields. */
export function Reading(props: { documentId: string; types?: DocumentType[] }): ReactNode {
  return (
    <Loaded query={useDocument(props.documentId)}>
      {(document) => <Read key={document.id} document={document} types={props.types} />}
    </Loaded>
  )
}
