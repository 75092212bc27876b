import { Box, Button, Group, PasswordInput, Stack, Text, Title } from '@mantine/core'
import { useDocumentTitle } from '@mantine/hooks'
import { useQuery } from '@tanstack/react-query'
import { useLocation } from '@tanstack/react-router'
import { type ReactNode, useEffect, useState } from 'react'
import { useAction } from '../api/action.ts'
import { Problem } from '../api/problem.ts'
import { signIn, useSession } from '../api/session.ts'
import { useLanguage } from '../i18n/language.ts'
import { Notice } from '../ui/notice.tsx'
import { Card } from '../ui/page.tsx'
import { ProblemNotice } from '../ui/problem.tsx'
import logo from './logo.svg'
import { Preferences } from './preferences.tsx'
import { Redirect } from './redirect.tsx'
import { t } from './texts/index.ts'

/** Where this tab was going when it was asked to sign in. A link opened in it leads back there. */
const WANTED = 'certeza-wanted'

const isRefusal = (error: unknown): boolean => error instanceof Problem && error.status === 401

/** The frame of what is shown outside any tenant. */
export function Doorway({ title, children }: { title: string; children: ReactNode }): ReactNode {
  useDocumentTitle(`${title} · Certeza`)
  return (
    <Stack component="main" maw={420} mx="auto" px="md" pt="14vh" gap="lg">
      <Stack align="center" gap="sm">
        <img src={logo} alt="" width={40} height={40} />
        <Title order={1} ta="center">
          {title}
        </Title>
      </Stack>
      <Card>
        <Stack p={4}>{children}</Stack>
      </Card>
      <Group justify="center" gap={4}>
        <Preferences />
      </Group>
    </Stack>
  )
}

export function SignIn({ linkError }: { linkError?: Error | null }): ReactNode {
  const [key, setKey] = useState('')
  const { run, running, error } = useAction(() => signIn({ key }), {
    onDone: () => linkError === undefined && sessionStorage.removeItem(WANTED),
  })
  const { href } = useLocation()
  useEffect(() => {
    if (href.startsWith('/t/')) sessionStorage.setItem(WANTED, href)
  }, [href])
  const fault = error ?? linkError
  return (
    <Doorway title={t('signIn.title')}>
      {!error && isRefusal(linkError) && (
        <Notice tone="warn" role="alert">
          {t('signIn.spentLink')}
        </Notice>
      )}
      {!isRefusal(fault) && <ProblemNotice error={fault} />}
      <Box
        component="form"
        onSubmit={(event) => {
          event.preventDefault()
          run()
        }}
      >
        <PasswordInput
          label={t('signIn.key')}
          placeholder="cz_…"
          autoComplete="current-password"
          autoFocus
          required
          withAsterisk={false}
          value={key}
          onChange={({ target }) => setKey(target.value)}
          error={isRefusal(error) && t('signIn.wrongKey')}
          errorProps={{ role: 'alert' }}
          visibilityToggleButtonProps={{ 'aria-label': t('signIn.show') }}
        />
        <Button type="submit" fullWidth mt="md" loading={running}>
          {t('signIn.submit')}
        </Button>
      </Box>
      <Text size="sm" c="dimmed">
        {t('signIn.help')}
      </Text>
    </Doorway>
  )
}

/** The token is after the `#`, so that it reaches no log. */
export function SignInByLink(): ReactNode {
  useLanguage()
  const token = useLocation().hash
  // As a query it is sent once, however often this is drawn.
  const link = useQuery({
    queryKey: ['link', token],
    queryFn: () => signIn({ token }).then(() => true),
    enabled: token !== '',
    staleTime: 'static',
    retryOnMount: false,
  })
  const session = useSession()
  if (link.isLoading || session.isLoading) return null
  if (!session.data) return <SignIn linkError={link.error} />
  const [to = '/', query] = sessionStorage.getItem(WANTED)?.split(/[?#]/) ?? []
  return <Redirect to={to} query={query} />
}
