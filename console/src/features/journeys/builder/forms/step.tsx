import { Text, TextInput } from '@mantine/core'
import type { ReactNode } from 'react'
import { Facts, formatNumber } from '../../../../ui/index.ts'
import { LIMITS, type Step } from '../../model/types.ts'
import { worded } from '../../words.ts'
import { useBuilder } from '../context.ts'
import { replaceStep } from '../model/edits.ts'
import { t } from '../texts/index.ts'
import { BranchForm, SplitForm } from './forks.tsx'
import { MessageForm } from './message.tsx'
import { Editable, type FormProps, Section } from './parts.tsx'
import { WaitForEventForm, WaitForm } from './waits.tsx'
import { WebhookForm } from './webhook.tsx'

const FORMS = {
  email: MessageForm,
  sms: MessageForm,
  whatsapp: MessageForm,
  webhook: WebhookForm,
  wait: WaitForm,
  waitForEvent: WaitForEventForm,
  branch: BranchForm,
  split: SplitForm,
}

export function StepForm({ step }: { step: Step }): ReactNode {
  const { edit, stats } = useBuilder()
  const Form = FORMS[step.type] as (props: FormProps<Step>) => ReactNode
  const skips = Object.entries(stats?.steps.find((each) => each.step === step.id)?.reasons ?? {})

  function set(fields: Partial<Step>): void {
    const change = (old: Step): Step[] => [{ ...old, ...fields } as Step]
    edit(
      (journey) => ({ ...journey, steps: replaceStep(journey.steps, step.id, change) }),
      `${step.id} ${Object.keys(fields)}`,
    )
  }

  return (
    <>
      <Editable>
        <TextInput
          label={t('stepName')}
          placeholder={t('stepNameMeans')}
          maxLength={LIMITS.name}
          value={step.name ?? ''}
          onChange={({ target }) => set({ name: target.value || undefined })}
        />
      </Editable>
      <Form step={step} set={set} />
      {skips.length > 0 && (
        <Section title={t('whySkipped')}>
          <Facts
            facts={skips.map(([reason, count]) => ({
              label: worded('reason', reason),
              value: <Text inherit>{formatNumber(count)}</Text>,
            }))}
          />
        </Section>
      )}
    </>
  )
}
