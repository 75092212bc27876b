import { Button, NativeSelect, SimpleGrid, Stack } from '@mantine/core'
import { type ReactNode, useState } from 'react'
import { Card, Notice } from '../../ui/index.ts'
import type { Editing, Field } from './data.ts'
import { en } from './texts/en.ts'
import { t } from './texts/index.ts'

export const FIELDS = Object.keys(en.field) as Field[]

const REQUIRED: Field[] = ['reservationId', 'arrival', 'departure']
const USUAL: Field[] = [...REQUIRED, 'status', 'email', 'marketing']

export function Mapping({ preview, settings: { columns }, change }: Editing): ReactNode {
  const [all, setAll] = useState(false)
  // As it was at first, so that a select does not vanish when it is emptied.
  const [first] = useState(columns)
  const usual = first.firstName === undefined ? [...USUAL, 'name'] : USUAL
  const shown = FIELDS.filter((field) => all || usual.includes(field) || field in first)
  const options = preview.columns.map(({ name }) => ({ value: name, label: name }))
  const example = (field: Field): string | undefined =>
    preview.columns.find(({ name }) => name === columns[field])?.example ?? undefined
  return (
    <Card title={t('mapping.title')} description={t('mapping.about')}>
      <Stack>
        <SimpleGrid cols={{ base: 1, xs: 2, md: 4 }} verticalSpacing="sm">
          {shown.map((field) => (
            <NativeSelect
              key={field}
              label={t(`field.${field}`)}
              required={REQUIRED.includes(field)}
              data={[{ value: '', label: t('mapping.none') }, ...options]}
              value={columns[field] ?? ''}
              onChange={({ target }) =>
                change({ columns: { ...columns, [field]: target.value || undefined } })
              }
              description={example(field)}
              descriptionProps={{ style: { overflowWrap: 'anywhere' } }}
              error={REQUIRED.includes(field) && !columns[field] && t('mapping.needed')}
              inputWrapperOrder={['label', 'input', 'description', 'error']}
            />
          ))}
        </SimpleGrid>
        {!all && (
          <Button variant="default" size="xs" mr="auto" onClick={() => setAll(true)}>
            {t('mapping.more')}
          </Button>
        )}
        {!columns.email && !columns.phone && <Notice tone="warn">{t('mapping.noAddress')}</Notice>}
        {!columns.status && <Notice tone="warn">{t('mapping.noStatus')}</Notice>}
        {!columns.marketing && <Notice tone="neutral">{t('mapping.noMarketing')}</Notice>}
      </Stack>
    </Card>
  )
}
