import { IconInbox } from '@tabler/icons-react'
import type { Feature } from '../../ui/index.ts'
import { useOpenTaskCount } from './data.ts'
import { t } from './texts/index.ts'

export const inbox: Feature = {
  nav: [
    {
      path: 'inbox',
      label: () => t('title'),
      icon: IconInbox,
      group: 'operations',
      useCount: useOpenTaskCount,
    },
  ],
  pages: [
    { path: 'inbox', view: () => import('./inbox-view.tsx') },
    { path: 'inbox/$id', view: () => import('./task-view.tsx') },
  ],
}
