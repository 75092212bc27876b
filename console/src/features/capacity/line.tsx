import { Text } from '@mantine/core'
import type { ReactNode } from 'react'
import { type Column, formatNumber, PagedTable, shortId } from '../../ui/index.ts'
import classes from './capacity.module.css'
import { type Place, useLine } from './data.ts'
import { t } from './texts/index.ts'

export function Line({ name }: { name: string }): ReactNode {
  const columns: Column<Place>[] = [
    {
      header: t('position'),
      headerCell: t('position'),
      control: true,
      cell: ({ position }) => <span className={classes.position}>{formatNumber(position)}</span>,
    },
    { header: t('step'), cell: ({ step }) => step },
    {
      header: t('run'),
      align: 'end',
      cell: ({ runId }) => (
        <Text span size="xs" ff="monospace" c="dimmed">
          {shortId(runId)}
        </Text>
      ),
    },
  ]
  return (
    <div className={classes.line}>
      <PagedTable
        label={t('lineOf', { name })}
        list={useLine(name)}
        columns={columns}
        rowKey={({ runId, step }) => `${runId} ${step}`}
        rowLink={({ runId }) => ['runs', runId]}
        empty={
          <Text size="sm" c="dimmed" p="md">
            {t('onlyOthers')}
          </Text>
        }
      />
    </div>
  )
}
