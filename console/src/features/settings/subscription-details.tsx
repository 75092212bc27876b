import { Button, Stack, Text } from '@mantine/core'
import { type ReactNode, useState } from 'react'
import {
  ActionDialog,
  BackLink,
  Card,
  CopyableId,
  Facts,
  formatDate,
  useFilters,
} from '../../ui/index.ts'
import type { Subscription, Subscriptions } from './data.ts'
import { Deliveries } from './deliveries.tsx'
import { eventLabel } from './events.ts'
import { SubscriptionForm } from './subscription-form.tsx'
import { t } from './texts/index.ts'

const ACTIONS = ['edit', 'rotate', 'delete'] as const

interface DetailsProps {
  all: Subscriptions
  subscription: Subscription
  onSecret: (secret?: string) => void
}

export function SubscriptionDetails(props: DetailsProps): ReactNode {
  const { id, url, events, by, updatedAt } = props.subscription
  const [open, setOpen] = useState<(typeof ACTIONS)[number]>()
  const [, setFilters] = useFilters()
  const close = (): void => setOpen(undefined)
  const buttons = ACTIONS.map((action) => (
    <Button key={action} variant="default" size="xs" onClick={() => setOpen(action)}>
      {t(`subscriptions.${action}`)}
    </Button>
  ))
  return (
    <Stack>
      <BackLink to="settings/subscriptions" label={t('subscriptions.all')} />
      <Card title={id} actions={buttons}>
        <Facts
          facts={[
            { label: t('subscriptions.url'), value: <CopyableId id={url} /> },
            { label: t('subscriptions.events'), value: events.map(eventLabel).join(' · ') },
            { label: t('subscriptions.changed'), value: `${formatDate(updatedAt)} · ${by}` },
          ]}
        />
      </Card>
      <Deliveries id={id} />
      {open === 'edit' && <SubscriptionForm {...props} onClose={close} />}
      {open === 'rotate' && (
        <ActionDialog
          title={t('subscriptions.rotateTitle')}
          submit={t('subscriptions.rotateSubmit')}
          act={(api) => api.post('/subscriptions/{id}/rotate-secret', { path: { id } })}
          onDone={({ secret }) => props.onSecret(secret)}
          onClose={close}
        >
          <Text size="sm">{t('subscriptions.rotateWarning')}</Text>
        </ActionDialog>
      )}
      {open === 'delete' && (
        <ActionDialog
          danger
          title={t('subscriptions.deleteTitle', { name: id })}
          submit={t('subscriptions.deleteSubmit')}
          act={(api) => api.delete('/subscriptions/{id}', { path: { id } })}
          done={t('subscriptions.deleted')}
          onDone={() => setFilters({ id: undefined })}
          onClose={close}
        >
          <Text size="sm">{t('subscriptions.deleteWarning')}</Text>
        </ActionDialog>
      )}
    </Stack>
  )
}
