import { Button, Group, Select, Stack } from '@mantine/core'
import { IconPlus, IconRoute } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import {
  Allowed,
  Card,
  type Column,
  DataTable,
  EmptyState,
  Loaded,
  oneOf,
  PageHeader,
  TextLink,
  useFilters,
} from '../../ui/index.ts'
import { inOrder, type Property, useHotels } from '../properties/data.ts'
import { HotelFilter } from '../properties/hotel-filter.tsx'
import { StateBadges } from './badges.tsx'
import { type Summary, useJourneys } from './data.ts'
import classes from './journeys.module.css'
import { JourneyMenu } from './menu.tsx'
import { NewJourney } from './new-journey.tsx'
import { NextStep } from './next-step.tsx'
import { t } from './texts/index.ts'
import { worded } from './words.ts'

const STATES = ['live', 'paused', 'draft', 'archived'] as const

export default function JourneysView(): ReactNode {
  const [filters, setFilters] = useFilters()
  const hotels = useHotels()
  const { property } = filters
  const state = oneOf(STATES, filters.state)
  const first = hotels.find(({ id }) => id === property) ?? hotels[0]
  const list = useJourneys({ property, state })
  const create = first && (
    <Allowed needs="admin">
      <Button
        leftSection={<IconPlus size={16} aria-hidden />}
        onClick={() => setFilters({ new: '1' }, { replace: true })}
      >
        {t('new.open')}
      </Button>
      {filters.new && (
        <NewJourney
          hotels={hotels}
          first={first}
          onClose={() => setFilters({ new: undefined }, { replace: true })}
        />
      )}
    </Allowed>
  )
  const empty = property || state ? 'noneMatch' : 'empty'
  return (
    <>
      <PageHeader title={t('title')} description={t('about')} actions={create} />
      <NextStep except={['journey']} />
      {first && (
        <Group gap="xs" mb="md" className={classes.filters}>
          <HotelFilter />
          <Select
            aria-label={t('stateLabel')}
            data={[
              { value: '', label: t('allStates') },
              ...STATES.map((value) => ({ value, label: t(`state.${value}`) })),
            ]}
            value={state ?? ''}
            onChange={(chosen) => setFilters({ state: chosen ?? '' })}
          />
        </Group>
      )}
      <Loaded query={list}>
        {({ items }) =>
          items.length > 0 ? (
            <ByHotel hotels={hotels} journeys={items} />
          ) : (
            <Card flush>
              <EmptyState icon={IconRoute} title={t(`${empty}.title`)}>
                {t(first ? `${empty}.next` : 'empty.noHotel')}
              </EmptyState>
            </Card>
          )
        }
      </Loaded>
    </>
  )
}

function ByHotel({ hotels, journeys }: { hotels: Property[]; journeys: Summary[] }): ReactNode {
  const ofHotel = Map.groupBy(
    inOrder(journeys, ({ name }) => name),
    ({ property }) => property,
  )
  const families = Map.groupBy(useJourneys().data?.items ?? [], ({ family }) => family)
  const columns: Column<Summary>[] = [
    { header: t('journey'), cell: ({ name }) => name },
    { header: t('stateLabel'), cell: (journey) => <StateBadges journey={journey} /> },
    { header: t('startsWith'), wideOnly: true, cell: ({ event }) => worded('event', event) },
    {
      header: t('tab.group'),
      cell: ({ id, family }) => (
        <TextLink to={['journeys', id, 'group']}>
          {t('hotelCount', { count: families.get(family)?.length ?? 0 })}
        </TextLink>
      ),
    },
    { header: t('actions'), control: true, cell: (journey) => <JourneyMenu journey={journey} /> },
  ]
  return (
    <Stack className={classes.byHotel}>
      {hotels.map(({ id, name }) => {
        const rows = ofHotel.get(id)
        return (
          rows && (
            <Card key={id} flush title={name}>
              <DataTable
                label={name}
                columns={columns}
                rows={rows}
                rowKey={(journey) => journey.id}
                rowLink={(journey) => ['journeys', journey.id]}
              />
            </Card>
          )
        )
      })}
    </Stack>
  )
}
