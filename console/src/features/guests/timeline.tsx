import { Box, Group, Text } from '@mantine/core'
import type { ReactNode } from 'react'
import { Card, type Schema, TextLink, Time } from '../../ui/index.ts'
import { OutcomeBadge } from '../journeys/badges.tsx'
import { type Summary, useJourneys } from '../journeys/data.ts'
import { VisitEntry } from '../journeys/enrollments/visit.tsx'
import classes from '../journeys/journeys.module.css'
import { OutcomeReason } from '../journeys/outcome-reason.tsx'
import { worded } from '../journeys/words.ts'
import { useHotelName } from '../properties/data.ts'
import type { GuestFile } from './data.ts'
import { t } from './texts/index.ts'

export function Timeline({ guest: { timeline, enrollments } }: { guest: GuestFile }): ReactNode {
  const hotelName = useHotelName()
  const journeys = [useJourneys(), useJourneys({ state: 'archived' })].flatMap(
    ({ data }) => data?.items ?? [],
  )
  const nameOf = (id: string): string => journeys.find((journey) => journey.id === id)?.name ?? id
  return (
    <Card flush title={t('timeline')} description={t('timelineAbout')}>
      <ol className={classes.entries} aria-label={t('timeline')}>
        {timeline.map((entry) => {
          if (entry.kind === 'event') {
            return <EventEntry key={entry.event.id} event={entry.event} {...{ journeys, nameOf }} />
          }
          const { journey, visit, enrollment: id } = entry
          const { version, property = '' } = enrollments.find((each) => each.id === id) ?? {}
          return (
            <VisitEntry key={`${id} ${visit.step}`} {...{ visit, journey, version }}>
              <TextLink to={['journeys', journey, 'enrollments', id]}>
                {nameOf(journey)} · {hotelName(property)}
              </TextLink>
            </VisitEntry>
          )
        })}
      </ol>
    </Card>
  )
}

/** For an event that met no journey. It names those that the hotel does have, and what each needs. */
function whyNothing(
  { silent, property, type }: Schema<'StoredEvent'>,
  journeys: Summary[],
): string {
  if (silent) return t('nothing.silent')
  const others = journeys
    .filter((each) => each.property === property && each.state === 'live' && each.event !== type)
    .map(({ name, event }) => t('nothing.startsWith', { name, event: worded('event', event) }))
  return [t('nothing.noJourney'), ...others].join(' ')
}

function EventEntry({
  event,
  journeys,
  nameOf,
}: {
  event: Schema<'StoredEvent'>
  journeys: Summary[]
  nameOf: (journey: string) => string
}): ReactNode {
  const hotel = useHotelName()(event.property)
  return (
    <li>
      <Group justify="space-between" gap="2px 12px">
        <Text inherit fw={500}>
          {worded('event', event.type)}
        </Text>
        <Box c="dimmed">
          <Time at={event.receivedAt} />
        </Box>
      </Group>
      <Text inherit c="dimmed">
        {[hotel, event.reservation].filter(Boolean).join(' · ')}
      </Text>
      {event.outcomes.length === 0 && <Box mt={6}>{whyNothing(event, journeys)}</Box>}
      {event.outcomes.map((outcome, place) => (
        <Box key={place} mt={6}>
          {nameOf(outcome.journey)} <OutcomeBadge outcome={outcome.outcome} />{' '}
          <OutcomeReason {...outcome} />
        </Box>
      ))}
    </li>
  )
}
