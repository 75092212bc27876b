import { Button, Group, Stack, Text } from '@mantine/core'
import type { ReactNode } from 'react'
import { Allowed, Card, Facts, formatList, type Schema } from '../../../ui/index.ts'
import { useHotelName } from '../../properties/data.ts'
import { type Clone, useJourney } from '../data.ts'
import classes from '../journeys.module.css'
import { findStep } from '../model/tree.ts'
import type { Journey } from '../model/types.ts'
import { t } from '../texts/index.ts'
import { stepLabel, worded } from '../words.ts'
import { fieldWords, isProse, valueWords } from './changes.ts'
import { type Piece, textDifference } from './text-difference.ts'

type Change = Schema<'FieldChange'>

export interface Copying {
  step: string
  name: string
  /** The clones whose difference was on show. */
  into: string[]
}

const MOST_NAMED = 3

const rank = ({ field }: Change): string =>
  field.replace(/^translations/, '~').replace(/body$/, 'text')

/** A subject before its text, and translations last. */
const inReadingOrder = (fields: Change[]): Change[] =>
  fields.toSorted((a, b) => (rank(a) < rank(b) ? -1 : 1))

interface DifferencesProps {
  journey: Journey
  /** They all differ from it in the same way. */
  alike: [Clone, ...Clone[]]
  onCopy: (copying: Copying) => void
}

export function Differences({ journey, alike, onCopy }: DifferencesProps): ReactNode {
  const hotelName = useHotelName()
  const [{ id, diff }] = alike
  const theirDraft = useJourney(id).data?.draft
  const names = formatList(alike.map(({ property }) => hotelName(property)))
  const many = alike.length > MOST_NAMED
  const theirs = many ? t('hotelCount', { count: alike.length }) : names
  const sides = { ours: hotelName(journey.property), theirs }
  return (
    <Card flush title={t('diff.title', { hotels: theirs })} description={many && names}>
      <ul className={classes.entries}>
        {diff.settings.map((change) => (
          <li key={change.field}>
            <FieldDifference change={change} sides={sides} strong />
          </li>
        ))}
        {diff.steps.map(({ stepId, type, change, moved, fields }) => {
          const step = findStep(
            (change === 'added' ? theirDraft : journey.draft)?.steps ?? [],
            stepId,
          )
          const name = step ? stepLabel(step) : worded('type', type)
          return (
            <li key={stepId}>
              <Stack gap="xs">
                <Group justify="space-between" gap="xs">
                  <div>
                    <Text inherit fw={600}>
                      {name}
                    </Text>
                    <Text inherit c="dimmed">
                      {t(
                        `diff.${moved && change === 'changed' ? 'changedAndMoved' : change}`,
                        sides,
                      )}
                    </Text>
                  </div>
                  <Allowed needs="admin">
                    <Button
                      size="xs"
                      variant="default"
                      onClick={() =>
                        onCopy({ step: stepId, name, into: alike.map((clone) => clone.id) })
                      }
                    >
                      {t(change === 'added' ? 'copy.openRemove' : 'copy.open')}
                    </Button>
                  </Allowed>
                </Group>
                {inReadingOrder(fields).map((each) => (
                  <FieldDifference key={each.field} change={each} sides={sides} />
                ))}
              </Stack>
            </li>
          )
        })}
      </ul>
    </Card>
  )
}

function Marked({ text, side }: Piece): ReactNode {
  if (!side) return text
  const Tag = side === 'ours' ? 'del' : 'ins'
  return (
    <Tag className={classes.mark} data-tone={side === 'ours' ? 'accent' : 'warn'}>
      {text}
    </Tag>
  )
}

interface FieldDifferenceProps {
  change: Change
  sides: { ours: string; theirs: string }
  strong?: boolean
}

function FieldDifference({
  change: { field, before, after },
  sides,
  strong,
}: FieldDifferenceProps): ReactNode {
  const [ours, theirs] = [valueWords(field, before), valueWords(field, after)]
  const fact = (label: string, words: string): { label: string; value: ReactNode } => ({
    label,
    value: <span style={{ whiteSpace: 'pre-wrap' }}>{words || t('diff.notSet')}</span>,
  })
  return (
    <Stack gap={4}>
      <Text inherit fw={strong ? 600 : 500}>
        {fieldWords(field)}
      </Text>
      {isProse(field) ? (
        <>
          <div className={classes.difference}>
            {textDifference(ours, theirs).map((piece, place) => (
              <Marked key={place} {...piece} />
            ))}
          </div>
          <Group gap="4px 12px" fz="xs">
            <Marked side="ours" text={t('diff.onlyIn', { hotels: sides.ours })} />
            <Marked side="theirs" text={t('diff.onlyIn', { hotels: sides.theirs })} />
          </Group>
        </>
      ) : (
        <Facts facts={[fact(sides.theirs, theirs), fact(sides.ours, ours)]} />
      )}
    </Stack>
  )
}
