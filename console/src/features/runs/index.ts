import { IconListDetails } from '@tabler/icons-react'
import type { Feature } from '../../ui/index.ts'
import { t } from './texts/index.ts'

export const runs: Feature = {
  nav: [{ path: 'runs', label: () => t('title'), icon: IconListDetails, group: 'operations' }],
  pages: [
    { path: 'runs', view: () => import('./runs-view.tsx') },
    { path: 'runs/$id', view: () => import('./run-view.tsx') },
  ],
}
