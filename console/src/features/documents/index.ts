import { IconFileText } from '@tabler/icons-react'
import type { Feature } from '../../ui/index.ts'
import { subjectOf } from './tasks.tsx'
import { t } from './texts/index.ts'

export const documents: Feature = {
  module: 'documents',
  nav: [{ path: 'documents', label: () => t('title'), icon: IconFileText, group: 'documents' }],
  pages: [
    { path: 'documents', view: () => import('./documents-view.tsx') },
    { path: 'documents/$id', view: () => import('./document-view.tsx') },
  ],
  subjectOf,
}
