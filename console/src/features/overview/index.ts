import { IconLayoutDashboard } from '@tabler/icons-react'
import type { Feature } from '../../ui/index.ts'
import { t } from './texts/index.ts'

export const overview: Feature = {
  nav: [{ path: '', label: () => t('title'), icon: IconLayoutDashboard, group: 'operations' }],
  pages: [{ path: '', view: () => import('./overview-view.tsx') }],
}
