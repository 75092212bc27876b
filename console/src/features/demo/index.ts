import { IconTruckDelivery } from '@tabler/icons-react'
import type { Feature } from '../../ui/index.ts'
import { t } from './texts/index.ts'

export const demo: Feature = {
  module: 'demo',
  nav: [
    { path: 'demo/shop', label: () => t('shop.title'), icon: IconTruckDelivery, group: 'demo' },
  ],
  pages: [{ path: 'demo/shop', view: () => import('./shop-view.tsx') }],
}
