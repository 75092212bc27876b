import { Text } from '@mantine/core'
import { type ReactNode, useEffect } from 'react'
import { ActionDialog, Loading, Notice, ProblemNotice } from '../../../../ui/index.ts'
import { allSteps, isMessage } from '../../model/tree.ts'
import type { Journey } from '../../model/types.ts'
import { dedupeText, worded } from '../../words.ts'
import { useBuilder } from '../context.ts'
import type { Draft } from '../draft/draft.ts'
import { SaveTrouble } from '../draft/save-state.tsx'
import { Section } from '../forms/parts.tsx'
import { t } from '../texts/index.ts'
import { ChangeList } from './change-list.tsx'
import { FindingList } from './review.tsx'

export function PublishDialog(props: {
  stored: Journey
  draft: Draft
  onClose: () => void
}): ReactNode {
  const { stored, draft, onClose } = props
  const { id, journey, property, review } = useBuilder()
  const { published, version, state } = stored
  const isWrong = review.findings.some(({ isError }) => isError)
  useEffect(() => void draft.flush(), [draft])
  return (
    <ActionDialog
      size="lg"
      title={t('publish.title', { hotel: property.name })}
      submit={t('publish.submit', { version: (version ?? 0) + 1 })}
      done={t('publish.done')}
      disabled={!review.isCurrent || isWrong || !draft.isSaved}
      // With the revision, what is published is what this dialog shows.
      act={(api) =>
        api.post('/journeys/{id}/publish', {
          path: { id },
          body: { revision: draft.state.revision },
        })
      }
      onClose={onClose}
    >
      <SaveTrouble draft={draft} />
      <ProblemNotice error={review.error} />
      {!review.isCurrent ? (
        <Loading />
      ) : isWrong ? (
        <Section title={t('publish.blocked')}>
          <FindingList onGo={onClose} />
        </Section>
      ) : (
        <>
          <Section title={t('publish.changes')}>
            {published ? (
              <ChangeList before={published} after={journey} />
            ) : (
              <Text size="sm">
                {t('publish.first', {
                  event: worded('event', journey.trigger.event),
                  count: allSteps(journey.steps).filter(isMessage).length,
                  rule: dedupeText(journey.trigger.dedupe),
                })}
              </Text>
            )}
          </Section>
          {review.findings.length > 0 && (
            <Section title={t('publish.warnings')}>
              <FindingList onGo={onClose} />
            </Section>
          )}
          <Notice>
            {t(published ? 'publish.underWay' : 'publish.fromNow')}{' '}
            {state === 'paused' && t('publish.stillPaused')}
          </Notice>
        </>
      )}
    </ActionDialog>
  )
}
