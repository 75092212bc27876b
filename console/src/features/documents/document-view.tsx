import { Stack } from '@mantine/core'
import { IconEye, IconHistory } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import {
  Loaded,
  Notice,
  PageHeader,
  Problem,
  TextLink,
  Time,
  useCan,
  useFilters,
  useParam,
} from '../../ui/index.ts'
import { Actions } from './actions.tsx'
import { DEFAULT_PIPELINE, type Document, useDocument, useTypes } from './data.ts'
import { Sides, Standing } from './reading.tsx'
import { DocumentBadge } from './status.tsx'
import { t } from './texts/index.ts'
import { pipelineName } from './upload/destination.tsx'
import { Versions } from './versions.tsx'

export default function DocumentView(): ReactNode {
  const [{ version }] = useFilters()
  const query = useDocument(useParam('id'), version ? Number(version) : undefined)
  const refused = query.error instanceof Problem && query.error.refused
  return (
    <>
      {(!query.data || refused) && (
        <PageHeader title={t('document')} back={{ to: 'documents', label: t('title') }} />
      )}
      <Loaded query={query}>{(document) => <Details document={document} />}</Loaded>
    </>
  )
}

function Origin({ document }: { document: Document }): ReactNode {
  const { pipeline, pipelineVersion: version, createdAt } = document
  return (
    <>
      {pipeline === DEFAULT_PIPELINE && version === 0
        ? t('readByBuiltIn')
        : t('readBy', { pipeline: pipelineName(pipeline), version })}
      {' · '}
      <Time at={createdAt} />
    </>
  )
}

function Situation({ document }: { document: Document }): ReactNode {
  const { id, status, version, newestVersion, sections } = document
  if (version !== newestVersion && status !== 'erased') {
    return (
      <Notice icon={IconHistory} title={t('old.title', { version, newest: newestVersion })}>
        {t('old.next')}{' '}
        <TextLink to={['documents', id]} underline="always">
          {t('old.newest')}
        </TextLink>
      </Notice>
    )
  }
  if (status === 'withdrawn' || status === 'erased') {
    return <Notice tone="neutral">{t(`standing.${status}`)}</Notice>
  }
  if (status !== 'in_review') return <Standing document={document} />
  const count = sections.flatMap(({ questions }) => questions).length
  return (
    <Notice tone="warn" icon={IconEye} title={t('standing.questions', { count })}>
      {t('standing.settleThem')}
    </Notice>
  )
}

function Details({ document }: { document: Document }): ReactNode {
  const { name, status, version, newestVersion, dossier } = document
  const types = useTypes(document)
  const editable = useCan('operator') && version === newestVersion && status !== 'withdrawn'
  return (
    <>
      <PageHeader
        title={name ?? t('unnamed')}
        back={
          dossier
            ? { to: ['dossiers', dossier], label: `${t('dossier')} ${dossier}` }
            : { to: 'documents', label: t('title') }
        }
        badges={<DocumentBadge status={status} />}
        description={<Origin document={document} />}
        actions={<Actions document={document} types={types} />}
      />
      <Stack gap="sm">
        <Situation document={document} />
        <Sides document={document} types={types} editable={editable}>
          <Versions document={document} />
        </Sides>
      </Stack>
    </>
  )
}
