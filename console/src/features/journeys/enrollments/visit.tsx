import { Box, Group, Text } from '@mantine/core'
import type { ReactNode } from 'react'
import { formatDate, TextLink, Time } from '../../../ui/index.ts'
import { VisitBadge } from '../badges.tsx'
import { type Enrollment, type Step, stepIn, useVersions, type Visit } from '../data.ts'
import { t } from '../texts/index.ts'
import { stepWords, worded } from '../words.ts'

const TALLIED = ['sent', 'skipped', 'failed', 'in_doubt'] as const

export const guestOf = ({ guestName, guest, reason }: Enrollment): string =>
  guestName ?? guest ?? t(reason === 'guest_erased' ? 'erasedGuest' : 'noGuest')

/** "2 sent · 1 in doubt" */
export function Tally({ visits }: { visits: Visit[] }): ReactNode {
  const counts = TALLIED.map((status) => ({
    status,
    count: visits.filter((visit) => visit.status === status).length,
  }))
  const words = counts.flatMap(({ status, count }) =>
    count ? t(`tally.${status}`, { count }) : [],
  )
  return words.join(' · ') || t('tally.none')
}

function pathWords(path: string, step?: Step): string {
  if (path === 'otherwise' || path === 'onEvent' || path === 'onTimeout') return t(`path.${path}`)
  const named = step && 'branches' in step && step.branches[Number(path)]?.name
  return t('path.branch', { name: named || Number(path) + 1 })
}

function sentences({ status, reason, until, path, delivery }: Visit, step?: Step): string {
  const said = [
    reason && worded('reason', reason),
    status === 'waiting' && until && t('enrollment.until', { time: formatDate(until) }),
    path && pathWords(path, step),
    (status === 'failed' || status === 'in_doubt' || status === 'abandoned') &&
      t(`means.${status}`),
    delivery && t('enrollment.delivery', { status: worded('value', delivery) }),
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
  const step = stepIn(pinned?.journey, visit.step)
  return (
    <li>
      <Group justify="space-between" gap="2px 12px">
        <Group gap="2px 8px" miw={0}>
          <Text inherit fw={500}>
            {stepWords(step, visit.type)}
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
