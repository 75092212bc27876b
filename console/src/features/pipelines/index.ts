import { IconChecklist, IconTextScan2 } from '@tabler/icons-react'
import type { Feature } from '../../ui/index.ts'
import { t } from './texts/index.ts'

export const pipelines: Feature = {
  module: 'documents',
  nav: [
    {
      path: 'pipelines',
      label: () => t('pipeline.title'),
      icon: IconTextScan2,
      group: 'documents',
    },
    {
      path: 'dossier-types',
      label: () => t('dossierType.title'),
      icon: IconChecklist,
      group: 'documents',
    },
  ],
  pages: [
    { path: 'pipelines', view: () => import('./pipeline/pipelines-view.tsx') },
    { path: 'pipelines/$id', view: () => import('./pipeline/pipeline-view.tsx') },
    { path: 'dossier-types', view: () => import('./dossier-type/dossier-types-view.tsx') },
    { path: 'dossier-types/$id', view: () => import('./dossier-type/dossier-type-view.tsx') },
  ],
}
