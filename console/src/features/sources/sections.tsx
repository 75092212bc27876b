import { Fieldset, NativeSelect, PasswordInput, SimpleGrid, Text, TextInput } from '@mantine/core'
import { type ReactNode, useState } from 'react'
import { fieldError } from '../../ui/index.ts'
import { type Draft, type Editing, pairsFrom, typedFrom } from './data.ts'
import { t } from './texts/index.ts'

const AUTHS = ['none', 'bearer', 'header', 'basic', 'oauth'] as const

const EXAMPLES: Record<string, string> = {
  'webhook.reservationId': 'data.id',
  'request.url': 'https://pms.example/reservations/{id}',
  'request.header': 'X-Api-Key',
  'fields.arrival': 'checkIn',
  'fields.departure': 'checkOut',
  'fields.email': 'guest.email',
}

export function Section(props: { title: string; about?: string; children: ReactNode }): ReactNode {
  return (
    <Fieldset
      legend={props.title}
      variant="unstyled"
      styles={{ legend: { fontWeight: 600, marginBottom: 2 } }}
    >
      {props.about && (
        <Text size="sm" c="dimmed">
          {props.about}
        </Text>
      )}
      <SimpleGrid cols={{ base: 1, xs: 2 }} verticalSpacing="xs" mt="xs">
        {props.children}
      </SimpleGrid>
    </Fieldset>
  )
}

interface SettingProps extends Editing {
  group: 'webhook' | 'request' | 'fields'
  name: string
  label: string
  required?: boolean
}

/** One text inside a group of the settings. */
export function Setting({ draft, change, error, group, name, ...input }: SettingProps): ReactNode {
  const values: Record<string, unknown> = draft[group] ?? {}
  return (
    <TextInput
      {...input}
      placeholder={EXAMPLES[`${group}.${name}`]}
      spellCheck={false}
      autoCapitalize="off"
      autoComplete="off"
      value={String(values[name] ?? '')}
      onChange={({ target }) =>
        change({ [group]: { ...values, [name]: target.value || undefined } })
      }
      error={fieldError(error, `${group}.${name}`)}
    />
  )
}

/** A box for each of our ids, in which to type their words for it. */
export function Words(props: {
  ours: { value: string; label: string }[]
  words: Record<string, string> | undefined
  onChange: (words: Record<string, never>) => void
}): ReactNode {
  const [typed, setTyped] = useState(() => typedFrom(props.words))
  const pairs = pairsFrom(typed)
  const clashes = (id: string): boolean =>
    pairs.some(
      ([word, own]) => own === id && pairs.some(([same, other]) => same === word && other !== id),
    )
  return props.ours.map(({ value: id, label }) => (
    <TextInput
      key={id}
      label={label}
      value={typed.get(id) ?? ''}
      error={clashes(id) && t('repeated')}
      ref={(input) => input?.setCustomValidity(clashes(id) ? t('repeated') : '')}
      onChange={({ target }) => {
        const next = new Map(typed).set(id, target.value)
        setTyped(next)
        props.onChange(Object.fromEntries(pairsFrom(next)) as Record<string, never>)
      }}
    />
  ))
}

export function Access({ hasSecret, ...editing }: Editing & { hasSecret: boolean }): ReactNode {
  const { draft, change, error } = editing
  const { url, auth = 'none' } = draft.request ?? {}
  const setting = (name: string, label: string, required = true): ReactNode => (
    <Setting {...editing} group="request" name={name} label={label} required={required} />
  )
  const secret = (
    <PasswordInput
      label={t('request.secret')}
      required={!hasSecret}
      autoComplete="new-password"
      placeholder={hasSecret ? t('request.kept') : undefined}
      visibilityToggleButtonProps={{ 'aria-label': t('request.show') }}
      value={draft.secret ?? ''}
      onChange={({ target }) => change({ secret: target.value || undefined })}
      error={fieldError(error, 'secret')}
    />
  )
  if (draft.preset) {
    return (
      <Section title={t('apaleo.title')} about={t('apaleo.about')}>
        {setting('clientId', t('request.clientId'))}
        {secret}
      </Section>
    )
  }
  return (
    <Section title={t('request.title')} about={t('request.about')}>
      {setting('url', t('request.url'), false)}
      {url && (
        <>
          <NativeSelect
            label={t('request.auth')}
            data={AUTHS.map((value) => ({ value, label: t(`auth.${value}`) }))}
            value={auth}
            onChange={({ target }) =>
              change({ request: { url, auth: target.value as 'none' }, secret: undefined })
            }
          />
          {auth === 'header' && setting('header', t('request.header'))}
          {auth === 'oauth' && setting('tokenUrl', t('request.tokenUrl'))}
          {auth === 'oauth' && setting('clientId', t('request.clientId'))}
          {auth === 'basic' && setting('clientId', t('request.user'))}
          {auth !== 'none' && secret}
        </>
      )}
    </Section>
  )
}

/** Without what the form has hidden. */
export const toBody = (draft: Draft): Draft =>
  draft.preset || draft.request?.url ? draft : { ...draft, request: undefined, secret: undefined }
