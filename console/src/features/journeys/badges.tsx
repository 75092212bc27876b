import { Group } from '@mantine/core'
import {
  IconArchive,
  IconBan,
  IconBroadcast,
  IconCheck,
  IconCopy,
  IconDoorExit,
  IconFilter,
  IconPencil,
  IconPlayerSkipForward,
  IconUserCheck,
} from '@tabler/icons-react'
import type { ReactNode } from 'react'
import { Badge, CERTAINTY_LOOKS, type Look, STATUS_LOOKS } from '../../ui/index.ts'
import type { Enrollment, Outcome, Summary, Visit } from './data.ts'
import { t } from './texts/index.ts'

const STATES: Record<Summary['state'], Look> = {
  draft: { tone: 'neutral', icon: IconPencil },
  live: { tone: 'good', icon: IconBroadcast },
  paused: STATUS_LOOKS.paused,
  archived: { tone: 'neutral', icon: IconArchive },
}

const ENROLLMENTS: Record<Enrollment['status'], Look> = {
  active: STATUS_LOOKS.running,
  completed: STATUS_LOOKS.completed,
  failed: STATUS_LOOKS.failed,
  exited: { tone: 'neutral', icon: IconDoorExit },
  stopped: STATUS_LOOKS.cancelled,
}

const VISITS: Record<Visit['status'], Look> = {
  waiting: STATUS_LOOKS.waiting,
  passed: { tone: 'neutral', icon: IconCheck },
  sending: STATUS_LOOKS.running,
  sent: STATUS_LOOKS.completed,
  skipped: { tone: 'neutral', icon: IconPlayerSkipForward },
  failed: STATUS_LOOKS.failed,
  in_doubt: CERTAINTY_LOOKS.unknown,
  abandoned: { tone: 'neutral', icon: IconBan },
}

const OUTCOMES: Record<Outcome['outcome'], Look> = {
  enrolled: { tone: 'good', icon: IconUserCheck },
  duplicate: { tone: 'info', icon: IconCopy },
  filtered: { tone: 'neutral', icon: IconFilter },
  paused: STATUS_LOOKS.paused,
}

export const ENROLLMENT_STATUSES = Object.keys(ENROLLMENTS) as Enrollment['status'][]
export const VISIT_STATUSES = Object.keys(VISITS) as Visit['status'][]
export const OUTCOME_NAMES = Object.keys(OUTCOMES) as Outcome['outcome'][]

export function StateBadges({ journey: { state, draftDiffers } }: { journey: Summary }): ReactNode {
  return (
    <Group gap={4} display="inline-flex">
      <Badge {...STATES[state]}>{t(`state.${state}`)}</Badge>
      {draftDiffers && (state === 'live' || state === 'paused') && (
        <Badge tone="accent" icon={IconPencil}>
          {t('unpublished')}
        </Badge>
      )}
    </Group>
  )
}

export function EnrollmentBadge({ status }: Pick<Enrollment, 'status'>): ReactNode {
  return <Badge {...ENROLLMENTS[status]}>{t(`status.${status}`)}</Badge>
}

export function VisitBadge({ status }: Pick<Visit, 'status'>): ReactNode {
  return <Badge {...VISITS[status]}>{t(`visit.${status}`)}</Badge>
}

export function OutcomeBadge({ outcome }: Pick<Outcome, 'outcome'>): ReactNode {
  return <Badge {...OUTCOMES[outcome]}>{t(`outcome.${outcome}`)}</Badge>
}
