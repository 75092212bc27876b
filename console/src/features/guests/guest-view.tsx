import { Button, Grid, Stack } from '@mantine/core'
import { IconDownload } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import {
  Allowed,
  apiUrl,
  Card,
  type Column,
  CopyableId,
  DataTable,
  Facts,
  formatDay,
  Loaded,
  PageHeader,
  type Schema,
  useParam,
  useTenant,
  ValueView,
} from '../../ui/index.ts'
import { worded } from '../journeys/words.ts'
import { useHotelName } from '../properties/data.ts'
import { languageName } from '../properties/places.ts'
import { Consent } from './consent.tsx'
import { type GuestFile, nameOf, useGuest } from './data.ts'
import { Erase } from './erase.tsx'
import { t } from './texts/index.ts'
import { Timeline } from './timeline.tsx'

const day = (date?: string): string | undefined => date && formatDay(date)

export default function GuestView(): ReactNode {
  return <Loaded query={useGuest(useParam('id'))}>{(guest) => <Shown guest={guest} />}</Loaded>
}

function Shown({ guest }: { guest: GuestFile }): ReactNode {
  const { id, email, phone, language, attributes = {}, reservations } = guest
  const hotelName = useHotelName()
  const exportUrl = apiUrl(useTenant(), '/guests/{id}/export', { path: { id } })
  const columns: Column<Schema<'Reservation'>>[] = [
    { header: t('hotel'), cell: ({ property }) => hotelName(property) },
    { header: t('reservation'), cell: (stay) => stay.id },
    { header: t('arrival'), cell: ({ arrival }) => day(arrival) },
    { header: t('departure'), cell: ({ departure }) => day(departure) },
    { header: t('status'), cell: ({ status }) => status && worded('stay', status) },
  ]
  const facts = [
    { label: t('email'), value: email },
    { label: t('phone'), value: phone },
    { label: t('language'), value: language && languageName(language) },
    { label: t('code'), value: <CopyableId id={id} /> },
    {
      label: t('attributes'),
      wide: true,
      value: Object.keys(attributes).length > 0 && <ValueView value={attributes} />,
    },
  ]
  return (
    <>
      <PageHeader
        title={nameOf(guest)}
        back={{ to: 'guests', label: t('title') }}
        actions={
          <Allowed needs="operator">
            <Button
              component="a"
              variant="default"
              href={exportUrl}
              download={`${t('fileName')}-${id}.json`}
              leftSection={<IconDownload size={16} aria-hidden />}
            >
              {t('export')}
            </Button>
            <Erase guest={guest} />
          </Allowed>
        }
      />
      <Grid>
        <Grid.Col span={{ base: 12, md: 4 }}>
          <Stack>
            <Card title={t('details')}>
              <Facts facts={facts} />
            </Card>
            <Consent guest={guest} />
          </Stack>
        </Grid.Col>
        <Grid.Col span={{ base: 12, md: 8 }}>
          <Stack>
            <Card
              flush
              title={t('reservations')}
              description={reservations.length === 0 && t('noReservations')}
            >
              {reservations.length > 0 && (
                <DataTable
                  label={t('reservations')}
                  columns={columns}
                  rows={reservations}
                  rowKey={(stay) => `${stay.property} ${stay.id}`}
                />
              )}
            </Card>
            <Timeline guest={guest} />
          </Stack>
        </Grid.Col>
      </Grid>
    </>
  )
}
