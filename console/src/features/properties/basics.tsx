import { Select, type SelectProps, TextInput } from '@mantine/core'
import type { ReactNode } from 'react'
import { fieldError } from '../../ui/index.ts'
import type { FormProps } from './form.ts'
import { plain } from './names.ts'
import { type Choice, languageChoices, zoneChoices } from './places.ts'
import { t } from './texts/index.ts'

/** A long list, searched by any words of a label or value, with or without accents. */
export function SearchSelect(props: SelectProps & { data: Choice[] }): ReactNode {
  return (
    <Select
      searchable
      autoSelectOnBlur
      // Hundreds of hidden options would be drawn again at each key press in the form.
      comboboxProps={{ keepMounted: false }}
      selectFirstOptionOnChange
      nothingFoundMessage={t('nothingFound')}
      onFocus={({ target }) => target.select()}
      filter={({ search }) => {
        const words = plain(search).split(/\s+/)
        return props.data.filter(({ label, value }) =>
          words.every((word) => plain(`${label} ${value}`).includes(word)),
        )
      }}
      {...props}
    />
  )
}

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
