import type { Feature } from '../../ui/index.ts'
import { t } from './texts/index.ts'

export const channels: Feature = {
  module: 'journeys',
  settings: [
    {
      path: 'channels',
      label: () => t('title'),
      needs: 'admin',
      view: () => import('./channels-view.tsx'),
    },
  ],
}
