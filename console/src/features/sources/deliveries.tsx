import { IconCircleMinus, IconEqual, IconWebhook } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import {
  ActionButton,
  Badge,
  Card,
  type Column,
  EmptyState,
  type Look,
  oneOf,
  PagedTable,
  RelativeTime,
  STATUS_LOOKS,
  useGet,
  usePaged,
} from '../../ui/index.ts'
import { FIELDS } from '../imports/mapping.tsx'
import { t as shared } from '../imports/texts/index.ts'
import type { Delivery, Source } from './data.ts'
import { en } from './texts/en.ts'
import { t } from './texts/index.ts'

const LOOKS: Record<Delivery['status'], Look> = {
  pending: STATUS_LOOKS.running,
  created: STATUS_LOOKS.completed,
  updated: STATUS_LOOKS.completed,
  unchanged: { tone: 'neutral', icon: IconEqual },
  ignored: { tone: 'neutral', icon: IconCircleMinus },
  failed: STATUS_LOOKS.failed,
}

const isOwn = (reason: string): reason is keyof typeof en.reason => reason in en.reason

function why({ reason, detail, property }: Delivery): string | null {
  if (reason === null) return null
  if (reason === 'unknown_property')
    return t(`reason.${reason}`, { code: detail ?? property ?? '' })
  if (isOwn(reason)) return t(`reason.${reason}`) + (detail ? ` (${detail})` : '')
  const field = oneOf(FIELDS, detail)
  return [field && shared(`field.${field}`), shared(`cause.${reason}`)].filter(Boolean).join(': ')
}

function detailOf(delivery: Delivery): string {
  const { event, enrolled, copies } = delivery
  return [
    why(delivery),
    event && t(`event.${event.split('.')[1] as keyof typeof en.event}`),
    enrolled > 0 && t('deliveries.enrolled', { count: enrolled }),
    copies > 1 && t('deliveries.copies', { count: copies }),
  ]
    .filter(Boolean)
    .join(' · ')
}

export function Deliveries({ source }: { source: Source }): ReactNode {
  const path = { id: source.id }
  const list = usePaged('/sources/{id}/deliveries', { path }, { pollMs: 3000 })
  const failed = useGet('/sources/{id}/deliveries', { path, query: { status: 'failed', limit: 1 } })
  const mayRefetch = (source.preset ?? source.request?.url) && failed.data?.items[0]
  const columns: Column<Delivery>[] = [
    {
      header: t('deliveries.reservation'),
      cell: ({ reservation }) => reservation ?? t('deliveries.none'),
    },
    { header: t('deliveries.type'), cell: ({ type }) => type },
    {
      header: t('deliveries.outcome'),
      cell: ({ status }) => <Badge {...LOOKS[status]}>{t(`status.${status}`)}</Badge>,
    },
    { header: t('deliveries.detail'), cell: detailOf },
    {
      header: t('deliveries.received'),
      cell: ({ receivedAt }) => <RelativeTime at={receivedAt} />,
    },
  ]
  const refetch = mayRefetch && (
    <ActionButton
      size="xs"
      act={(api) => api.post('/sources/{id}/refetch', { path })}
      done={t('deliveries.refetched')}
    >
      {t('deliveries.refetch')}
    </ActionButton>
  )
  return (
    <Card flush title={t('deliveries.title')} description={t('deliveries.about')} actions={refetch}>
      <PagedTable
        label={t('deliveries.title')}
        list={list}
        columns={columns}
        rowKey={({ id }) => id}
        empty={
          <EmptyState icon={IconWebhook} title={t('deliveries.empty')}>
            {t('deliveries.next')}
          </EmptyState>
        }
      />
    </Card>
  )
}
