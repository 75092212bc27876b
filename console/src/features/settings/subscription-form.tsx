import { Checkbox, Stack, TextInput } from '@mantine/core'
import { type ReactNode, useState } from 'react'
import { ActionDialog, fieldError } from '../../ui/index.ts'
import type { Subscription, Subscriptions } from './data.ts'
import { eventLabel } from './events.ts'
import { t } from './texts/index.ts'

interface SubscriptionFormProps {
  all: Subscriptions
  /** The one to change. Without it, the form makes a new one. */
  subscription?: Subscription
  onSecret: (secret?: string) => void
  onClose: () => void
}

export function SubscriptionForm({
  all,
  subscription,
  onSecret,
  onClose,
}: SubscriptionFormProps): ReactNode {
  const [name, setName] = useState(subscription?.id ?? '')
  const [url, setUrl] = useState(subscription?.url ?? '')
  const [events, setEvents] = useState(subscription?.events ?? [])
  const id = subscription?.id ?? name.trim()
  // Saving under a name that is in use would replace that subscription.
  const taken = !subscription && all.items.some((each) => each.id === id)
  return (
    <ActionDialog
      title={t(subscription ? 'subscriptions.editTitle' : 'subscriptions.new')}
      submit={t(subscription ? 'subscriptions.save' : 'subscriptions.create')}
      disabled={taken || !id || events.length === 0}
      act={(api) => api.put('/subscriptions/{id}', { path: { id }, body: { url, events } })}
      done={subscription && t('subscriptions.saved')}
      onDone={({ secret }) => onSecret(secret)}
      onClose={onClose}
    >
      {(error) => (
        <>
          {!subscription && (
            <TextInput
              data-autofocus
              required
              label={t('name')}
              value={name}
              onChange={({ target }) => setName(target.value)}
              error={taken ? t('subscriptions.taken') : fieldError(error, 'id')}
            />
          )}
          <TextInput
            required
            type="url"
            label={t('subscriptions.url')}
            placeholder="https://"
            value={url}
            onChange={({ target }) => setUrl(target.value)}
            error={fieldError(error, 'url')}
          />
          <Checkbox.Group
            required
            label={t('subscriptions.events')}
            value={events}
            onChange={setEvents}
            error={fieldError(error, 'events')}
          >
            <Stack gap="xs" my={6}>
              {[...new Set([...all.eventTypes, ...(subscription?.events ?? [])])].map((type) => (
                <Checkbox
                  key={type}
                  value={type}
                  label={eventLabel(type)}
                  description={eventLabel(type) !== type && type}
                />
              ))}
            </Stack>
          </Checkbox.Group>
        </>
      )}
    </ActionDialog>
  )
}
