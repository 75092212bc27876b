import { Box, Group } from '@mantine/core'
import { IconX } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import { LIMITS, type StepOf } from '../../model/types.ts'
import { t } from '../texts/index.ts'
import { AddButton, Hint, IconButton } from './parts.tsx'
import { TemplateField } from './template-field.tsx'

export type GuestStep = StepOf<'email' | 'sms' | 'whatsapp'>

/** What a message has once for each language. */
export interface Wording {
  subject?: string
  body?: string
  template?: string
  variables?: Record<string, string>
}

export function wordingOf({ subject, body, template, variables }: Wording): Wording {
  return { subject, body, template, variables }
}

export function MessageText(props: {
  step: GuestStep
  /** Where this wording is in the step: nothing, or `translations.en.`. */
  prefix: string
  wording: Wording
  onChange: (fields: Wording) => void
}): ReactNode {
  const { step, prefix, wording, onChange } = props
  const at = (field: string): { stepId: string; field: string } => ({
    stepId: step.id,
    field: prefix + field,
  })
  const text = (field: 'subject' | 'body' | 'template') =>
    ({
      at: at(field),
      label: t(`message.${field}`),
      value: wording[field] ?? '',
      onChange: (value: string) => onChange({ [field]: value }),
    }) as const
  if (step.type === 'sms') return <TemplateField {...text('body')} rows={4} limit={LIMITS.sms} />
  if (step.type === 'email') {
    return (
      <>
        <TemplateField {...text('subject')} limit={LIMITS.subject} />
        <TemplateField {...text('body')} rows={5} limit={LIMITS.body} markdown />
      </>
    )
  }
  const variables = wording.variables ?? step.variables ?? {}
  const names = Object.keys(variables)
  const next = Math.max(0, ...names.map((name) => Number(name) || 0)) + 1
  return (
    <>
      <TemplateField
        {...text('template')}
        description={t('message.templateMeans')}
        only="none"
        limit={64}
      />
      {Object.entries(variables).map(([name, value]) => (
        <Group key={name} gap={4} align="flex-start" wrap="nowrap">
          <Box flex={1} miw={0}>
            <TemplateField
              at={at(`variables.${name}`)}
              label={t('message.blank', { name })}
              limit={1000}
              value={value}
              onChange={(filled) => onChange({ variables: { ...variables, [name]: filled } })}
            />
          </Box>
          <Box mt={30}>
            <IconButton
              label={t('message.removeBlank', { name })}
              icon={IconX}
              onClick={() => {
                const { [name]: _, ...rest } = variables
                onChange({ variables: rest })
              }}
            />
          </Box>
        </Group>
      ))}
      {names.length === 0 && <Hint>{t('message.blanksMeans')}</Hint>}
      <AddButton
        label={t('message.addBlank')}
        disabled={names.length >= 50}
        onClick={() => onChange({ variables: { ...variables, [next]: '' } })}
      />
    </>
  )
}
