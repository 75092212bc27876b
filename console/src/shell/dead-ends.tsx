import { Button, Text, VisuallyHidden } from '@mantine/core'
import { useDocumentTitle } from '@mantine/hooks'
import { IconBug, IconLock, IconMapOff } from '@tabler/icons-react'
import { Link } from '@tanstack/react-router'
import type { ReactNode } from 'react'
import { type Need, useTenant } from '../api/session.ts'
import { useLanguage } from '../i18n/language.ts'
import { pathOf } from '../ui/location.ts'
import { EmptyState } from '../ui/page.tsx'
import { t as common } from '../ui/texts/index.ts'
import { t } from './texts/index.ts'

export function NotFound(): ReactNode {
  useLanguage()
  useDocumentTitle(`${t('notFound.title')} · Certeza`)
  const tenant = useTenant()
  const home = (
    <Button component={Link} to={tenant ? pathOf(tenant, '') : '/'} variant="default">
      {t('notFound.home')}
    </Button>
  )
  return (
    <>
      <VisuallyHidden component="h1">{t('notFound.title')}</VisuallyHidden>
      <EmptyState icon={IconMapOff} title={t('notFound.title')} action={home}>
        {t('notFound.next')}
      </EmptyState>
    </>
  )
}

export function NotAllowed({ needs = 'operator' }: { needs?: Need }): ReactNode {
  return (
    <EmptyState icon={IconLock} title={t('notAllowed.title')}>
      {t('notAllowed.next', { role: common(`role.${needs}`) })}
    </EmptyState>
  )
}

export function Crashed({ error }: { error: unknown }): ReactNode {
  const reload = <Button onClick={() => location.reload()}>{t('crashed.reload')}</Button>
  return (
    <EmptyState icon={IconBug} tone="bad" title={t('crashed.title')} action={reload}>
      {t('crashed.next')}
      <Text size="xs" ff="monospace" mt="xs">
        {String(error)}
      </Text>
    </EmptyState>
  )
}
