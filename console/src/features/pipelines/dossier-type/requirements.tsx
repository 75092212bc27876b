import { MultiSelect, SimpleGrid } from '@mantine/core'
import { type ReactNode, use } from 'react'
import { Card } from '../../../ui/index.ts'
import type { DossierType, Requirement } from '../data.ts'
import { faultText, NumberField, ReadOnly, TextField } from '../editor/inputs.tsx'
import { at, type Part } from '../editor/part.ts'
import { Rows } from '../editor/rows.tsx'
import { type Names, requirementText, useNames } from '../names.ts'
import { t } from '../texts/index.ts'

const typesOf = ({ type, anyOf = [] }: Requirement): string[] => (type ? [type] : anyOf)

export function Requirements({ type }: { type: Part<DossierType> }): ReactNode {
  const names = useNames()
  const isUnread = (id: string): boolean =>
    names.ready && !names.types.some((each) => each.id === id)
  return (
    <Card title={t('requires.title')} description={t('requires.about')}>
      <Rows<Requirement>
        list={at(type, 'requires')}
        summary={(each) => ({
          title: requirementText(each, names) || t('requires.new'),
          detail: t('requires.count', { count: each.count ?? 1 }),
          warning: typesOf(each).some(isUnread) && t('requires.unread'),
        })}
        empty={t('requires.empty')}
        add={t('requires.add')}
        blank={() => ({ anyOf: [], count: 1 })}
      >
        {(wanted, isNew) => <RequirementForm {...{ wanted, names, isNew }} />}
      </Rows>
    </Card>
  )
}

function RequirementForm({
  wanted,
  names,
  isNew,
}: {
  wanted: Part<Requirement>
  names: Names
  isNew: boolean
}): ReactNode {
  const chosen = typesOf(wanted.value)
  const ids = [...new Set([...names.types.map(({ id }) => id), ...chosen])]
  const { type, anyOf, ...rest } = wanted.value
  return (
    <>
      <MultiSelect
        label={t('requires.types')}
        description={t('requires.typesHelp')}
        readOnly={use(ReadOnly)}
        autoFocus={isNew}
        comboboxProps={{ keepMounted: false }}
        data={ids.map((value) => ({ value, label: names.type(value) }))}
        value={chosen}
        error={
          chosen.length === 0 && faultText(at(wanted, 'anyOf').faults, t('requires.typesWrong'))
        }
        onChange={(to) =>
          wanted.set(to.length === 1 ? { ...rest, type: to[0] } : { ...rest, anyOf: to })
        }
      />
      <SimpleGrid cols={{ base: 1, sm: 2 }} verticalSpacing="sm">
        <NumberField
          part={at(wanted, 'count')}
          label={t('requires.howMany')}
          placeholder="1"
          allowDecimal={false}
          wrong={t('between', { min: 1, max: 100 })}
        />
        <TextField
          part={at(wanted, 'name')}
          label={t('requires.name')}
          placeholder={requirementText({ type, anyOf }, names)}
          maxLength={200}
        />
      </SimpleGrid>
    </>
  )
}
