import { IconFolders } from '@tabler/icons-react'
import type { Feature } from '../../ui/index.ts'
import { t } from './texts/index.ts'

export const dossiers: Feature = {
  module: 'documents',
  nav: [{ path: 'dossiers', label: () => t('title'), icon: IconFolders, group: 'documents' }],
  pages: [
    { path: 'dossiers', view: () => import('./dossiers-view.tsx') },
    { path: 'dossiers/$id', view: () => import('./dossier-view.tsx') },
  ],
}
