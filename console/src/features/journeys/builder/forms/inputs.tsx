import { Group, NativeSelect, NumberInput, type NumberInputProps, TextInput } from '@mantine/core'
import { type ReactNode, useState } from 'react'
import { decimalMark, locale } from '../../../../ui/index.ts'
import { languageName } from '../../../properties/places.ts'
import { type Span, UNIT_MS, type Unit } from '../../model/duration.ts'
import { LIMITS } from '../../model/types.ts'
import { EVENTS, worded } from '../../words.ts'
import { t } from '../texts/index.ts'
import { type At, Findings, useErrorAt } from './parts.tsx'

type NumberFieldProps = Omit<NumberInputProps, 'value' | 'onChange'> & {
  value: number
  min: number
  max: number
  onChange: (value: number) => void
}

/** What is half typed or out of range stays in the field, as a draft that held it could not be saved. */
export function NumberField({ value, onChange, ...input }: NumberFieldProps): ReactNode {
  const [typed, setTyped] = useState<string | number>()
  const { min, max } = input
  const fits = (given: string | number): boolean =>
    given !== '' && Number(given) >= min && Number(given) <= max
  return (
    <NumberInput
      hideControls
      allowNegative={false}
      clampBehavior="none"
      decimalScale={0}
      decimalSeparator={decimalMark(locale())}
      {...input}
      value={typed ?? value}
      error={typed !== undefined && !fits(typed) && t('input.between', { min, max })}
      onChange={(given) => {
        if (given === value && typed === undefined) return
        setTyped(given)
        if (fits(given)) onChange(Number(given))
      }}
      onBlur={() => setTyped(undefined)}
    />
  )
}

export function SpanField(props: {
  label: string
  value: Span
  onChange: (span: Span) => void
}): ReactNode {
  const { label, value, onChange } = props
  const most = (unit: Unit): number => (LIMITS.days * UNIT_MS.d) / UNIT_MS[unit]
  const units = [...new Set<Unit>(['m', 'h', 'd', value.unit])]
  return (
    <Group gap="xs" align="flex-start" grow>
      <NumberField
        label={label}
        min={0.01}
        max={most(value.unit)}
        decimalScale={2}
        value={value.amount}
        onChange={(amount) => onChange({ ...value, amount })}
      />
      <NativeSelect
        label={t('input.unit')}
        data={units.map((unit) => ({ value: unit, label: t(`unit.${unit}`) }))}
        value={value.unit}
        onChange={({ target }) => {
          const unit = target.value as Unit
          onChange({ unit, amount: Math.min(value.amount, most(unit)) })
        }}
      />
    </Group>
  )
}

const COMMON_LANGUAGES =
  'es en ca eu gl de fr it pt nl sv da nb fi pl cs ro el tr ru uk ar he zh ja ko'

export function languageOptions(...also: string[]): { value: string; label: string }[] {
  const tags = new Set([...COMMON_LANGUAGES.split(' '), ...also])
  return [...tags].map((value) => ({ value, label: languageName(value) }))
}

const CUSTOM = '*'

export function EventField(props: {
  at: At
  value: string
  onChange: (event: string) => void
}): ReactNode {
  const { at, value, onChange } = props
  const [wantsCustom, setWantsCustom] = useState(false)
  const isCustom = wantsCustom || (value !== '' && !EVENTS.includes(value))
  const error = useErrorAt(at)
  return (
    <>
      <NativeSelect
        label={t('input.event')}
        data={[
          { value: '', label: t('input.choose'), disabled: true },
          ...EVENTS.map((event) => ({ value: event, label: worded('event', event) })),
          { value: CUSTOM, label: t('input.customEvent') },
        ]}
        value={isCustom ? CUSTOM : value}
        error={!isCustom && error}
        onChange={({ target }) => {
          setWantsCustom(target.value === CUSTOM)
          onChange(target.value === CUSTOM ? '' : target.value)
        }}
      />
      {isCustom && (
        <TextInput
          label={t('input.eventName')}
          description={t('input.eventNameMeans')}
          maxLength={100}
          value={value}
          error={error}
          onChange={({ target }) => onChange(target.value)}
        />
      )}
      <Findings {...at} />
    </>
  )
}
