import { IconUsers } from '@tabler/icons-react'
import type { Feature } from '../../ui/index.ts'
import { t } from './texts/index.ts'

export const guests: Feature = {
  module: 'journeys',
  nav: [{ path: 'guests', label: () => t('title'), icon: IconUsers, group: 'guests' }],
  pages: [
    { path: 'guests', view: () => import('./guests-view.tsx') },
    { path: 'guests/$id', view: () => import('./guest-view.tsx') },
  ],
}
