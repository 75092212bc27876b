import { Button, Group, Stack, Text, TextInput, Title } from '@mantine/core'
import { useSessionStorage } from '@mantine/hooks'
import { IconSend } from '@tabler/icons-react'
import { type ReactNode, useState } from 'react'
import {
  ActionDialog,
  Allowed,
  fieldError,
  Loading,
  Notice,
  Problem,
  ProblemNotice,
  type Reply,
} from '../../../../ui/index.ts'
import type { Definition, MessageStep } from '../../model/types.ts'
import { worded } from '../../words.ts'
import classes from '../builder.module.css'
import { useBuilder } from '../context.ts'
import { useAnswer } from '../data.ts'
import { findingText } from '../finding-text.ts'
import { Hint } from '../forms/parts.tsx'
import { t } from '../texts/index.ts'
import { Letter } from './letter.tsx'

interface Subject {
  journey: Definition
  step: string
  language: string
}

type Trial = Reply<'post', '/journeys/{id}/test'>

const TONES = { confirmed: 'good', not_started: 'bad', unknown: 'warn' } as const

function TestDialog(props: {
  type: MessageStep['type']
  subject: Subject
  onDone: (trial: Trial) => void
  onClose: () => void
}): ReactNode {
  const { type, subject, ...dialog } = props
  const { id } = useBuilder()
  const kind = type === 'email' ? 'email' : 'tel'
  const [to, setTo] = useSessionStorage({ key: `certeza-test-${kind}`, defaultValue: '' })
  const body = { ...subject, to: type === 'webhook' ? undefined : to }
  return (
    <ActionDialog
      title={t('test.button')}
      submit={t('test.submit')}
      act={(api) => api.post('/journeys/{id}/test', { path: { id }, body })}
      {...dialog}
    >
      {(error) =>
        type === 'webhook' ? (
          t('test.webhook')
        ) : (
          <TextInput
            data-autofocus
            required
            type={kind}
            label={t(`test.${kind}`)}
            description={t('test.means')}
            value={to}
            error={fieldError(error, 'to')}
            onChange={({ target }) => setTo(target.value)}
          />
        )
      }
    </ActionDialog>
  )
}

/** The message as it is being written, for a sample guest. */
export function Preview({ step, language }: { step: MessageStep; language: string }): ReactNode {
  const { id, journey, review } = useBuilder()
  // A notice to staff is always in the hotel's language, which would hide the tab being edited.
  const alone = step.type === 'email' ? { ...step, to: undefined } : step
  const subject = { journey: { ...journey, steps: [alone] }, step: step.id, language }
  const { data, error } = useAnswer('/journeys/{id}/preview', id, subject).query
  const [isAsking, setAsking] = useState(false)
  const [trial, setTrial] = useState<Trial>()
  const isUnreadable = error instanceof Problem && error.refused
  // The field's own error is under a long text, and often out of sight.
  const cause = review.findings.find(
    ({ code, stepId }) => code === 'invalid_template' && stepId === step.id,
  )
  return (
    <div className={classes.preview}>
      <Stack gap="xs" role="group" aria-label={t('preview.title')}>
        <Group justify="space-between" gap="xs">
          <div>
            <Title order={3}>{t('preview.title')}</Title>
            <Hint>{t('preview.means')}</Hint>
          </div>
          <Allowed needs="admin">
            <Button
              size="xs"
              variant="default"
              leftSection={<IconSend size={14} aria-hidden />}
              disabled={isUnreadable}
              onClick={() => {
                setTrial(undefined)
                setAsking(true)
              }}
            >
              {t('test.button')}
            </Button>
          </Allowed>
        </Group>
        {trial && (
          <Notice tone={TONES[trial.certainty]} role="status">
            {t(`test.${trial.certainty}`)} {trial.reason && worded('reason', trial.reason)}
            <Text size="xs" c="dimmed" lang="en">
              {trial.error}
            </Text>
          </Notice>
        )}
        {isUnreadable ? (
          <Notice tone="neutral">
            {t('preview.unreadable')} {cause && findingText(cause)}
          </Notice>
        ) : data ? (
          <Letter message={data} />
        ) : error ? (
          <ProblemNotice error={error} />
        ) : (
          <Loading />
        )}
        {isAsking && (
          <TestDialog
            type={step.type}
            subject={subject}
            onDone={setTrial}
            onClose={() => setAsking(false)}
          />
        )}
      </Stack>
    </div>
  )
}
