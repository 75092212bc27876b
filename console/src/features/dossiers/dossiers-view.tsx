import { Box, Button, Group, NativeSelect, Text } from '@mantine/core'
import { IconFolders } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import {
  Card,
  type Column,
  EmptyState,
  oneOf,
  PagedTable,
  PageHeader,
  PlainLink,
  type Query,
  RelativeTime,
  SearchBox,
  useFilters,
} from '../../ui/index.ts'
import { useDossierTypes } from '../pipelines/data.ts'
import { useNames } from '../pipelines/names.ts'
import { nameOf, type Summary, useDossiers } from './data.ts'
import { NewDossier } from './new-dossier.tsx'
import { missingText } from './standing.tsx'
import { percent, StateBadge, stateOf } from './state.tsx'
import { t } from './texts/index.ts'

const QUERIES = {
  review: { verdict: 'review', decision: 'none' },
  incomplete: { complete: 'false', verdict: 'none' },
  approved: { verdict: 'approved' },
  rejected: { verdict: 'rejected' },
  accept: { decision: 'accept' },
  reject: { decision: 'reject' },
} satisfies Record<string, Query<'get', '/dossiers'>>

const STATES = Object.keys(QUERIES) as (keyof typeof QUERIES)[]

function StateAndDecider({ dossier }: { dossier: Summary }): ReactNode {
  return (
    <>
      <StateBadge state={stateOf(dossier)} />
      {dossier.decision && (
        <Text size="xs" c="dimmed" mt={2}>
          {dossier.decision.by}
        </Text>
      )}
    </>
  )
}

export default function DossiersView(): ReactNode {
  const [filters, setFilters] = useFilters()
  const { type, search } = filters
  const state = oneOf(STATES, filters.state)
  const types = useDossierTypes().data?.items
  const names = useNames()
  const typeName = (id: string): string => types?.find((each) => each.id === id)?.name ?? id
  const columns: Column<Summary>[] = [
    { header: t('dossier'), cell: nameOf },
    { header: t('new.code'), wideOnly: true, cell: ({ id }) => <Box miw="5rem">{id}</Box> },
    { header: t('stands'), cell: (dossier) => <StateAndDecider dossier={dossier} /> },
    {
      header: t('score.title'),
      cell: ({ score, verdict }) => verdict && score !== null && percent(score),
    },
    { header: t('missing'), cell: (dossier) => missingText(dossier, names) || null },
    { header: t('type'), wideOnly: true, cell: (dossier) => typeName(dossier.type) },
    { header: t('changed'), cell: ({ updatedAt }) => <RelativeTime at={updatedAt} /> },
  ]
  const empty = state || type || search ? 'noneMatch' : types?.length === 0 ? 'noTypes' : 'empty'
  const action = empty === 'noTypes' && (
    <Button component={PlainLink} to="dossier-types" variant="default">
      {t('noTypes.go')}
    </Button>
  )
  return (
    <>
      <PageHeader
        title={t('title')}
        description={t('about')}
        actions={types?.[0] && <NewDossier types={types} />}
      />
      {empty !== 'noTypes' && (
        <Group gap="xs" mb="md">
          <SearchBox label={t('filter.search')} />
          <NativeSelect
            aria-label={t('filter.state')}
            flex="1 1 10rem"
            maw={{ xs: '15rem' }}
            data={[
              { value: '', label: t('filter.anyState') },
              ...STATES.map((value) => ({ value, label: t(`state.${value}`) })),
            ]}
            value={state ?? ''}
            onChange={({ target }) => setFilters({ state: target.value })}
          />
          <NativeSelect
            aria-label={t('filter.type')}
            flex="1 1 10rem"
            maw={{ xs: '15rem' }}
            data={[
              { value: '', label: t('filter.anyType') },
              ...(types ?? []).map(({ id }) => ({ value: id, label: typeName(id) })),
            ]}
            value={type ?? ''}
            onChange={({ target }) => setFilters({ type: target.value })}
          />
        </Group>
      )}
      <Card flush>
        <PagedTable
          label={t('title')}
          list={useDossiers({ type, search, ...(state && QUERIES[state]) })}
          columns={columns}
          rowKey={({ id }) => id}
          rowLink={({ id }) => ['dossiers', id]}
          empty={
            <EmptyState icon={IconFolders} title={t(`${empty}.title`)} action={action}>
              {t(`${empty}.next`)}
            </EmptyState>
          }
        />
      </Card>
    </>
  )
}
