import { Button, Group, Stack, Text } from '@mantine/core'
import { type ReactNode, useState } from 'react'
import {
  ActionDialog,
  Allowed,
  formatDate,
  formatList,
  NoteField,
  Notice,
  Standing,
} from '../../ui/index.ts'
import { type Names, requirementText, useNames } from '../pipelines/names.ts'
import {
  type Decision,
  type Dossier,
  nameOf,
  type Review,
  type Summary,
  useJudgingType,
} from './data.ts'
import { askedBy } from './reasons.tsx'
import { LOOKS, stateOf } from './state.tsx'
import { t } from './texts/index.ts'
import { basisText, DecisionFacts } from './verdict.tsx'

/** A longer description of a request would not fit in a sentence. */
const SHORT = 60

export function missingText(
  { missing, requests }: Pick<Summary, 'missing'> & Partial<Pick<Dossier, 'requests'>>,
  names: Names,
): string {
  return formatList(
    missing.map((each) => {
      const asked = requests?.find(({ id }) => id === each.request)?.description
      const name =
        requirementText(each, names) ||
        (asked && asked.length <= SHORT ? asked : t('requests.other'))
      // The checklist may show another of that type as received.
      if (each.request && each.type) return t('standing.requested', { name })
      return each.count > 1 ? `${name} (${each.count})` : name
    }),
  )
}

const MOST_NAMED = 3

/** The rules that kept it from being approved, so that nobody has to look for them. */
function Unmet({ dossier, review }: { dossier: Dossier; review: Review }): ReactNode {
  const names = useNames()
  const rules = useJudgingType(dossier, review)?.rules ?? []
  return (['failed', 'doubtful'] as const).map((outcome) => {
    const titles = review.reasons
      .filter((reason) => reason.outcome === outcome)
      .map((reason) => t('standing.rule', { name: reason.name ?? askedBy(reason, rules, names) }))
    const more = titles.splice(MOST_NAMED).length
    if (more > 0) titles.push(t('standing.moreRules', { count: more }))
    return (
      titles.length > 0 && (
        <Text key={outcome} size="sm" fw={500} maw="48rem">
          {t(`standing.${outcome}`, { rules: formatList(titles) })}
        </Text>
      )
    )
  })
}

type Deciding = Pick<Decision, 'choice' | 'version'>

export function WhereItStands({ dossier }: { dossier: Dossier }): ReactNode {
  // The version is kept from the click, so that nobody decides on one that they have not seen.
  const [deciding, setDeciding] = useState<Deciding>()
  const { decision, version, erasedAt } = dossier
  const state = stateOf(dossier)
  const review = dossier.reviews.at(-1)
  const missing = missingText(dossier, useNames())
  const stuck = dossier.pending.filter(({ status }) =>
    ['in_review', 'failed'].includes(status),
  ).length
  const reading = dossier.pending.length - stuck
  const title = t(`standing.${state === 'incomplete' && !missing ? 'empty' : state}`, {
    missing,
    by: decision?.by ?? '',
    at: erasedAt ? formatDate(erasedAt) : '',
  })
  const notes = [
    review && !decision && dossier.verdict && basisText(review),
    state !== 'incomplete' && !erasedAt && missing && t('standing.alsoMissing', { missing }),
    reading > 0 && t('standing.reading', { count: reading }),
    stuck > 0 && t('standing.stuck', { count: stuck }),
    erasedAt && t('standing.erasedMeans'),
  ].filter(Boolean)
  return (
    <Standing {...LOOKS[state]} title={title}>
      <Stack gap="xs" align="flex-start">
        {decision && <DecisionFacts decision={decision} />}
        {notes.length > 0 && (
          <Text size="sm" maw="48rem">
            {notes.join(' ')}
          </Text>
        )}
        {review && (state === 'review' || state === 'rejected') && (
          <Unmet {...{ dossier, review }} />
        )}
        {state === 'review' && (
          <Allowed needs="operator" explain>
            <Group gap="xs">
              <Button onClick={() => setDeciding({ choice: 'accept', version })}>
                {t('decide.accept.open')}
              </Button>
              <Button variant="default" onClick={() => setDeciding({ choice: 'reject', version })}>
                {t('decide.reject.open')}
              </Button>
            </Group>
          </Allowed>
        )}
      </Stack>
      {deciding && (
        <Decide {...deciding} dossier={dossier} onClose={() => setDeciding(undefined)} />
      )}
    </Standing>
  )
}

function Decide({
  dossier,
  choice,
  version,
  onClose,
}: Deciding & { dossier: Dossier; onClose: () => void }): ReactNode {
  const [note, setNote] = useState('')
  return (
    <ActionDialog
      title={t(`decide.${choice}.title`, { name: nameOf(dossier) })}
      submit={t(`decide.${choice}.submit`)}
      danger={choice === 'reject'}
      act={(api) =>
        api.post('/dossiers/{id}/decision', {
          path: { id: dossier.id },
          body: { choice, version, note: note.trim() || undefined },
        })
      }
      explain={({ code }) =>
        code === 'conflict' && (
          <Notice tone="warn" role="alert" title={t('decide.refused')}>
            {dossier.decision
              ? t('decide.taken', { by: dossier.decision.by })
              : t('decide.changed')}
          </Notice>
        )
      }
      done={t('decide.done')}
      onClose={onClose}
    >
      <Text size="sm">{t('decide.means', { version })}</Text>
      <NoteField data-autofocus value={note} onChange={setNote} />
    </ActionDialog>
  )
}
