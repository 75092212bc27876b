import { Outlet, useLocation } from '@tanstack/react-router'
import type { ReactNode } from 'react'
import { mayDo, useSession, useTenant } from '../api/session.ts'
import { useLanguage } from '../i18n/language.ts'
import { pathOf } from '../ui/location.ts'
import { LinkTabs, PageHeader } from '../ui/page.tsx'
import type { SettingsTab } from './feature.ts'
import { useFeatures } from './features.ts'
import { Redirect } from './redirect.tsx'
import { t } from './texts/index.ts'

function useTabs(): SettingsTab[] {
  const session = useSession().data
  return useFeatures()
    .flatMap(({ settings = [] }) => settings)
    .filter(({ needs }) => mayDo(session, needs))
}

export function SettingsFrame(): ReactNode {
  useLanguage()
  // The path is /t/TENANT/settings/TAB
  const here = useLocation().pathname.split('/')[4]
  const tabs = useTabs().map(({ path, label }) => ({
    to: `settings/${path}`,
    label: label(),
    current: path === here,
  }))
  const title = t('settings.title')
  return (
    <>
      <PageHeader
        title={title}
        documentTitle={tabs.find(({ current }) => current)?.label ?? title}
      />
      <LinkTabs label={title} tabs={tabs} />
      <Outlet />
    </>
  )
}

export function FirstTab(): ReactNode {
  const tenant = useTenant()
  const [first] = useTabs()
  return first && <Redirect to={pathOf(tenant, `settings/${first.path}`)} />
}
