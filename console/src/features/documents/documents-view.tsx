import { Button, Group, Select, Stack } from '@mantine/core'
import { IconFileText, IconX } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import {
  Allowed,
  Card,
  type Column,
  EmptyState,
  formatList,
  formatNumber,
  oneOf,
  PagedTable,
  PageHeader,
  RelativeTime,
  TextLink,
  useFilters,
  useGet,
  usePaged,
} from '../../ui/index.ts'
import { isBusy, type Listed, typeName, usePace, useTypes } from './data.ts'
import { DocumentStatus, STATUSES } from './status.tsx'
import { t } from './texts/index.ts'
import { pipelineName, usePipelineOptions } from './upload/destination.tsx'
import { Upload } from './upload.tsx'

function Contents({ of }: { of: Listed }): ReactNode {
  const types = useTypes(of, of.types.length > 0)
  return formatList(of.types.map((id) => typeName(types, id)))
}

const columns = (): Column<Listed>[] => [
  { header: t('document'), cell: ({ name }) => name ?? t('unnamed') },
  { header: t('state'), cell: (each) => <DocumentStatus document={each} /> },
  { header: t('contents'), cell: (each) => <Contents of={each} /> },
  { header: t('pages'), cell: ({ pages }) => pages && formatNumber(pages) },
  {
    header: t('dossier'),
    cell: ({ dossier }) => dossier && <TextLink to={['dossiers', dossier]}>{dossier}</TextLink>,
  },
  { header: t('pipeline'), wideOnly: true, cell: ({ pipeline }) => pipelineName(pipeline) },
  { header: t('uploaded'), cell: ({ createdAt }) => <RelativeTime at={createdAt} /> },
]

function Filters(): ReactNode {
  const [{ status, pipeline, dossier }, setFilters] = useFilters()
  const statuses = STATUSES.map((value) => ({ value, label: t(`status.${value}`) }))
  const newest = useGet('/dossiers', { query: { limit: 100 } }).data?.items ?? []
  const dossiers = [...new Set([dossier ?? [], newest.map(({ id }) => id)].flat())]
  const size = { flex: '1 1 10rem', maw: { xs: '13rem' } }
  return (
    <Group gap="xs" px="md" pb="xs">
      <Select
        {...size}
        aria-label={t('filter.status')}
        data={[{ value: '', label: t('filter.anyStatus') }, ...statuses]}
        value={status ?? ''}
        onChange={(chosen) => setFilters({ status: chosen ?? '' })}
      />
      <Select
        {...size}
        aria-label={t('filter.pipeline')}
        data={[{ value: '', label: t('filter.anyPipeline') }, ...usePipelineOptions()]}
        value={pipeline ?? ''}
        onChange={(chosen) => setFilters({ pipeline: chosen ?? '' })}
      />
      {dossiers.length > 0 && (
        <Select
          {...size}
          searchable
          clearable
          aria-label={t('filter.dossier')}
          placeholder={t('filter.anyDossier')}
          data={dossiers}
          value={dossier ?? null}
          onChange={(chosen) => setFilters({ dossier: chosen ?? '' })}
        />
      )}
      {(status || pipeline || dossier) && (
        <Button
          variant="subtle"
          c="var(--accent)"
          leftSection={<IconX size={14} aria-hidden />}
          onClick={() => setFilters({ status: '', pipeline: '', dossier: '' })}
        >
          {t('filter.clear')}
        </Button>
      )}
    </Group>
  )
}

export default function DocumentsView(): ReactNode {
  const [{ status, pipeline, dossier }] = useFilters()
  const [pollMs, follow] = usePace()
  const query = { status: oneOf(STATUSES, status), pipeline, dossier }
  const list = usePaged('/documents', { query }, { pollMs })
  follow(list.items.some(isBusy))
  const empty = status || pipeline || dossier ? 'filtered' : 'none'
  return (
    <>
      <PageHeader title={t('title')} description={t('about')} />
      <Stack gap="lg">
        <Allowed needs="operator" explain>
          <Upload />
        </Allowed>
        <Card flush title={t('list')}>
          <Filters />
          <PagedTable
            label={t('list')}
            list={list}
            columns={columns()}
            rowKey={({ id }) => id}
            rowLink={({ id }) => ['documents', id]}
            empty={
              <EmptyState icon={IconFileText} title={t(`empty.${empty}.title`)}>
                {t(`empty.${empty}.next`)}
              </EmptyState>
            }
          />
        </Card>
      </Stack>
    </>
  )
}
