import { Box, Button, Stack, Text } from '@mantine/core'
import { type ReactNode, useState } from 'react'
import { Card, Dialog, Facts, formatDate, Quote, Time } from '../../ui/index.ts'
import type { DossierType } from '../pipelines/data.ts'
import {
  type Decision,
  type Dossier,
  type Held,
  type Judgement,
  type Review,
  useJudgingType,
} from './data.ts'
import { Line, Lines } from './line.tsx'
import { Reasons } from './reasons.tsx'
import { Score } from './score.tsx'
import { LOOKS, percent, StateBadge, stateOf } from './state.tsx'
import { t } from './texts/index.ts'

interface JudgedProps {
  judgement: Judgement
  /** As it was when it judged. */
  type: DossierType | undefined
  documents: Held[]
}

export function basisText({ basis, verdict }: Judgement): string {
  return basis === 'score' ? t(`basis.${verdict ?? 'review'}`) : t(`basis.${basis}`)
}

/** A verdict with its score and reasons, from edge to edge of a card. */
export function Judged({ judgement, type, documents }: JudgedProps): ReactNode {
  const { score, reasons } = judgement
  return (
    <>
      <Stack gap="sm" px="md" pb="md">
        <Text component="div" size="sm">
          <StateBadge state={stateOf(judgement)} /> {basisText(judgement)}
        </Text>
        {score !== null && type?.bands && (
          <Score score={score} bands={type.bands} partial={!judgement.complete} />
        )}
      </Stack>
      <Reasons reasons={reasons} rules={type?.rules ?? []} documents={documents} />
    </>
  )
}

function Reviewed({ dossier, review }: { dossier: Dossier; review: Review }): ReactNode {
  const type = useJudgingType(dossier, review)
  return <Judged judgement={review} type={type} documents={dossier.documents} />
}

const whenText = ({ version, at }: Review): string =>
  t('verdict.when', { version, at: formatDate(at) })

export function Verdict({ dossier }: { dossier: Dossier }): ReactNode {
  const review = dossier.reviews.at(-1)
  if (!review) {
    return (
      <Card title={t('verdict.title')}>
        <Text size="sm" c="dimmed">
          {t('verdict.none')}
        </Text>
      </Card>
    )
  }
  return (
    <Card
      flush
      title={t(dossier.reviewPending ? 'verdict.last' : 'verdict.title')}
      description={whenText(review)}
    >
      <Reviewed {...{ dossier, review }} />
    </Card>
  )
}

export function DecisionFacts({ decision }: { decision: Decision }): ReactNode {
  return (
    <div>
      <Facts
        facts={[
          { label: t('decision.by'), value: decision.by },
          { label: t('decision.at'), value: <Time at={decision.at} /> },
          { label: t('decision.version'), value: decision.version },
        ]}
      />
      {decision.note && <Quote>{decision.note}</Quote>}
    </div>
  )
}

export function EarlierReviews({ dossier }: { dossier: Dossier }): ReactNode {
  const [opened, setOpened] = useState<Review>()
  // A decision on the last one stays in sight while the next review is pending.
  const earlier = dossier.reviews.filter(
    (review, place, all) => place < all.length - 1 || (review.decision && !dossier.decision),
  )
  if (earlier.length === 0) return null
  return (
    <Card
      flush
      title={t('earlier.title')}
      description={dossier.reviews[0]?.number !== 1 && t('earlier.more')}
    >
      <Lines label={t('earlier.title')}>
        {earlier.toReversed().map((review) => {
          const { number, score, decision } = review
          const state = stateOf(review)
          return (
            <Line
              key={number}
              look={LOOKS[state]}
              title={[
                t(state === 'review' ? 'earlier.undecided' : `state.${state}`),
                review.verdict && score !== null && percent(score),
              ]
                .filter(Boolean)
                .join(' · ')}
              aside={
                <Button
                  variant="default"
                  size="compact-sm"
                  fz="xs"
                  aria-label={`${t('earlier.open')}: ${whenText(review)}`}
                  onClick={() => setOpened(review)}
                >
                  {t('earlier.open')}
                </Button>
              }
            >
              {whenText(review)}
              {decision && (
                <div>{t('earlier.decided', { by: decision.by, at: formatDate(decision.at) })}</div>
              )}
            </Line>
          )
        })}
      </Lines>
      {opened && (
        <Dialog size="lg" title={whenText(opened)} onClose={() => setOpened(undefined)}>
          {opened.decision && (
            <Box mb="lg">
              <DecisionFacts decision={opened.decision} />
            </Box>
          )}
          <Box mx="-md">
            <Reviewed dossier={dossier} review={opened} />
          </Box>
        </Dialog>
      )}
    </Card>
  )
}
