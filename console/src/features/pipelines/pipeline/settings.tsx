import { type ReactNode, use } from 'react'
import { Problem, ValueForm } from '../../../ui/index.ts'
import type { Entry, Step } from '../data.ts'
import {
  ChoiceField,
  NumberField,
  OwnFault,
  PhrasesField,
  ReadOnly,
  TextField,
} from '../editor/inputs.tsx'
import { at, type Part } from '../editor/part.ts'
import classes from '../pipelines.module.css'
import { t } from '../texts/index.ts'

interface SettingsProps {
  entry: Entry
  part: Part<Step['with']>
}

interface Described {
  properties?: Record<string, { default?: unknown; minimum?: number; maximum?: number }>
}

/** The built-in entries have forms in the reader's language. The rest follow their schema. */
export function Settings({ entry, part }: SettingsProps): ReactNode {
  const readOnly = use(ReadOnly)
  const schema = entry.settings as Described | null
  /** Until it is set, it shows what applies. */
  function setting<Value>(key: string): Part<Value | undefined> {
    const own = at(part, key)
    return { ...own, value: (own.value ?? schema?.properties?.[key]?.default) as Value }
  }
  const hint = (key: string): string => String(schema?.properties?.[key]?.default ?? '')
  const count = (key: 'maxPages' | 'maxCharacters', description?: string): ReactNode => {
    const { minimum: min = 0, maximum: max = 0 } = schema?.properties?.[key] ?? {}
    return (
      <NumberField
        part={at(part, key) as Part<number>}
        label={t(`setting.${key}`)}
        description={description}
        placeholder={hint(key)}
        allowDecimal={false}
        wrong={t('between', { min, max })}
      />
    )
  }
  if (entry.name === 'llm-classify' || entry.name === 'llm-extract') {
    return (
      <>
        {(['model', 'instructions'] as const).map((key) => (
          <TextField
            key={key}
            part={at(part, key) as Part<string>}
            label={t(`setting.${key}`)}
            description={t(`setting.${key}Help`)}
            placeholder={hint(key)}
          />
        ))}
        {count('maxCharacters', t('setting.maxCharactersHelp'))}
        <OwnFault part={part} wrong={t('setting.noModel')} />
      </>
    )
  }
  if (entry.name === 'split') {
    return (
      <>
        {count('maxPages')}
        <PhrasesField
          part={setting<string[]>('separators')}
          label={t('setting.separators')}
          description={t('setting.separatorsHelp')}
        />
      </>
    )
  }
  if (entry.name === 'ocr') {
    const engines = (['bundled', 'tesseract'] as const).map((value) => ({
      value,
      label: t(`setting.${value}`),
    }))
    return (
      <ChoiceField part={setting<string>('engine')} label={t('setting.engine')} data={engines} />
    )
  }
  if (!schema) return <OwnFault part={part} />
  return (
    <fieldset disabled={readOnly} className={classes.plain}>
      <ValueForm
        label={t('setting.title')}
        schema={schema}
        value={part.value ?? {}}
        onChange={(value) => part.set(value as Step['with'])}
        error={new Problem(422, { code: 'invalid', errors: part.faults })}
        field={part.path}
      />
    </fieldset>
  )
}
