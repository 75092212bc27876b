import { MultiSelect, SimpleGrid } from '@mantine/core'
import { type ReactNode, use } from 'react'
import { Card } from '../../../ui/index.ts'
import type { DossierType, Rule } from '../data.ts'
import {
  CheckField,
  ChoiceField,
  faultText,
  NumberField,
  ReadOnly,
  TextField,
} from '../editor/inputs.tsx'
import { IdField, keyFrom } from '../editor/named.tsx'
import { at, type Part } from '../editor/part.ts'
import { Advanced } from '../editor/row.tsx'
import { Rows } from '../editor/rows.tsx'
import { fieldsOf, type Names, ruleText, useNames } from '../names.ts'
import { t } from '../texts/index.ts'
import { CHECKS, type Check, pathsFor, withCheck } from './rule-model.ts'

const TWO = { cols: { base: 1, sm: 2 }, verticalSpacing: 'sm' }

type Of<Which extends Check> = Part<Extract<Rule, { check: Which }>>

export function Rules({ type }: { type: Part<DossierType> }): ReactNode {
  const names = useNames()
  const list = at(type, 'rules')
  const known = pathsFor('present', names)
  return (
    <Card title={t('rules.title')} description={t('rules.about')}>
      <Rows<Rule>
        list={list}
        summary={(rule) => ({
          title: rule.name ?? ruleText(rule, names),
          detail: rule.knockOut
            ? t('rules.knocksOut')
            : t('rules.weighs', { weight: rule.weight ?? 1 }),
          warning:
            names.ready &&
            fieldsOf(rule).some((path) => !known.includes(path)) &&
            t('rules.unread'),
        })}
        empty={t('rules.empty')}
        add={t('rules.add')}
        blank={() => ({
          id: keyFrom('', 'rule', list.value ?? []),
          check: 'present',
          field: '',
          weight: 1,
          knockOut: false,
        })}
      >
        {(rule, isNew) => <RuleForm {...{ rule, names, isNew }} />}
      </Rows>
    </Card>
  )
}

function RuleForm({
  rule,
  names,
  isNew,
}: {
  rule: Part<Rule>
  names: Names
  isNew: boolean
}): ReactNode {
  const { check } = rule.value
  const id = at(rule, 'id')
  const documents = at(rule as Of<'present'>, 'documents')
  return (
    <>
      <SimpleGrid {...TWO}>
        <ChoiceField<Check>
          part={{
            ...at(rule, 'check'),
            set: (to: Check) => rule.set(withCheck(rule.value, to, names)),
          }}
          label={t('rules.check')}
          autoFocus={isNew}
          data={CHECKS.map((value) => ({ value, label: t(`check.${value}`) }))}
        />
        <Fields {...{ rule, names }} />
        <Figures rule={rule} />
        {check !== 'equal' && (
          <ChoiceField
            part={{ ...documents, value: documents.value ?? 'all' }}
            label={t('rules.documents')}
            data={(['all', 'any'] as const).map((value) => ({ value, label: t(`rules.${value}`) }))}
          />
        )}
      </SimpleGrid>
      <SimpleGrid {...TWO}>
        <NumberField
          part={at(rule, 'weight')}
          label={t('rules.weight')}
          description={t('rules.weightHelp')}
          placeholder="1"
          wrong={t('between', { min: 0, max: 1000 })}
        />
        <TextField
          part={at(rule, 'name')}
          label={t('rules.name')}
          description={t('rules.nameHelp')}
          placeholder={fieldsOf(rule.value).length > 0 ? ruleText(rule.value, names) : ''}
          maxLength={200}
        />
      </SimpleGrid>
      <CheckField
        part={at(rule, 'knockOut')}
        label={t('rules.knockOut')}
        description={t('rules.knockOutHelp')}
      />
      <Advanced parts={[id]}>
        <IdField part={id} description={t('rules.idHelp')} />
      </Advanced>
    </>
  )
}

function Fields({ rule, names }: { rule: Part<Rule>; names: Names }): ReactNode {
  const readOnly = use(ReadOnly)
  const paths = new Set([...pathsFor(rule.value.check, names), ...fieldsOf(rule.value)])
  const data = [...paths].map((value) => ({ value, label: names.field(value) }))
  if (rule.value.check !== 'equal') {
    return (
      <ChoiceField
        part={at(rule as Of<'present'>, 'field')}
        label={t('rules.field')}
        wrong={t('rules.fieldWrong')}
        data={[{ value: '', label: t(data.length > 0 ? 'choose' : 'rules.noField') }, ...data]}
      />
    )
  }
  const fields = at(rule as Of<'equal'>, 'fields')
  return (
    <MultiSelect
      label={t('rules.fields')}
      comboboxProps={{ keepMounted: false }}
      {...{ data, readOnly }}
      value={fields.value}
      error={faultText(fields.faults, t('rules.fieldsWrong'))}
      onChange={fields.set}
    />
  )
}

/** What the field is held against. */
function Figures({ rule }: { rule: Part<Rule> }): ReactNode {
  const { check } = rule.value
  if (check === 'maxAge') {
    return (
      <NumberField
        part={at(rule as Of<'maxAge'>, 'days')}
        label={t('rules.days')}
        allowDecimal={false}
        wrong={t('between', { min: 0, max: 50_000 })}
      />
    )
  }
  if (check === 'matches') {
    return (
      <TextField
        part={at(rule as Of<'matches'>, 'pattern')}
        label={t('pattern')}
        placeholder={t('rules.patternExample')}
        wrong={t('patternWrong')}
        autoCapitalize="none"
        spellCheck={false}
      />
    )
  }
  if (check !== 'range') return null
  const range = rule as Of<'range'>
  const currency = at(range, 'currency')
  return (
    <>
      {(['min', 'max'] as const).map((end) => {
        const bound = at(range, end)
        const value = bound.value === undefined ? undefined : Number(bound.value)
        return (
          <NumberField
            key={end}
            part={{ ...bound, value }}
            label={t(`rules.${end}`)}
            wrong={t(`rules.${end}Wrong`)}
          />
        )
      })}
      <TextField
        part={{ ...currency, set: (code?: string) => currency.set(code?.toUpperCase()) }}
        label={t('rules.currency')}
        placeholder={t('rules.anyCurrency')}
        wrong={t('rules.currencyWrong')}
        maxLength={3}
      />
    </>
  )
}
