import { MultiSelect, NativeSelect, NumberInput, TagsInput, TextInput } from '@mantine/core'
import type { ReactNode } from 'react'
import { decimalMark, locale, type Schema } from '../../../../ui/index.ts'
import type { Condition } from '../../model/types.ts'
import { t as shared } from '../../texts/index.ts'
import { STATUSES, worded } from '../../words.ts'
import { useBuilder } from '../context.ts'
import { t } from '../texts/index.ts'
import { languageOptions } from './inputs.tsx'

export type FieldType = Schema<'TemplateVariable'>['type']

export function useFieldType(): (field: string) => FieldType | undefined {
  const { variables } = useBuilder()
  return (field) => variables.find(({ name }) => name === field)?.type
}

function optionsOf(field: string, held: string[]): { value: string; label: string }[] | undefined {
  const known = field === 'guest.language' ? languageOptions() : []
  if (field === 'reservation.status') {
    known.push(...STATUSES.map((value) => ({ value, label: worded('stay', value) })))
  }
  if (known.length === 0) return undefined
  const others = held.filter((value) => value && !known.some((each) => each.value === value))
  return [...known, ...others.map((value) => ({ value, label: value }))]
}

interface ValueFieldProps {
  field: string
  label?: string
  'aria-label'?: string
  error?: string
  many?: boolean
  value: Condition['value']
  onChange: (value: Condition['value']) => void
}

/** The input that suits a field of the guest or the reservation. */
export function ValueField({ field, many, value, onChange, ...input }: ValueFieldProps): ReactNode {
  const type = useFieldType()(field)
  const { readOnly } = useBuilder()
  const held = [value ?? []].flat().map(String)
  const [text = ''] = held
  const options = optionsOf(field, held)
  const blank = { value: '', label: t('input.choose') }
  if (many) {
    const list = { ...input, value: held, onChange, readOnly }
    if (options) return <MultiSelect {...list} data={options} />
    return <TagsInput {...list} placeholder={t('condition.several')} maxTags={200} />
  }
  if (options) {
    return (
      <NativeSelect
        {...input}
        data={[blank, ...options]}
        value={text}
        onChange={({ target }) => onChange(target.value)}
      />
    )
  }
  if (type === 'boolean') {
    return (
      <NativeSelect
        {...input}
        data={[
          blank,
          { value: 'true', label: shared('phrase.yes') },
          { value: 'false', label: shared('phrase.no') },
        ]}
        value={text}
        onChange={({ target }) => onChange(target.value ? target.value === 'true' : undefined)}
      />
    )
  }
  if (type === 'number') {
    return (
      <NumberInput
        {...input}
        hideControls
        decimalSeparator={decimalMark(locale())}
        value={typeof value === 'number' ? value : text}
        onValueChange={({ floatValue }, { source }) => source === 'event' && onChange(floatValue)}
      />
    )
  }
  const isDate = type === 'date' || type === 'time'
  return (
    <TextInput
      {...input}
      type={isDate ? 'date' : 'text'}
      maxLength={500}
      value={isDate ? text.slice(0, 10) : text}
      onChange={({ target }) => onChange(target.value)}
    />
  )
}
