import { Text } from '@mantine/core'
import { IconSend } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import {
  ActionButton,
  Badge,
  Card,
  type Column,
  EmptyState,
  formatNumber,
  type Look,
  PagedTable,
  RelativeTime,
  STATUS_LOOKS,
  TextLink,
} from '../../ui/index.ts'
import { type Delivery, useDeliveries } from './data.ts'
import { eventLabel } from './events.ts'
import { t } from './texts/index.ts'

const LOOKS: Record<Delivery['status'], Look> = {
  waiting: STATUS_LOOKS.queued,
  sending: STATUS_LOOKS.running,
  delivered: STATUS_LOOKS.completed,
  failed: STATUS_LOOKS.failed,
}

export function Deliveries({ id }: { id: string }): ReactNode {
  const columns: Column<Delivery>[] = [
    {
      header: t('deliveries.event'),
      cell: ({ event, runId }) =>
        runId ? (
          <TextLink to={['runs', runId]}>{eventLabel(event.type)}</TextLink>
        ) : (
          eventLabel(event.type)
        ),
    },
    {
      header: t('deliveries.outcome'),
      cell: ({ status, error, webhookId }) => (
        <>
          <Badge {...LOOKS[status]}>{t(`deliveries.status.${status}`)}</Badge>
          {error && status !== 'delivered' && (
            <Text size="xs" c="dimmed" mt={2} lineClamp={3}>
              {error}
            </Text>
          )}
          {status === 'failed' && (
            <ActionButton
              size="xs"
              mt={6}
              display="block"
              act={(api) =>
                api.post('/subscriptions/{id}/deliveries/{webhookId}/resend', {
                  path: { id, webhookId },
                })
              }
            >
              {t('deliveries.resend')}
            </ActionButton>
          )}
        </>
      ),
    },
    { header: t('deliveries.attempts'), cell: ({ attempts }) => formatNumber(attempts) },
    { header: t('deliveries.raised'), cell: ({ event }) => <RelativeTime at={event.timestamp} /> },
  ]
  const test = (
    <ActionButton size="xs" act={(api) => api.post('/subscriptions/{id}/test', { path: { id } })}>
      {t('deliveries.test')}
    </ActionButton>
  )
  return (
    <Card flush title={t('deliveries.title')} description={t('deliveries.about')} actions={test}>
      <PagedTable
        label={t('deliveries.title')}
        list={useDeliveries(id)}
        columns={columns}
        rowKey={({ event }) => event.id}
        empty={
          <EmptyState icon={IconSend} title={t('deliveries.empty.title')}>
            {t('deliveries.empty.next')}
          </EmptyState>
        }
      />
    </Card>
  )
}
