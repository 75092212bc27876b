import { IconBolt } from '@tabler/icons-react'
import type { Feature } from '../../ui/index.ts'
import { useDoubtCount } from './data.ts'
import { t } from './texts/index.ts'

export const effects: Feature = {
  nav: [
    {
      path: 'effects',
      label: () => t('title'),
      icon: IconBolt,
      group: 'operations',
      useCount: useDoubtCount,
    },
  ],
  pages: [
    { path: 'effects', view: () => import('./effects-view.tsx') },
    { path: 'effects/$id', view: () => import('./effect-view.tsx') },
  ],
}
