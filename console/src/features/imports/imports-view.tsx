import { Stack } from '@mantine/core'
import { IconFileImport } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import {
  Allowed,
  Card,
  type Column,
  EmptyState,
  formatNumber,
  Notice,
  PagedTable,
  PageHeader,
  RelativeTime,
  TextLink,
  usePaged,
} from '../../ui/index.ts'
import { useHotelName, useProperties } from '../properties/data.ts'
import type { Import } from './data.ts'
import { Drop } from './drop.tsx'
import { ImportBadge } from './status.tsx'
import { t } from './texts/index.ts'

export default function ImportsView(): ReactNode {
  const hotels = useProperties().data?.items
  const nameOf = useHotelName()
  const list = usePaged('/imports')
  const where = ({ properties }: Import): string =>
    properties.length > 1
      ? t('hotelCount', { count: properties.length })
      : properties.map(nameOf).join()
  const columns: Column<Import>[] = [
    { header: t('file'), cell: ({ name }) => name ?? t('unnamed') },
    { header: t('field.status'), cell: (each) => <ImportBadge of={each} /> },
    { header: t('field.property'), cell: where },
    { header: t('rows'), align: 'end', cell: ({ rows }) => formatNumber(rows.total) },
    { header: t('count.failed'), align: 'end', cell: ({ rows }) => formatNumber(rows.failed) },
    { header: t('by'), wideOnly: true, cell: ({ by }) => by },
    { header: t('when'), cell: ({ createdAt }) => <RelativeTime at={createdAt} /> },
  ]
  return (
    <>
      <PageHeader title={t('title')} description={t('about')} />
      <Stack>
        {hotels?.length === 0 ? (
          <Notice title={t('noHotels.title')}>
            <TextLink to="properties" underline="always">
              {t('noHotels.next')}
            </TextLink>
          </Notice>
        ) : (
          <Allowed needs="operator" explain>
            <Drop property={hotels?.length === 1 ? hotels[0]?.id : undefined} />
          </Allowed>
        )}
        <Card flush title={t('past')}>
          <PagedTable
            label={t('past')}
            list={list}
            columns={columns}
            rowKey={({ id }) => id}
            rowLink={({ id }) => ['imports', id]}
            empty={
              <EmptyState icon={IconFileImport} title={t('empty.title')}>
                {t('empty.next')}
              </EmptyState>
            }
          />
        </Card>
      </Stack>
    </>
  )
}
