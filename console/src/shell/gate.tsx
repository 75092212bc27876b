import { Button, Text } from '@mantine/core'
import { Outlet } from '@tanstack/react-router'
import type { ReactNode } from 'react'
import { useAction } from '../api/action.ts'
import { useGet } from '../api/reads.ts'
import { signOut, useSession } from '../api/session.ts'
import { useLanguage } from '../i18n/language.ts'
import { pathOf } from '../ui/location.ts'
import { ProblemNotice, toastProblem } from '../ui/problem.tsx'
import { Redirect } from './redirect.tsx'
import { Doorway, SignIn } from './sign-in.tsx'
import { t } from './texts/index.ts'

/** Asks for a key in place, so that the address which was asked for opens afterwards. */
export function Gate(): ReactNode {
  useLanguage()
  const { data: session, error } = useSession()
  const leave = useAction(signOut, { onError: toastProblem })
  if (session === undefined) return <Unreachable error={error} />
  if (session === null) return <SignIn />
  if (session.role !== 'ingest') return <Outlet />
  return (
    <Doorway title={t('ingest.title')}>
      <Text c="dimmed">{t('ingest.next')}</Text>
      <Button onClick={() => leave.run()}>{t('ingest.other')}</Button>
    </Doorway>
  )
}

/** A key's own tenant. For the installation's admin, one that has data. */
export function Landing(): ReactNode {
  const own = useSession().data?.tenant
  const { data, error } = useGet('/v1/tenants', { query: { limit: 200 } }, { enabled: !own })
  const names = own ? [own] : data?.items.map(({ name }) => name)
  if (!names) return <Unreachable error={error} />
  const tenant = names.find((name) => name === 'default') ?? names[0] ?? 'default'
  return <Redirect to={pathOf(tenant, '')} />
}

function Unreachable({ error }: { error: Error | null }): ReactNode {
  return (
    error && (
      <Doorway title={t('connection.waiting')}>
        <ProblemNotice error={error} />
      </Doorway>
    )
  )
}
