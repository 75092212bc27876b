import { IconGauge } from '@tabler/icons-react'
import type { Feature } from '../../ui/index.ts'
import { t } from './texts/index.ts'

export const capacity: Feature = {
  nav: [{ path: 'capacity', label: () => t('title'), icon: IconGauge, group: 'operations' }],
  pages: [{ path: 'capacity', view: () => import('./capacity-view.tsx') }],
}
