import { Checkbox, Text, TextInput } from '@mantine/core'
import { type ReactNode, useState } from 'react'
import { ActionDialog, fieldError, newId, plain, useMaking } from '../../ui/index.ts'
import { type Channel, channelName, type Settings, settingsOf } from './data.ts'
import { SmtpFields, TwilioFields, WebhookFields } from './fields.tsx'
import { t } from './texts/index.ts'

const BLANK = {
  smtp: { type: 'smtp', host: '' },
  twilio: { type: 'twilio', accountSid: '', from: '' },
  webhook: { type: 'webhook' },
} as const

interface ChannelFormProps {
  type: Channel['type']
  all: Channel[]
  /** The one to change. Without it, the form makes a new one. */
  channel?: Channel
  onDone: (saved: Channel) => void
  onClose: () => void
}

export function ChannelForm({ type, all, channel, onDone, onClose }: ChannelFormProps): ReactNode {
  const stored = channel && { ...settingsOf(channel), name: channelName(channel) }
  const alike = all.filter((other) => other.type === type && other.id !== channel?.id)
  const [settings, onChange] = useState<Settings>(
    stored ?? { ...BLANK[type], name: '', default: !alike.some((other) => other.default) },
  )
  const { make, lostId } = useMaking(settings)
  const taken = alike.some(
    (other) => other.id !== lostId && plain(channelName(other)) === plain(settings.name ?? ''),
  )
  return (
    <ActionDialog
      title={channel ? t('editTitle', { name: channelName(channel) }) : t(`${type}.new`)}
      submit={t('save')}
      disabled={taken}
      act={(api) =>
        make(
          async () => channel?.id ?? newId(api, '/channels', settings.name ?? '', settings.type),
          (id) => api.put('/channels/{id}', { path: { id }, body: settings }),
        )
      }
      done={t('saved')}
      onDone={onDone}
      onClose={onClose}
    >
      {(error) => {
        const shared = { stored, onChange, error }
        return (
          <>
            <Text size="sm" c="dimmed">
              {t(`${type}.help`)}
            </Text>
            <TextInput
              data-autofocus
              required
              maxLength={200}
              label={t('name')}
              description={t('nameHelp')}
              value={settings.name}
              onChange={({ target }) => onChange({ ...settings, name: target.value })}
              error={taken ? t('taken') : fieldError(error, 'name')}
            />
            {settings.type === 'smtp' && <SmtpFields settings={settings} {...shared} />}
            {settings.type === 'twilio' && <TwilioFields settings={settings} {...shared} />}
            {settings.type === 'webhook' && <WebhookFields settings={settings} {...shared} />}
            <Checkbox
              label={t('useByDefault')}
              description={t('useByDefaultHelp')}
              checked={settings.default}
              onChange={({ target }) => onChange({ ...settings, default: target.checked })}
            />
          </>
        )
      }}
    </ActionDialog>
  )
}
