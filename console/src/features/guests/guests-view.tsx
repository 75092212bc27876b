import { Button, Group, TextInput } from '@mantine/core'
import { useDebouncedCallback } from '@mantine/hooks'
import { IconSearch, IconUsers } from '@tabler/icons-react'
import { type ReactNode, useEffect, useRef } from 'react'
import {
  Card,
  type Column,
  EmptyState,
  PagedTable,
  PageHeader,
  PlainLink,
  useFilters,
} from '../../ui/index.ts'
import { NextStep } from '../journeys/next-step.tsx'
import { useHotels } from '../properties/data.ts'
import { HotelFilter } from '../properties/hotel-filter.tsx'
import { accepts, type Guest, nameOf, useGuests } from './data.ts'
import { t } from './texts/index.ts'

export default function GuestsView(): ReactNode {
  const [{ search, property }, setFilters] = useFilters()
  const hotels = useHotels()
  const box = useRef<HTMLInputElement>(null)
  const find = useDebouncedCallback(
    (typed: string) => setFilters({ search: typed }, { replace: true }),
    250,
  )
  // The box follows a link or the browser's Back, but not while someone types in it.
  useEffect(() => {
    if (box.current && box.current !== document.activeElement) box.current.value = search ?? ''
  }, [search])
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
        <TextInput
          ref={box}
          type="search"
          flex="2 1 16rem"
          maw="26rem"
          maxLength={200}
          aria-label={t('search')}
          placeholder={t('search')}
          leftSection={<IconSearch size={16} aria-hidden />}
          defaultValue={search}
          onChange={({ target }) => find(target.value)}
        />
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
