import { Stack, Text, UnstyledButton } from '@mantine/core'
import type { ReactNode } from 'react'
import { Loading, Notice, ProblemNotice } from '../../../../ui/index.ts'
import { findStep } from '../../model/tree.ts'
import type { Finding } from '../../model/types.ts'
import { stepLabel } from '../../words.ts'
import classes from '../builder.module.css'
import { type Selection, useBuilder, useSelection } from '../context.ts'
import { findingText } from '../finding-text.ts'
import { Section } from '../forms/parts.tsx'
import { t } from '../texts/index.ts'

function sourceOf({ stepId, field }: Finding): Selection {
  if (stepId) return { step: stepId }
  if (field === 'steps') return {}
  return { panel: field.startsWith('trigger.') ? 'trigger' : 'settings' }
}

/** Each finding leads to the form that can correct it. */
export function FindingList({ onGo }: { onGo?: () => void }): ReactNode {
  const { journey, review } = useBuilder()
  const [, select] = useSelection()
  const entries = review.findings.map((finding) => {
    const source = sourceOf(finding)
    const step = findStep(journey.steps, source.step)
    const title = step ? stepLabel(step) : source.panel && t(`panel.${source.panel}`)
    const entry = { source, title, text: findingText(finding), isError: finding.isError }
    return [`${source.step} ${entry.text}`, entry] as const
  })
  return (
    <Stack gap="xs">
      {[...new Map(entries)].map(([key, { source, title, text, isError }]) => (
        <UnstyledButton
          key={key}
          className={classes.finding}
          onClick={() => {
            onGo?.()
            select(source)
          }}
        >
          <Notice tone={isError ? 'bad' : 'warn'} title={title}>
            {text}
          </Notice>
        </UnstyledButton>
      ))}
    </Stack>
  )
}

export function ReviewPanel(): ReactNode {
  const { review, readOnly } = useBuilder()
  const { findings, isCurrent, error } = review
  return (
    <>
      <ProblemNotice error={error} />
      {findings.length > 0 ? (
        <>
          <Text size="sm" c="dimmed">
            {t('review.means')}
          </Text>
          <FindingList />
        </>
      ) : isCurrent ? (
        !error && <Notice tone="good">{t('review.fine')}</Notice>
      ) : (
        <Loading />
      )}
      {!readOnly && (
        <Section title={t('review.how')}>
          <Text size="sm" c="dimmed">
            {t('review.howMeans')}
          </Text>
        </Section>
      )}
    </>
  )
}
