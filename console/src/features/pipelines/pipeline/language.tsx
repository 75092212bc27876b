import { Checkbox, Group, SimpleGrid } from '@mantine/core'
import { type ReactNode, use } from 'react'
import { Card } from '../../../ui/index.ts'
import { inOrder } from '../../properties/data.ts'
import { languageName } from '../../properties/places.ts'
import type { Pipeline } from '../data.ts'
import { ChoiceField, faultText, ReadOnly } from '../editor/inputs.tsx'
import { at, type Part } from '../editor/part.ts'
import { t } from '../texts/index.ts'

const LANGUAGES = ['spa', 'eng']
const LOCALES = (
  'es-MX es-ES es-AR es-BO es-CL es-CO es-CR es-DO es-EC es-GT es-HN es-NI es-PA es-PE es-PR es-PY ' +
  'es-SV es-US es-UY es-VE en-US en-GB en-AU en-CA en-IE en-IN en-NZ en-ZA ca-ES de-CH de-DE fr-CA ' +
  'fr-FR it-IT nl-NL pt-BR pt-PT'
).split(' ')

const SAMPLE_DAY = new Date(2027, 2, 31)

/** The sample says more than a locale's name does. */
function localeLabel(tag: string): string {
  const day = SAMPLE_DAY.toLocaleDateString(tag, {
    day: '2-digit',
    month: '2-digit',
    year: 'numeric',
  })
  return `${languageName(tag)} · ${day} · ${(12_345.67).toLocaleString(tag)}`
}

export function Language({ pipeline }: { pipeline: Part<Pipeline> }): ReactNode {
  const languages = at(pipeline, 'languages')
  const locale = at(pipeline, 'locale')
  const readOnly = use(ReadOnly)
  const chosen = languages.value ?? LANGUAGES
  const locales = [...new Set([...LOCALES, locale.value ?? []].flat())].map((value) => ({
    value,
    label: localeLabel(value),
  }))
  return (
    <Card title={t('language.title')}>
      <SimpleGrid cols={{ base: 1, sm: 2 }}>
        <Checkbox.Group
          label={t('language.languages')}
          description={t('language.languagesHelp')}
          value={chosen}
          error={faultText(languages.faults, t('language.wrong'))}
          onChange={(to) => readOnly || languages.set(to)}
        >
          <Group my={8}>
            {[...new Set([...LANGUAGES, ...chosen])].map((code) => (
              <Checkbox
                key={code}
                value={code}
                aria-readonly={readOnly}
                aria-invalid={languages.faults.length > 0}
                label={languageName(code.slice(0, 3))}
              />
            ))}
          </Group>
        </Checkbox.Group>
        <ChoiceField
          part={locale}
          label={t('language.locale')}
          description={t('language.localeHelp')}
          data={[
            { value: '', label: t('language.noLocale') },
            ...inOrder(locales, ({ label }) => label),
          ]}
        />
      </SimpleGrid>
    </Card>
  )
}
