import { Button, Text } from '@mantine/core'
import { IconPlus, IconWebhook } from '@tabler/icons-react'
import { type ReactNode, useState } from 'react'
import {
  Card,
  type Column,
  DataTable,
  EmptyState,
  Loaded,
  SecretDialog,
  TextLink,
  useFilters,
} from '../../ui/index.ts'
import { type Subscription, type Subscriptions, useSubscriptions } from './data.ts'
import { eventLabel } from './events.ts'
import { SubscriptionDetails } from './subscription-details.tsx'
import { SubscriptionForm } from './subscription-form.tsx'
import { t } from './texts/index.ts'

export default function SubscriptionsView(): ReactNode {
  const [{ id }] = useFilters()
  const [secret, setSecret] = useState<string>()
  return (
    <>
      <Loaded query={useSubscriptions()}>
        {(all) => {
          const chosen = all.items.find((each) => each.id === id)
          if (!chosen) return <List all={all} onSecret={setSecret} />
          return <SubscriptionDetails all={all} subscription={chosen} onSecret={setSecret} />
        }}
      </Loaded>
      {secret && (
        <SecretDialog
          title={t('subscriptions.secret')}
          secret={secret}
          onClose={() => setSecret(undefined)}
        >
          {t('subscriptions.secretUse')}
        </SecretDialog>
      )}
    </>
  )
}

function List({
  all,
  onSecret,
}: {
  all: Subscriptions
  onSecret: (secret?: string) => void
}): ReactNode {
  const [creating, setCreating] = useState(false)
  const columns: Column<Subscription>[] = [
    {
      header: t('name'),
      cell: ({ id }) => (
        <TextLink to="settings/subscriptions" search={{ id }}>
          {id}
        </TextLink>
      ),
    },
    {
      header: t('subscriptions.url'),
      cell: ({ url }) => (
        <Text inherit style={{ overflowWrap: 'anywhere' }}>
          {url}
        </Text>
      ),
    },
    { header: t('subscriptions.events'), cell: ({ events }) => events.map(eventLabel).join(' · ') },
  ]
  const create = (
    <Button
      size="xs"
      leftSection={<IconPlus size={14} aria-hidden />}
      onClick={() => setCreating(true)}
    >
      {t('subscriptions.new')}
    </Button>
  )
  return (
    <Card
      flush
      title={t('subscriptions.title')}
      description={t('subscriptions.about')}
      actions={create}
    >
      {all.items.length > 0 ? (
        <DataTable
          label={t('subscriptions.title')}
          columns={columns}
          rows={all.items}
          rowKey={({ id }) => id}
        />
      ) : (
        <EmptyState icon={IconWebhook} title={t('subscriptions.empty.title')}>
          {t('subscriptions.empty.next')}
        </EmptyState>
      )}
      {creating && (
        <SubscriptionForm all={all} onSecret={onSecret} onClose={() => setCreating(false)} />
      )}
    </Card>
  )
}
