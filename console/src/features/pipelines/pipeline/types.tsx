import { Box, Input, SimpleGrid } from '@mantine/core'
import type { ReactNode } from 'react'
import { Card } from '../../../ui/index.ts'
import { fieldName } from '../../documents/data.ts'
import type { DocumentType, Field, Pipeline } from '../data.ts'
import { CheckField, ChoiceField, PhrasesField, TextField } from '../editor/inputs.tsx'
import { IdField, isBlank, keyFrom, NameField } from '../editor/named.tsx'
import { at, type Part } from '../editor/part.ts'
import { Advanced } from '../editor/row.tsx'
import { Rows } from '../editor/rows.tsx'
import { typeName } from '../names.ts'
import { t } from '../texts/index.ts'

const KINDS = ['text', 'date', 'money', 'number', 'curp', 'rfc', 'clabe'] as const

export function Types({ pipeline }: { pipeline: Part<Pipeline> }): ReactNode {
  const list = at(pipeline, 'types')
  const all = list.value ?? []
  return (
    <Card title={t('types.title')} description={t('types.about')}>
      <Rows<DocumentType>
        list={list}
        summary={(type) => ({
          title: isBlank(type, 'type') ? t('types.new') : typeName(type),
          detail: t('types.fields', { count: type.fields?.length ?? 0 }),
        })}
        empty={t('types.empty')}
        add={t('types.add')}
        blank={() => ({ id: keyFrom('', 'type', all), keywords: [], fields: [] })}
      >
        {(type, isNew) => <TypeForm {...{ type, all, isNew }} />}
      </Rows>
      <Box mt="md">
        <CheckField
          part={at(pipeline, 'reviewUnclassified')}
          label={t('types.review')}
          description={t('types.reviewHelp')}
        />
      </Box>
    </Card>
  )
}

function TypeForm(props: {
  type: Part<DocumentType>
  all: DocumentType[]
  isNew: boolean
}): ReactNode {
  const { type } = props
  const fields = at(type, 'fields')
  const all = fields.value ?? []
  const [id, description] = [at(type, 'id'), at(type, 'description')]
  return (
    <>
      <NameField
        item={type}
        all={props.all}
        isNew={props.isNew}
        fallback="type"
        placeholder={props.isNew ? t('types.example') : typeName(type.value)}
      />
      <PhrasesField
        part={at(type, 'keywords')}
        label={t('types.keywords')}
        description={t('types.keywordsHelp')}
      />
      <Input.Label labelElement="div" mb={-6}>
        {t('fields.title')}
      </Input.Label>
      <Rows<Field>
        list={fields}
        summary={(field) => ({
          title:
            isBlank(field, 'field') && !field.labels?.length ? t('fields.new') : fieldName(field),
          detail: [t(`kind.${field.type ?? 'text'}`), field.required && t('fields.required')]
            .filter(Boolean)
            .join(' · '),
        })}
        empty={t('fields.empty')}
        add={t('fields.add')}
        blank={() => ({ id: keyFrom('', 'field', all), type: 'text', labels: [], required: false })}
      >
        {(field, isNew) => <FieldForm {...{ field, all, isNew }} />}
      </Rows>
      <Advanced parts={[id, description]}>
        <IdField part={id} description={t('types.idHelp')} />
        <TextField part={description} label={t('forModel')} description={t('forModelHelp')} />
      </Advanced>
    </>
  )
}

function FieldForm({
  field,
  all,
  isNew,
}: {
  field: Part<Field>
  all: Field[]
  isNew: boolean
}): ReactNode {
  const [id, pattern, description] = [
    at(field, 'id'),
    at(field, 'pattern'),
    at(field, 'description'),
  ]
  return (
    <>
      <SimpleGrid cols={{ base: 1, sm: 2 }} verticalSpacing="sm">
        <NameField
          item={field}
          {...{ all, isNew }}
          fallback="field"
          placeholder={isNew ? t('fields.example') : fieldName(field.value)}
        />
        <ChoiceField
          part={at(field, 'type')}
          label={t('fields.kind')}
          data={KINDS.map((value) => ({ value, label: t(`kind.${value}`) }))}
        />
      </SimpleGrid>
      <PhrasesField
        part={at(field, 'labels')}
        label={t('fields.labels')}
        description={t('fields.labelsHelp')}
      />
      <CheckField
        part={at(field, 'required')}
        label={t('fields.required')}
        description={t('fields.requiredHelp')}
      />
      <Advanced parts={[id, pattern, description]}>
        <TextField
          part={pattern}
          label={t('pattern')}
          description={t('fields.patternHelp')}
          wrong={t('patternWrong')}
          autoCapitalize="none"
          spellCheck={false}
        />
        <IdField part={id} description={t('fields.idHelp')} />
        <TextField part={description} label={t('forModel')} description={t('forModelHelp')} />
      </Advanced>
    </>
  )
}
