import { Text } from '@mantine/core'
import type { ReactNode } from 'react'
import { Card, type Column, DataTable, formatDay, oneOf } from '../../ui/index.ts'
import { STATUSES, worded } from '../journeys/words.ts'
import { useHotelName } from '../properties/data.ts'
import type { Preview } from './data.ts'
import { t } from './texts/index.ts'

type Row = Preview['rows'][number]

function Who({ stay, error }: Row): ReactNode {
  if (stay) {
    return (
      <>
        {[stay.firstName, stay.lastName].filter(Boolean).join(' ')}
        <Text inherit c="dimmed" fw={400} style={{ overflowWrap: 'anywhere' }}>
          {stay.email ?? stay.phone}
        </Text>
      </>
    )
  }
  return (
    <Text inherit c="var(--bad)" fw={400}>
      {error && [error.column, t(`cause.${error.code}`)].filter(Boolean).join(': ')}
    </Text>
  )
}

export function FirstRows({ preview }: { preview: Preview }): ReactNode {
  const nameOf = useHotelName()
  const statusOf = ({ stay }: Row): ReactNode => {
    const status = oneOf(STATUSES, stay?.status)
    return status && worded('stay', status)
  }
  const columns: Column<Row>[] = [
    { header: t('line'), cell: ({ line }) => line },
    { header: t('guest'), main: true, cell: (row) => <Who {...row} /> },
    { header: t('field.reservationId'), cell: ({ stay }) => stay?.id },
    {
      header: t('field.property'),
      wideOnly: true,
      cell: ({ stay }) => stay && nameOf(stay.property),
    },
    { header: t('field.arrival'), cell: ({ stay }) => stay?.arrival && formatDay(stay.arrival) },
    {
      header: t('field.departure'),
      cell: ({ stay }) => stay?.departure && formatDay(stay.departure),
    },
    { header: t('field.status'), cell: statusOf },
  ]
  if (preview.missing.length > 0) {
    return (
      <Card title={t('first.title')}>
        <Text size="sm" c="dimmed">
          {t('first.waits')}
        </Text>
      </Card>
    )
  }
  return (
    <Card flush title={t('first.title')} description={t('first.about')}>
      <DataTable
        label={t('first.title')}
        columns={columns}
        rows={preview.rows}
        rowKey={({ line }) => String(line)}
      />
    </Card>
  )
}
