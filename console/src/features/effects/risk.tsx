import { IconAlertTriangle, IconCopy, IconShieldCheck } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import { Badge, type Look } from '../../ui/index.ts'
import type { EffectAction } from './data.ts'
import { t } from './texts/index.ts'

const LOOKS = {
  never: { tone: 'good', icon: IconShieldCheck },
  ifWrong: { tone: 'warn', icon: IconAlertTriangle },
  may: { tone: 'warn', icon: IconCopy },
} as const satisfies Record<string, Look>

const RISKS: Record<EffectAction, keyof typeof LOOKS> = {
  recover: 'never',
  confirm: 'never',
  declareNotStarted: 'ifWrong',
  correct: 'never',
  authorizeNew: 'may',
  abandon: 'never',
}

/** Whether an action can make the operation happen twice. */
export function Risk({ action }: { action: EffectAction }): ReactNode {
  return <Badge {...LOOKS[RISKS[action]]}>{t(`risk.${RISKS[action]}`)}</Badge>
}
