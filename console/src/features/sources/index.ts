import type { Feature } from '../../ui/index.ts'
import { t } from './texts/index.ts'

export const sources: Feature = {
  module: 'journeys',
  settings: [
    {
      path: 'sources',
      label: () => t('title'),
      needs: 'admin',
      view: () => import('./sources-view.tsx'),
    },
  ],
}
