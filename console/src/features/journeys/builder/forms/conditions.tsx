import { Box, Group, NativeSelect, Stack, TextInput } from '@mantine/core'
import { IconX } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import { type Condition, LIMITS } from '../../model/types.ts'
import { t as shared } from '../../texts/index.ts'
import { fieldLabel } from '../../words.ts'
import classes from '../builder.module.css'
import { useBuilder } from '../context.ts'
import { t } from '../texts/index.ts'
import { AddButton, type At, Findings, IconButton, useErrorAt } from './parts.tsx'
import { type FieldType, useFieldType, ValueField } from './value-field.tsx'

type Op = Condition['op']

/** What comes before a name that only the hotel system knows. */
const CUSTOM = {
  guest: 'guest.attributes.',
  reservation: 'reservation.attributes.',
  event: 'event.data.',
}
const GROUPS = ['guest', 'reservation', 'property', 'event'] as const

const ORDER: Op[] = ['gt', 'gte', 'lt', 'lte']
const TEXT: Op[] = ['in', 'notIn', 'contains', 'notContains']

function opsFor(type: FieldType | undefined): Op[] {
  if (type === 'boolean') return ['eq']
  const own =
    type === undefined ? [...TEXT, ...ORDER] : ['text', 'url'].includes(type) ? TEXT : ORDER
  return ['eq', 'ne', ...own, 'exists', 'notExists']
}

const takesList = (op: Op): boolean => op === 'in' || op === 'notIn'
const takesNothing = (op: Op): boolean => op === 'exists' || op === 'notExists'

function withOp({ field, value }: Condition, op: Op): Condition {
  const values = [value ?? []].flat().filter((each) => each !== '')
  return takesNothing(op) ? { field, op } : { field, op, value: takesList(op) ? values : values[0] }
}

function Row(props: {
  at: At
  condition: Condition
  onChange: (condition: Condition) => void
}): ReactNode {
  const { at, condition, onChange } = props
  const { field, op, value } = condition
  const names = useBuilder().variables.map(({ name }) => name)
  const type = useFieldType()(field)
  const fieldError = useErrorAt({ ...at, field: `${at.field}.field` })
  const valueError = useErrorAt({ ...at, field: `${at.field}.value` })
  const prefix = Object.values(CUSTOM).find((each) => field.startsWith(each))
  const groups = GROUPS.map((group) => ({
    group: t(`group.${group}`),
    items: [
      ...names
        .filter((name) => name.startsWith(`${group}.`))
        .map((name) => ({ value: name, label: fieldLabel(name) })),
      ...(group === 'property' ? [] : [{ value: CUSTOM[group], label: t(`custom.${group}`) }]),
    ],
  }))
  const isDate = type === 'date' || type === 'time'
  const opLabel = (each: Op): string =>
    isDate && ORDER.includes(each) ? t(`dateOp.${each as 'gt'}`) : shared(`op.${each}`)
  return (
    <Stack gap={6} flex={1} miw={0}>
      <NativeSelect
        aria-label={t('condition.field')}
        data={prefix || type ? groups : [{ value: field, label: field }, ...groups]}
        value={prefix ?? field}
        error={fieldError}
        onChange={({ target }) => onChange({ field: target.value, op: 'eq' })}
      />
      {prefix && (
        <TextInput
          aria-label={t('condition.name')}
          placeholder={t('condition.name')}
          maxLength={150}
          value={field.slice(prefix.length)}
          error={field === prefix && t('condition.needsName')}
          onChange={({ target }) => onChange({ ...condition, field: prefix + target.value })}
        />
      )}
      <Group gap={6} align="flex-start">
        <NativeSelect
          flex="1 1 7rem"
          aria-label={t('condition.op')}
          data={[...new Set([...opsFor(type), op])].map((each) => ({
            value: each,
            label: opLabel(each),
          }))}
          value={op}
          onChange={({ target }) => onChange(withOp(condition, target.value as Op))}
        />
        {!takesNothing(op) && (
          <Box flex="2 1 8rem" miw={0}>
            <ValueField
              aria-label={t('condition.value')}
              field={field}
              many={takesList(op)}
              value={value}
              error={valueError}
              onChange={(next) => onChange({ ...condition, value: next })}
            />
          </Box>
        )}
      </Group>
    </Stack>
  )
}

export function Conditions(props: {
  at: At
  value: Condition[] | undefined
  onChange: (conditions: Condition[]) => void
}): ReactNode {
  const { at, value: conditions = [], onChange } = props
  return (
    <Stack gap="xs">
      {conditions.map((condition, index) => (
        <Group
          key={index}
          role="group"
          aria-label={t('condition.number', { number: index + 1 })}
          className={classes.box}
          gap={4}
          align="flex-start"
          wrap="nowrap"
        >
          <Row
            at={{ ...at, field: `${at.field}.${index}` }}
            condition={condition}
            onChange={(next) => onChange(conditions.with(index, next))}
          />
          <IconButton
            label={t('condition.remove')}
            icon={IconX}
            onClick={() => onChange(conditions.toSpliced(index, 1))}
          />
        </Group>
      ))}
      <Findings {...at} errors="exact" />
      <AddButton
        label={t('condition.add')}
        disabled={conditions.length >= LIMITS.conditions}
        onClick={() => onChange([...conditions, { field: 'reservation.status', op: 'eq' }])}
      />
    </Stack>
  )
}
