import { Divider, NativeSelect, TextInput } from '@mantine/core'
import { type ReactNode, useState } from 'react'
import { languageName } from '../../../properties/places.ts'
import { durationOf, spanOf } from '../../model/duration.ts'
import { type Definition, LIMITS } from '../../model/types.ts'
import { useBuilder } from '../context.ts'
import { t } from '../texts/index.ts'
import { Conditions } from './conditions.tsx'
import { languageOptions, SpanField } from './inputs.tsx'
import { Editable, Findings, Section } from './parts.tsx'

export function SettingsForm(): ReactNode {
  const { journey, property, edit } = useBuilder()
  const { name, language, exit, maxLateness = '24h' } = journey
  const set = (fields: Partial<Definition>): void =>
    edit((now) => ({ ...now, ...fields }), Object.keys(fields).join())
  // A journey with no name cannot be saved, so it keeps the last one.
  const [blank, setBlank] = useState<string>()
  return (
    <Editable>
      <TextInput
        label={t('settings.name')}
        maxLength={LIMITS.name}
        value={blank ?? name}
        error={blank !== undefined && t('settings.needsName')}
        onChange={({ target: { value } }) => {
          setBlank(value.trim() ? undefined : value)
          if (value.trim()) set({ name: value })
        }}
        onBlur={() => setBlank(undefined)}
      />
      <NativeSelect
        label={t('settings.language')}
        description={t('settings.languageMeans')}
        data={[
          { value: '', label: t('settings.hotels', { language: languageName(property.language) }) },
          ...languageOptions(language ?? property.language),
        ]}
        value={language ?? ''}
        onChange={({ target }) => set({ language: target.value || undefined })}
      />
      <Divider />
      <Section title={t('settings.exit')} about={t('settings.exitMeans')}>
        <NativeSelect
          label={t('settings.onCancel')}
          data={[
            { value: '', label: t('settings.cancelUsual') },
            { value: 'true', label: t('settings.cancelLeaves') },
            { value: 'false', label: t('settings.cancelStays') },
          ]}
          value={String(exit?.onCancel ?? '')}
          onChange={({ target: { value } }) =>
            set({ exit: { ...exit, onCancel: value ? value === 'true' : undefined } })
          }
        />
        <Findings field="exit.onCancel" errors="all" />
        <Conditions
          at={{ field: 'exit.when' }}
          value={exit?.when}
          onChange={(when) => set({ exit: { ...exit, when: when.length > 0 ? when : undefined } })}
        />
      </Section>
      <Divider />
      <Section title={t('settings.late')} about={t('settings.lateMeans')}>
        <SpanField
          label={t('settings.lateness')}
          value={spanOf(maxLateness)}
          onChange={(span) => set({ maxLateness: durationOf(span) })}
        />
        <Findings field="maxLateness" errors="all" />
      </Section>
    </Editable>
  )
}
