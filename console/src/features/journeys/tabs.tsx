import type { ReactNode } from 'react'
import { LinkTabs } from '../../ui/index.ts'
import { t } from './texts/index.ts'

const TABS = ['builder', 'enrollments', 'outcomes', 'group'] as const

export type Tab = (typeof TABS)[number]

export function JourneyTabs({ id, current }: { id: string; current: Tab }): ReactNode {
  const tabs = TABS.map((tab) => ({
    to: tab === 'builder' ? ['journeys', id] : ['journeys', id, tab],
    label: t(`tab.${tab}`),
    current: tab === current,
  }))
  return <LinkTabs label={t('journey')} tabs={tabs} />
}
