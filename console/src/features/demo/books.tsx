import { Text, TextInput } from '@mantine/core'
import { IconCopy, IconPackageOff, IconPlugConnectedX, IconSearch } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import {
  Badge,
  Card,
  type Column,
  DataTable,
  EmptyState,
  formatNumber,
  Loaded,
  RelativeTime,
  type Schema,
  useFilters,
  useGet,
} from '../../ui/index.ts'
import { t } from './texts/index.ts'

type Shipment = Schema<'DemoShipment'>

function remark({ duplicate, replyLost }: Shipment): ReactNode {
  if (duplicate)
    return (
      <Badge tone="bad" icon={IconCopy}>
        {t('books.duplicate')}
      </Badge>
    )
  return (
    replyLost && (
      <Badge tone="warn" icon={IconPlugConnectedX}>
        {t('books.replyLost')}
      </Badge>
    )
  )
}

export function Books(): ReactNode {
  const [{ order = '' }, setFilters] = useFilters()
  const query = { order: Number(order) || undefined }
  const books = useGet('/demo/shipments', { query }, { pollMs: 2000 })
  const columns: Column<Shipment>[] = [
    { header: t('books.shipment'), cell: ({ id }) => id },
    { header: t('books.order'), cell: ({ order }) => order },
    { header: t('books.carrier'), cell: ({ carrier }) => t(`books.${carrier}`) },
    { header: t('books.made'), cell: ({ at }) => <RelativeTime at={at} /> },
    { header: t('books.remark'), cell: remark },
  ]
  const search = (
    <TextInput
      aria-label={t('books.search')}
      placeholder={t('books.search')}
      inputMode="numeric"
      maxLength={9}
      leftSection={<IconSearch size={15} aria-hidden />}
      defaultValue={order}
      onChange={({ target }) =>
        setFilters({ order: target.value.replace(/\D/g, '') }, { replace: true })
      }
    />
  )
  return (
    <Card flush title={t('books.title')} description={t('books.about')} actions={search}>
      <Loaded query={books}>
        {({ items, shipments, duplicates }) => (
          <>
            <Text size="sm" fw={600} px="md" pb="sm">
              {t('books.totals', {
                shipments: formatNumber(shipments),
                duplicates: formatNumber(duplicates),
              })}
            </Text>
            {items.length > 0 ? (
              <DataTable
                label={t('books.title')}
                columns={columns}
                rows={items}
                rowKey={({ id }) => id}
              />
            ) : (
              <EmptyState icon={IconPackageOff} title={t('books.none')}>
                {t('books.noneNext')}
              </EmptyState>
            )}
          </>
        )}
      </Loaded>
    </Card>
  )
}
