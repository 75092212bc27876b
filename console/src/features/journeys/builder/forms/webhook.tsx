import { Checkbox } from '@mantine/core'
import type { ReactNode } from 'react'
import { ValueForm } from '../../../../ui/index.ts'
import { LIMITS, type StepOf } from '../../model/types.ts'
import { useBuilder } from '../context.ts'
import { Preview } from '../panels/preview.tsx'
import { t } from '../texts/index.ts'
import { ChannelField } from './channel.tsx'
import { Choice, Editable, Findings, type FormProps } from './parts.tsx'
import { TemplateField } from './template-field.tsx'

const FIRST_BODY = { guest: '{{ guest.fullName }}', reservation: '{{ reservation.id }}' }

export function WebhookForm({ step, set }: FormProps<StepOf<'webhook'>>): ReactNode {
  const { property } = useBuilder()
  return (
    <>
      <Editable>
        <TemplateField
          at={{ stepId: step.id, field: 'url' }}
          label={t('webhook.url')}
          description={t('webhook.urlMeans')}
          limit={LIMITS.url}
          value={step.url}
          onChange={(url) => set({ url })}
        />
        <Choice
          label={t('webhook.body')}
          value={step.body ? 'chosen' : 'all'}
          options={(['all', 'chosen'] as const).map((value) => ({
            value,
            label: t(`webhook.${value}`),
          }))}
          onChange={(value) => set({ body: value === 'chosen' ? FIRST_BODY : undefined })}
        />
        {step.body && (
          <ValueForm
            label={t('webhook.body')}
            value={step.body}
            onChange={(body) => set({ body: body as typeof step.body })}
          />
        )}
        <Findings stepId={step.id} field="body" errors="all" />
        <Checkbox
          label={t('webhook.idempotent')}
          description={t('webhook.idempotentMeans')}
          checked={step.idempotent ?? false}
          onChange={({ target }) => set({ idempotent: target.checked || undefined })}
        />
        <ChannelField step={step} onChange={(channel) => set({ channel })} />
      </Editable>
      <Preview step={step} language={property.language} />
    </>
  )
}
