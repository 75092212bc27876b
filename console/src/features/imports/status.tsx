import { IconAlertTriangle, IconClockX, IconPencil } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import { Badge, type Look, STATUS_LOOKS } from '../../ui/index.ts'
import type { Import } from './data.ts'
import { t } from './texts/index.ts'

const LOOKS: Record<Import['status'] | 'partial', Look> = {
  draft: { tone: 'accent', icon: IconPencil },
  loading: STATUS_LOOKS.running,
  completed: STATUS_LOOKS.completed,
  partial: { tone: 'warn', icon: IconAlertTriangle },
  failed: STATUS_LOOKS.failed,
  cancelled: STATUS_LOOKS.cancelled,
  expired: { tone: 'neutral', icon: IconClockX },
}

export function ImportBadge({ of: { status, rows } }: { of: Import }): ReactNode {
  const shown = status === 'completed' && rows.failed > 0 ? 'partial' : status
  return <Badge {...LOOKS[shown]}>{t(`status.${shown}`)}</Badge>
}
