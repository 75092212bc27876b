import { Button, Group } from '@mantine/core'
import { IconUsers } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import {
  Card,
  type Column,
  EmptyState,
  PagedTable,
  PageHeader,
  PlainLink,
  SearchBox,
  useFilters,
} from '../../ui/index.ts'
import { NextStep } from '../journeys/next-step.tsx'
import { useHotels } from '../properties/data.ts'
import { HotelFilter } from '../properties/hotel-filter.tsx'
import { accepts, type Guest, nameOf, useGuests } from './data.ts'
import { t } from './texts/index.ts'

export default function GuestsView(): ReactNode {
  const [{ search, property }] = useFilters()
  const hotels = useHotels()
  const columns: Column<Guest>[] = [
    { header: t('guest'), cell: nameOf },
    { header: t('email'), cell: ({ email }) => email },
    { header: t('phone'), cell: ({ phone }) => phone },
    {
      header: t('consent.marketing'),
      wideOnly: true,
      cell: (guest) =>
        t(guest.unsubscribedAt ? 'unsubscribed' : `accepts.${accepts(guest, 'marketing')}`),
    },
  ]
  const empty = search || property ? 'noneMatch' : 'empty'
  const action = empty === 'empty' && hotels.length > 0 && (
    <Button component={PlainLink} to="imports" variant="default">
      {t('import')}
    </Button>
  )
  return (
    <>
      <PageHeader title={t('title')} description={t('about')} />
      <NextStep except={['reservations']} />
      <Group gap="xs" mb="md">
        <SearchBox label={t('search')} />
        <HotelFilter flex="1 1 10rem" maw="15rem" />
      </Group>
      <Card flush>
        <PagedTable
          label={t('title')}
          list={useGuests({ search, property })}
          columns={columns}
          rowKey={({ id }) => id}
          rowLink={({ id }) => ['guests', id]}
          empty={
            <EmptyState icon={IconUsers} title={t(`${empty}.title`)} action={action}>
              {t(`${empty}.next`)}
            </EmptyState>
          }
        />
      </Card>
    </>
  )
}
