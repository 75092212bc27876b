import { IconBuilding } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import {
  Card,
  type Column,
  DataTable,
  EmptyState,
  Loaded,
  PageHeader,
  TextLink,
} from '../../ui/index.ts'
import { useJourneys } from '../journeys/data.ts'
import { NextStep } from '../journeys/next-step.tsx'
import { type Property, useHotels, useProperties } from './data.ts'
import { formOf } from './form.ts'
import { NewHotel } from './new-hotel.tsx'
import { cityOf, languageName } from './places.ts'
import { t } from './texts/index.ts'

export default function PropertiesView(): ReactNode {
  const hotels = useHotels()
  const journeys = Map.groupBy(useJourneys().data?.items ?? [], ({ property }) => property)
  const columns: Column<Property>[] = [
    { header: t('hotel'), cell: ({ name }) => name },
    { header: t('from'), cell: (hotel) => formOf(hotel).from },
    { header: t('timeZone'), cell: ({ timeZone }) => cityOf(timeZone) },
    { header: t('language'), wideOnly: true, cell: ({ language }) => languageName(language) },
    {
      header: t('journeys'),
      cell: ({ id }) => (
        <TextLink to="journeys" search={{ property: id }}>
          {t('journeyCount', { count: journeys.get(id)?.length ?? 0 })}
        </TextLink>
      ),
    },
  ]
  return (
    <>
      <PageHeader title={t('title')} description={t('about')} actions={<NewHotel />} />
      <NextStep except={['hotel']} />
      <Card flush>
        <Loaded query={useProperties()}>
          {() =>
            hotels.length > 0 ? (
              <DataTable
                label={t('title')}
                columns={columns}
                rows={hotels}
                rowKey={({ id }) => id}
                rowLink={({ id }) => ['properties', id]}
              />
            ) : (
              <EmptyState icon={IconBuilding} title={t('empty.title')}>
                {t('empty.next')}
              </EmptyState>
            )
          }
        </Loaded>
      </Card>
    </>
  )
}
