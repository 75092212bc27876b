import { Checkbox, Group, NumberInput, Select, TextInput } from '@mantine/core'
import type { ReactNode } from 'react'
import { fieldError, oneOf } from '../../ui/index.ts'
import type { FormProps } from './form.ts'
import { t } from './texts/index.ts'

const SCOPES = ['all', 'marketing'] as const
type Scope = (typeof SCOPES)[number]

function AppliesTo(props: { value?: Scope; onChange: (scope?: Scope) => void }): ReactNode {
  return (
    <Select
      w={220}
      label={t('appliesTo')}
      data={SCOPES.map((value) => ({ value, label: t(`scope.${value}`) }))}
      value={props.value ?? 'all'}
      onChange={(scope) => props.onChange(oneOf(SCOPES, scope))}
    />
  )
}

export function QuietHours({ form: { quietHours }, change, error }: FormProps): ReactNode {
  return (
    <div>
      <Checkbox
        label={t('quiet.title')}
        description={t('quiet.about')}
        checked={Boolean(quietHours)}
        onChange={({ target }) =>
          change({ quietHours: target.checked ? { from: '22:00', to: '08:00' } : undefined })
        }
      />
      {quietHours && (
        <Group mt="xs" ml={32} gap="sm" align="flex-start">
          {(['from', 'to'] as const).map((end) => (
            <TextInput
              key={end}
              required
              withAsterisk={false}
              type="time"
              w={130}
              label={t(`quiet.${end}`)}
              value={quietHours[end]}
              onChange={({ target }) =>
                change({ quietHours: { ...quietHours, [end]: target.value } })
              }
              error={fieldError(error, `quietHours.${end}`) && t('quiet.same')}
            />
          ))}
          <AppliesTo
            value={quietHours.appliesTo}
            onChange={(appliesTo) => change({ quietHours: { ...quietHours, appliesTo } })}
          />
        </Group>
      )}
    </div>
  )
}

export function FrequencyCap({ form: { frequencyCap: cap }, change, error }: FormProps): ReactNode {
  return (
    <div>
      <Checkbox
        label={t('cap.title')}
        description={t('cap.about')}
        checked={Boolean(cap)}
        onChange={({ target }) =>
          change({ frequencyCap: target.checked ? { messages: 3, hours: 24 } : undefined })
        }
      />
      {cap && (
        <Group mt="xs" ml={32} gap="sm" align="flex-start">
          {(['messages', 'hours'] as const).map((part) => (
            <NumberInput
              key={part}
              required
              withAsterisk={false}
              hideControls
              allowNegative={false}
              allowDecimal={part === 'hours'}
              w={130}
              label={t(`cap.${part}`)}
              value={cap[part] || ''}
              onChange={(value) => change({ frequencyCap: { ...cap, [part]: Number(value) } })}
              error={fieldError(error, `frequencyCap.${part}`)}
            />
          ))}
          <AppliesTo
            value={cap.appliesTo}
            onChange={(appliesTo) => change({ frequencyCap: { ...cap, appliesTo } })}
          />
        </Group>
      )}
    </div>
  )
}
