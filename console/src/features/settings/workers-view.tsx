import { Code, Group } from '@mantine/core'
import { IconServerOff } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import {
  Card,
  type Column,
  EmptyState,
  formatNumber,
  PagedTable,
  RelativeTime,
  shortId,
} from '../../ui/index.ts'
import { useWorkers, type Worker } from './data.ts'
import { t } from './texts/index.ts'

export default function WorkersView(): ReactNode {
  const columns: Column<Worker>[] = [
    { header: t('workers.worker'), cell: ({ host, id }) => host ?? shortId(id) },
    { header: t('workers.started'), cell: ({ startedAt }) => <RelativeTime at={startedAt} /> },
    { header: t('workers.concurrency'), cell: ({ concurrency }) => formatNumber(concurrency) },
    {
      header: t('workers.workflows'),
      cell: ({ workflows }) => (
        <Names names={workflows.map(({ name, version }) => `${name} v${version}`)} />
      ),
    },
    { header: t('workers.effects'), cell: ({ effects }) => <Names names={effects} /> },
  ]
  return (
    <Card flush title={t('workers.title')} description={t('workers.about')}>
      <PagedTable
        label={t('workers.title')}
        list={useWorkers()}
        columns={columns}
        rowKey={({ id }) => id}
        empty={
          <EmptyState icon={IconServerOff} tone="warn" title={t('workers.empty.title')}>
            {t('workers.empty.next')}
          </EmptyState>
        }
      />
    </Card>
  )
}

function Names({ names }: { names: string[] }): ReactNode {
  return (
    <Group gap={4} justify="inherit">
      {names.map((name) => (
        <Code key={name} style={{ overflowWrap: 'anywhere' }}>
          {name}
        </Code>
      ))}
    </Group>
  )
}
