import { Text } from '@mantine/core'
import { IconCalendarRepeat } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import {
  ActionButton,
  Badge,
  Card,
  type Column,
  common,
  EmptyState,
  PagedTable,
  RelativeTime,
  STATUS_LOOKS,
  TextLink,
  useCan,
} from '../../ui/index.ts'
import { type Schedule, useSchedules } from './data.ts'
import { t } from './texts/index.ts'

export default function SchedulesView(): ReactNode {
  const columns: Column<Schedule>[] = [
    { header: t('name'), cell: ({ name }) => name },
    { header: t('schedules.workflow'), cell: ({ workflow, version }) => `${workflow} v${version}` },
    {
      header: t('schedules.when'),
      cell: ({ cron, timeZone }) => (
        <>
          <Text size="xs" ff="monospace">
            {cron}
          </Text>
          <Text size="xs" c="dimmed">
            {timeZone}
          </Text>
        </>
      ),
    },
    {
      header: t('schedules.last'),
      cell: ({ lastAt, lastRunId }) =>
        lastAt && lastRunId ? (
          <TextLink to={['runs', lastRunId]}>
            <RelativeTime at={lastAt} />
          </TextLink>
        ) : (
          t('schedules.never')
        ),
    },
    {
      header: t('schedules.next'),
      cell: ({ paused, nextAt }) =>
        paused ? (
          <Badge {...STATUS_LOOKS.paused}>{common('status.paused')}</Badge>
        ) : (
          nextAt && <RelativeTime at={nextAt} />
        ),
    },
  ]
  if (useCan('operator')) columns.push({ header: t('actions'), control: true, cell: toggle })
  return (
    <Card flush title={t('schedules.title')} description={t('schedules.about')}>
      <PagedTable
        label={t('schedules.title')}
        list={useSchedules()}
        columns={columns}
        rowKey={({ name }) => name}
        empty={
          <EmptyState icon={IconCalendarRepeat} title={t('schedules.empty.title')}>
            {t('schedules.empty.next')}
          </EmptyState>
        }
      />
    </Card>
  )
}

function toggle({ name, paused }: Schedule): ReactNode {
  const action = paused ? 'resume' : 'pause'
  return (
    <ActionButton
      size="compact-sm"
      act={(api) => api.post(`/schedules/{name}/${action}`, { path: { name } })}
    >
      {t(`schedules.${action}`)}
    </ActionButton>
  )
}
