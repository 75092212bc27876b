import { Group, NumberInput, Select, TextInput, type TextInputProps } from '@mantine/core'
import type { ReactNode } from 'react'
import { fieldError, oneOf } from '../../ui/index.ts'
import type { Settings } from './data.ts'
import { t } from './texts/index.ts'

const SECURITIES = ['starttls', 'tls', 'none'] as const

interface FieldsProps<Type extends Settings['type']> {
  settings: Extract<Settings, { type: Type }>
  /** As the server has them, unless the channel is new. */
  stored?: Settings
  onChange: (settings: Settings) => void
  error: Error | null
}

/** What ties a box to one of the settings. An emptied box leaves its setting out. */
function binder<Type extends Settings['type']>(
  props: FieldsProps<Type>,
): (field: keyof FieldsProps<Type>['settings'] & string) => TextInputProps {
  return (field) => ({
    autoComplete: 'off',
    spellCheck: false,
    value: String(props.settings[field] ?? ''),
    onChange: ({ target }) =>
      props.onChange({ ...props.settings, [field]: target.value || undefined }),
    error: fieldError(props.error, field),
  })
}

/** The server never gives a secret back, and keeps it only for the account that it was given for. */
function Secret({ kept, ...props }: TextInputProps & { kept: boolean }): ReactNode {
  return (
    <TextInput
      description={t(kept ? 'secretKept' : 'secretHidden')}
      {...props}
      type="password"
      autoComplete="new-password"
      required={props.required && !kept}
    />
  )
}

export function SmtpFields(props: FieldsProps<'smtp'>): ReactNode {
  const { settings, stored, onChange, error } = props
  const bind = binder(props)
  const same =
    stored?.type === 'smtp' && stored.host === settings.host && stored.user === settings.user
  return (
    <>
      <Group gap="sm" align="flex-start" wrap="nowrap">
        <TextInput
          required
          flex={1}
          label={t('smtp.host')}
          placeholder="smtp.example.com"
          {...bind('host')}
        />
        <NumberInput
          hideControls
          allowDecimal={false}
          allowNegative={false}
          w={90}
          label={t('smtp.port')}
          placeholder={settings.security === 'tls' ? '465' : '587'}
          value={settings.port ?? ''}
          onChange={(port) =>
            onChange({ ...settings, port: port === '' ? undefined : Number(port) })
          }
          error={fieldError(error, 'port')}
        />
      </Group>
      <Select
        label={t('smtp.security')}
        data={(['auto', ...SECURITIES] as const).map((value) => ({
          value,
          label: t(`security.${value}`),
        }))}
        value={settings.security ?? 'auto'}
        onChange={(security) => onChange({ ...settings, security: oneOf(SECURITIES, security) })}
      />
      <TextInput label={t('smtp.user')} {...bind('user')} />
      <Secret
        kept={same && Boolean(stored.user)}
        required={Boolean(settings.user)}
        label={t('smtp.password')}
        {...bind('password')}
      />
    </>
  )
}

export function TwilioFields(props: FieldsProps<'twilio'>): ReactNode {
  const { settings, stored } = props
  const bind = binder(props)
  const kept =
    stored?.type === 'twilio' &&
    stored.accountSid === settings.accountSid &&
    stored.baseUrl === settings.baseUrl
  return (
    <>
      <TextInput
        required
        label={t('twilio.accountSid')}
        placeholder="AC…"
        {...bind('accountSid')}
      />
      <Secret required kept={kept} label={t('twilio.authToken')} {...bind('authToken')} />
      <TextInput
        required
        label={t('twilio.from')}
        description={t('twilio.fromHelp')}
        {...bind('from')}
      />
      <TextInput
        label={t('twilio.whatsappFrom')}
        description={t('twilio.whatsappHelp')}
        {...bind('whatsappFrom')}
      />
      <TextInput
        type="url"
        label={t('twilio.baseUrl')}
        description={t('twilio.baseUrlHelp')}
        {...bind('baseUrl')}
      />
    </>
  )
}

export function WebhookFields(props: FieldsProps<'webhook'>): ReactNode {
  return (
    <Secret
      kept={Boolean(props.stored)}
      label={t('webhook.secret')}
      description={t(props.stored ? 'secretKept' : 'webhook.secretHelp')}
      {...binder(props)('secret')}
    />
  )
}
