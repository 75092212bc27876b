import {
  type Icon,
  IconBan,
  IconCircleCheck,
  IconCircleDashed,
  IconCircleHalf2,
  IconCircleMinus,
  IconCircleX,
  IconClock,
  IconHelpHexagon,
  IconPlayerPause,
  IconProgress,
  IconRosetteDiscountCheck,
} from '@tabler/icons-react'
import type { ReactNode } from 'react'
import type { Item } from '../api/types.ts'
import { t } from './texts/index.ts'
import classes from './ui.module.css'

/** On any element, `data-tone` sets the CSS variables `--tone`, `--tint` and `--fill`. */
export type Tone = 'accent' | 'neutral' | 'info' | 'good' | 'warn' | 'bad'

export interface Look {
  tone: Tone
  icon: Icon
}

export type RunStatus = Item<'/runs'>['status']
export type Certainty = NonNullable<Item<'/runs'>['certainty']>

export const STATUS_LOOKS: Record<RunStatus, Look> = {
  queued: { tone: 'neutral', icon: IconCircleDashed },
  running: { tone: 'info', icon: IconProgress },
  waiting: { tone: 'accent', icon: IconClock },
  paused: { tone: 'warn', icon: IconPlayerPause },
  completed: { tone: 'good', icon: IconCircleCheck },
  failed: { tone: 'bad', icon: IconCircleX },
  cancelled: { tone: 'neutral', icon: IconBan },
}

export const CERTAINTY_LOOKS: Record<Certainty, Look> = {
  not_started: { tone: 'neutral', icon: IconCircleMinus },
  unknown: { tone: 'warn', icon: IconHelpHexagon },
  confirmed: { tone: 'good', icon: IconRosetteDiscountCheck },
  partial: { tone: 'info', icon: IconCircleHalf2 },
}

export const statusLabel = (status: RunStatus): string => t(`status.${status}`)
export const certaintyLabel = (certainty: Certainty): string => t(`certainty.${certainty}`)

/** A state, told by word and icon as well as by colour. */
export function Badge({
  tone,
  icon: Sign,
  title,
  children,
}: Look & { title?: string; children: ReactNode }): ReactNode {
  return (
    <span className={classes.badge} data-tone={tone} title={title}>
      <Sign size={14} aria-hidden />
      {children}
    </span>
  )
}

export function StatusBadge({ status }: { status: RunStatus }): ReactNode {
  return <Badge {...STATUS_LOOKS[status]}>{statusLabel(status)}</Badge>
}

export function CertaintyBadge({ certainty }: { certainty: Certainty }): ReactNode {
  return (
    <Badge {...CERTAINTY_LOOKS[certainty]} title={t(`certaintyMeans.${certainty}`)}>
      {certaintyLabel(certainty)}
    </Badge>
  )
}

export function Medallion({ tone, icon: Sign }: Look): ReactNode {
  return (
    <span className={classes.medallion} data-tone={tone}>
      <Sign size={20} aria-hidden />
    </span>
  )
}
