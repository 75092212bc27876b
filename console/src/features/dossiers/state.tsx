import {
  IconCircleCheck,
  IconCircleDashed,
  IconCircleX,
  IconEraser,
  IconProgress,
  IconScale,
  IconUserCheck,
  IconUserX,
} from '@tabler/icons-react'
import type { ReactNode } from 'react'
import { Badge, formatNumber, type Look } from '../../ui/index.ts'
import type { Summary } from './data.ts'
import { t } from './texts/index.ts'

export const LOOKS = {
  incomplete: { tone: 'neutral', icon: IconCircleDashed },
  pending: { tone: 'info', icon: IconProgress },
  review: { tone: 'warn', icon: IconScale },
  approved: { tone: 'good', icon: IconCircleCheck },
  rejected: { tone: 'bad', icon: IconCircleX },
  accept: { tone: 'good', icon: IconUserCheck },
  reject: { tone: 'bad', icon: IconUserX },
  erased: { tone: 'neutral', icon: IconEraser },
} satisfies Record<string, Look>

export type State = keyof typeof LOOKS

/** Of a dossier, a review or a trial. */
type Judged = Pick<Summary, 'verdict'> &
  Partial<Pick<Summary, 'decision' | 'erasedAt' | 'reviewPending'>>

export function stateOf({ erasedAt, reviewPending, decision, verdict }: Judged): State {
  if (erasedAt) return 'erased'
  if (reviewPending) return 'pending'
  return decision?.choice ?? verdict ?? 'incomplete'
}

export function StateBadge({ state }: { state: State }): ReactNode {
  return <Badge {...LOOKS[state]}>{t(`state.${state}`)}</Badge>
}

/** Rounded down, so that a score just short of a band is not shown as reaching it. */
export const percent = (share: number): string =>
  formatNumber(Math.floor(share * 1000 + 1e-6) / 1000, {
    style: 'percent',
    maximumFractionDigits: 1,
  })
