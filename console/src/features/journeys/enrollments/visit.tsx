import { Box, Group, Text } from '@mantine/core'
import type { ReactNode } from 'react'
import { formatDate, TextLink, Time } from '../../../ui/index.ts'
import { VisitBadge } from '../badges.tsx'
import { type Enrollment, useVersions, type Visit } from '../data.ts'
import { findStep } from '../model/tree.ts'
import type { Step } from '../model/types.ts'
import { t } from '../texts/index.ts'
import { pathLabel, stepLabel, worded } from '../words.ts'

const TALLIED = ['sent', 'skipped', 'failed', 'in_doubt'] as const
const COLOURS: Partial<Record<Visit['status'], string>> = {
  failed: 'var(--bad)',
  in_doubt: 'var(--warn)',
}

export const guestOf = ({ guestName, guest, reason }: Enrollment): string =>
  guestName ?? guest ?? t(reason === 'guest_erased' ? 'erasedGuest' : 'noGuest')

/** "2 sent · 1 in doubt" */
export function Tally({ visits }: { visits: Visit[] }): ReactNode {
  const counts = TALLIED.map((status) => ({
    status,
    count: visits.filter((visit) => visit.status === status).length,
  }))
  const present = counts.filter(({ count }) => count > 0)
  if (present.length === 0) return t('tally.none')
  return present.map(({ status, count }, place) => (
    <span key={status}>
      {place > 0 && ' · '}
      <Text span inherit c={COLOURS[status]}>
        {t(`tally.${status}`, { count })}
      </Text>
    </span>
  ))
}

function sentences({ status, reason, until, path, delivery }: Visit, step?: Step): string {
  const said = [
    reason && worded('reason', reason),
    status === 'waiting' && until && t('enrollment.until', { time: formatDate(until) }),
    path && step && t('enrollment.path', { name: pathLabel(step, path) }),
    (status === 'failed' || status === 'in_doubt' || status === 'abandoned') &&
      t(`means.${status}`),
    delivery && t('enrollment.delivery', { status: worded('delivery', delivery) }),
  ]
  return said.filter(Boolean).join(' ')
}

interface VisitEntryProps {
  visit: Visit
  journey: string
  version?: number
  /** Says where it belongs, in a list of several journeys' steps. */
  children?: ReactNode
}

/** What became of one step, as an item of a list. */
export function VisitEntry({ visit, journey, version, children }: VisitEntryProps): ReactNode {
  const pinned = useVersions(journey).find((each) => each.version === version)
  const step = findStep(pinned?.journey.steps ?? [], visit.step)
  return (
    <li>
      <Group justify="space-between" gap="2px 12px">
        <Group gap="2px 8px" miw={0}>
          <Text inherit fw={500}>
            {step ? stepLabel(step) : worded('type', visit.type)}
          </Text>
          <VisitBadge status={visit.status} />
        </Group>
        <Box c="dimmed">
          <Time at={visit.endedAt ?? visit.enteredAt} />
        </Box>
      </Group>
      {children}
      <div>
        {sentences(visit, step)}{' '}
        {visit.effect && (
          <TextLink to={['effects', visit.effect]} underline="always">
            {t(visit.status === 'in_doubt' ? 'enrollment.settle' : 'enrollment.effect')}
          </TextLink>
        )}
      </div>
      {visit.detail && (
        <Text size="xs" c="dimmed" mt={2} lang="en">
          {visit.detail}
        </Text>
      )}
    </li>
  )
}
