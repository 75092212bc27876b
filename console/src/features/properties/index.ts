import { IconBuilding } from '@tabler/icons-react'
import type { Feature } from '../../ui/index.ts'
import { t } from './texts/index.ts'

export const properties: Feature = {
  module: 'journeys',
  nav: [{ path: 'properties', label: () => t('title'), icon: IconBuilding, group: 'guests' }],
  pages: [
    { path: 'properties', view: () => import('./properties-view.tsx') },
    { path: 'properties/$id', view: () => import('./property-view.tsx') },
  ],
}
