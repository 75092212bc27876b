import type { Feature } from '../../ui/index.ts'
import { t } from './texts/index.ts'

export const settings: Feature = {
  settings: [
    {
      path: 'keys',
      label: () => t('keys.title'),
      needs: 'admin',
      view: () => import('./keys-view.tsx'),
    },
    {
      path: 'subscriptions',
      label: () => t('subscriptions.title'),
      needs: 'admin',
      view: () => import('./subscriptions-view.tsx'),
    },
    {
      path: 'schedules',
      label: () => t('schedules.title'),
      view: () => import('./schedules-view.tsx'),
    },
    {
      path: 'workers',
      label: () => t('workers.title'),
      needs: 'admin',
      view: () => import('./workers-view.tsx'),
    },
  ],
}
