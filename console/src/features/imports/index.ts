import { IconFileImport } from '@tabler/icons-react'
import type { Feature } from '../../ui/index.ts'
import { t } from './texts/index.ts'

export const imports: Feature = {
  module: 'journeys',
  nav: [{ path: 'imports', label: () => t('title'), icon: IconFileImport, group: 'guests' }],
  pages: [
    { path: 'imports', view: () => import('./imports-view.tsx') },
    { path: 'imports/$id', view: () => import('./import-view.tsx') },
  ],
}
