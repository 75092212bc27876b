import { Text } from '@mantine/core'
import type { ReactNode } from 'react'
import {
  Card,
  type Column,
  oneOf,
  PagedTable,
  type Schema,
  TextLink,
  Time,
  useFilters,
  usePaged,
} from '../../ui/index.ts'
import { OUTCOME_NAMES, OutcomeBadge } from './badges.tsx'
import { CountFilter } from './count-filter.tsx'
import { useStats } from './data.ts'
import { Nobody } from './enrollments/nobody.tsx'
import { JourneyFrame } from './frame.tsx'
import type { Journey } from './model/types.ts'
import { OutcomeReason } from './outcome-reason.tsx'
import { t } from './texts/index.ts'
import { dedupeText, worded } from './words.ts'

export default function OutcomesView(): ReactNode {
  return <JourneyFrame tab="outcomes">{(journey) => <Outcomes journey={journey} />}</JourneyFrame>
}

function Outcomes({ journey }: { journey: Journey }): ReactNode {
  const outcome = oneOf(OUTCOME_NAMES, useFilters()[0].outcome)
  const list = usePaged('/journeys/{id}/outcomes', { path: { id: journey.id }, query: { outcome } })
  const counts = useStats(journey.id)?.outcomes
  const columns: Column<Schema<'StoredOutcome'>>[] = [
    {
      header: t('guest'),
      cell: ({ guest, guestName }) =>
        guest ? <TextLink to={['guests', guest]}>{guestName ?? guest}</TextLink> : t('noGuest'),
    },
    { header: t('reservation'), cell: ({ reservation }) => reservation },
    { header: t('outcomes.outcome'), cell: (row) => <OutcomeBadge outcome={row.outcome} /> },
    { header: t('outcomes.why'), cell: (row) => <OutcomeReason {...row} /> },
    { header: t('outcomes.received'), cell: ({ receivedAt }) => <Time at={receivedAt} /> },
  ]
  return (
    <>
      <Text size="sm" c="dimmed" mb="sm">
        {t('outcomes.about', {
          event: worded('event', journey.event),
          rule: dedupeText(journey.dedupe ?? undefined),
        })}
      </Text>
      <CountFilter
        name="outcome"
        label={t('outcomes.outcome')}
        choices={OUTCOME_NAMES.map((value) => ({
          value,
          label: t(`outcome.${value}`),
          count: counts?.[value],
        }))}
      />
      <Card flush>
        <PagedTable
          label={t('tab.outcomes')}
          list={list}
          columns={columns}
          // An event that is sent again has an outcome each time.
          rowKey={(row) => String(list.items.indexOf(row))}
          empty={<Nobody journey={journey} filtered={Boolean(outcome)} />}
        />
      </Card>
    </>
  )
}
