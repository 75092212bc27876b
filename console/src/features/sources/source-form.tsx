import { NativeSelect, SimpleGrid, TextInput } from '@mantine/core'
import { type ReactNode, useState } from 'react'
import { ActionDialog, fieldError, newId, plain, useFilters, useMaking } from '../../ui/index.ts'
import { FIELDS } from '../imports/mapping.tsx'
import { t as shared } from '../imports/texts/index.ts'
import { STATUSES, worded } from '../journeys/words.ts'
import { useHotelOptions } from '../properties/data.ts'
import { type Draft, draftOf, type Editing, type Source } from './data.ts'
import { Access, Section, Setting, toBody, Words } from './sections.tsx'
import { t } from './texts/index.ts'

interface SourceFormProps {
  all: Source[]
  /** The one to change. Without it, the form makes a new one. */
  source?: Source
  onClose: () => void
}

export function SourceForm({ all, source, onClose }: SourceFormProps): ReactNode {
  const [, setFilters] = useFilters()
  const options = useHotelOptions()
  const [draft, setDraft] = useState<Draft>(
    source ? draftOf(source) : { name: 'Apaleo', preset: 'apaleo' },
  )
  const change: Editing['change'] = (changes) => setDraft({ ...draft, ...changes })
  const { make, lostId } = useMaking(draft)
  const taken =
    !source && all.some(({ id, name }) => id !== lostId && plain(name) === plain(draft.name))
  const choose = (isApaleo: boolean): void =>
    setDraft({
      name: ['', 'Apaleo'].includes(draft.name) ? (isApaleo ? 'Apaleo' : '') : draft.name,
      preset: isApaleo ? 'apaleo' : undefined,
      properties: draft.properties,
    })
  return (
    <ActionDialog
      size={640}
      title={t(source ? 'editTitle' : 'new')}
      submit={t('save')}
      disabled={taken}
      act={(api) =>
        make(
          async () => source?.id ?? newId(api, '/sources', draft.name, 'source'),
          (id) => api.put('/sources/{id}', { path: { id }, body: toBody(draft) }),
        )
      }
      done={source && t('saved')}
      onDone={({ id }) => setFilters({ id })}
      onClose={onClose}
    >
      {(error) => (
        <>
          <SimpleGrid cols={{ base: 1, xs: 2 }} verticalSpacing="xs">
            <NativeSelect
              label={t('system')}
              disabled={Boolean(source)}
              data={[
                { value: 'apaleo', label: 'Apaleo' },
                { value: '', label: t('other') },
              ]}
              value={draft.preset ?? ''}
              onChange={({ target }) => choose(target.value === 'apaleo')}
            />
            <TextInput
              required
              label={t('name')}
              value={draft.name}
              onChange={({ target }) => change({ name: target.value })}
              error={taken ? t('taken') : fieldError(error, 'name')}
            />
          </SimpleGrid>
          {!draft.preset && <Webhook {...{ draft, change, error }} />}
          <Access {...{ draft, change, error }} hasSecret={source?.hasSecret ?? false} />
          {!draft.preset && <Fields {...{ draft, change, error }} />}
          <Section title={t('hotels.title')} about={t('hotels.about')}>
            <Words
              ours={options}
              words={draft.properties}
              onChange={(properties) => change({ properties })}
            />
            {!draft.preset && (
              <NativeSelect
                label={t('hotels.fallback')}
                data={[{ value: '', label: t('hotels.none') }, ...options]}
                value={draft.property ?? ''}
                onChange={({ target }) => change({ property: target.value || undefined })}
                error={fieldError(error, 'property')}
              />
            )}
          </Section>
        </>
      )}
    </ActionDialog>
  )
}

function Webhook(editing: Editing): ReactNode {
  return (
    <Section title={t('webhook.title')} about={t('paths')}>
      {(['reservationId', 'property', 'id', 'type', 'items'] as const).map((name) => (
        <Setting
          {...editing}
          key={name}
          group="webhook"
          name={name}
          label={t(`webhook.${name}`)}
          required={name === 'reservationId' && !editing.draft.fields?.reservationId}
        />
      ))}
    </Section>
  )
}

function Fields(editing: Editing): ReactNode {
  const { draft, change } = editing
  const fields = [
    ...FIELDS.filter((name) => name !== 'reservationId').map((name) => ({
      name,
      label: shared(`field.${name}`),
    })),
    ...(['bookedAt', 'modifiedAt'] as const).map((name) => ({ name, label: t(`fields.${name}`) })),
  ]
  const orders = (['dmy', 'mdy'] as const).map((value) => ({
    value,
    label: shared(`dates.${value}`),
  }))
  const statuses = STATUSES.map((value) => ({ value, label: worded('stay', value) }))
  return (
    <>
      <Section title={t('fields.title')}>
        {fields.map((field) => (
          <Setting
            {...editing}
            {...field}
            key={field.name}
            group="fields"
            required={['arrival', 'departure'].includes(field.name)}
          />
        ))}
        <NativeSelect
          label={t('fields.order')}
          data={[{ value: '', label: t('fields.noOrder') }, ...orders]}
          value={draft.dateOrder ?? ''}
          onChange={({ target }) => change({ dateOrder: (target.value || undefined) as 'dmy' })}
        />
      </Section>
      <Section title={t('statuses.title')} about={t('statuses.about')}>
        <Words
          ours={statuses}
          words={draft.statuses}
          onChange={(words) => change({ statuses: words })}
        />
      </Section>
    </>
  )
}
