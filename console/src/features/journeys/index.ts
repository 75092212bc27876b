import { IconRoute } from '@tabler/icons-react'
import type { Feature } from '../../ui/index.ts'
import { t } from './texts/index.ts'

export const journeys: Feature = {
  module: 'journeys',
  nav: [{ path: 'journeys', label: () => t('title'), icon: IconRoute, group: 'guests' }],
  pages: [
    { path: 'journeys', view: () => import('./journeys-view.tsx') },
    { path: 'journeys/$id', view: () => import('./builder/builder-view.tsx') },
    { path: 'journeys/$id/enrollments', view: () => import('./enrollments/enrollments-view.tsx') },
    {
      path: 'journeys/$id/enrollments/$enrollment',
      view: () => import('./enrollments/enrollment-view.tsx'),
    },
    { path: 'journeys/$id/outcomes', view: () => import('./outcomes-view.tsx') },
    { path: 'journeys/$id/group', view: () => import('./group/group-view.tsx') },
  ],
}
