import { IconFileDownload, IconMail, IconTruckDelivery } from '@tabler/icons-react'
import type { Feature } from '../../ui/index.ts'
import { t } from './texts/index.ts'

export const demo: Feature = {
  module: 'demo',
  nav: [
    { path: 'demo/shop', label: () => t('shop.title'), icon: IconTruckDelivery, group: 'demo' },
    { path: 'demo/mail', label: () => t('mail.title'), icon: IconMail, group: 'demo' },
    { path: 'demo/files', label: () => t('files.title'), icon: IconFileDownload, group: 'demo' },
  ],
  pages: [
    { path: 'demo/shop', view: () => import('./shop-view.tsx') },
    { path: 'demo/mail', view: () => import('./mailbox-view.tsx') },
    { path: 'demo/mail/$id', view: () => import('./mail-view.tsx') },
    { path: 'demo/files', view: () => import('./files-view.tsx') },
  ],
}
