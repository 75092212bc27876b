import { TextInput } from '@mantine/core'
import type { ReactNode } from 'react'
import { fieldError, SearchSelect } from '../../ui/index.ts'
import type { FormProps } from './form.ts'
import { languageChoices, zoneChoices } from './places.ts'
import { t } from './texts/index.ts'

export function NameField({
  form,
  change,
  error,
  taken,
}: FormProps & { taken: boolean }): ReactNode {
  return (
    <TextInput
      data-autofocus
      required
      maxLength={200}
      label={t('name')}
      description={t('nameHelp')}
      value={form.name}
      onChange={({ target }) => change({ name: target.value })}
      error={taken ? t('taken') : fieldError(error, 'name')}
    />
  )
}

export function PlaceFields({ form, change, error }: FormProps): ReactNode {
  return (
    <>
      <SearchSelect
        required
        label={t('timeZone')}
        description={t('timeZoneHelp')}
        data={zoneChoices(form.timeZone)}
        value={form.timeZone}
        onChange={(timeZone) => timeZone && change({ timeZone })}
        error={fieldError(error, 'timeZone')}
      />
      <SearchSelect
        required
        label={t('language')}
        description={t('languageHelp')}
        data={languageChoices(form.language)}
        value={form.language}
        onChange={(language) => language && change({ language })}
      />
    </>
  )
}

export function SenderField({ form, change, error }: FormProps): ReactNode {
  return (
    <TextInput
      required
      inputMode="email"
      label={t('from')}
      description={t('fromHelp')}
      value={form.from}
      onChange={({ target }) => change({ from: target.value })}
      error={fieldError(error, 'from') && t('notAnAddress')}
    />
  )
}
