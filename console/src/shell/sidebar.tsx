import { ActionIcon, Box, Group, Stack, Text, VisuallyHidden } from '@mantine/core'
import { IconLogout, IconSettings } from '@tabler/icons-react'
import { useLocation } from '@tanstack/react-router'
import type { ReactNode } from 'react'
import { useAction } from '../api/action.ts'
import { signOut, useCan, useSession } from '../api/session.ts'
import { formatNumber } from '../i18n/format.ts'
import { PlainLink } from '../ui/link.tsx'
import { toastProblem } from '../ui/problem.tsx'
import { t as common } from '../ui/texts/index.ts'
import type { NavEntry } from './feature.ts'
import { useFeatures } from './features.ts'
import classes from './layout.module.css'
import { Preferences } from './preferences.tsx'
import { TenantPicker } from './tenant-picker.tsx'
import { t } from './texts/index.ts'

const MOST_COUNTED = 99

export function Sidebar({ onLeave }: { onLeave?: () => void }): ReactNode {
  const session = useSession().data
  const groups = Map.groupBy(
    useFeatures().flatMap(({ nav = [] }) => nav),
    ({ group }) => group,
  )
  const leave = useAction(signOut, { onError: toastProblem })
  return (
    <Stack h="100dvh" gap={0}>
      <Box p={10}>
        <TenantPicker />
      </Box>
      <Stack
        component="nav"
        aria-label={t('views')}
        flex={1}
        px={10}
        pt={4}
        gap="md"
        style={{ overflowY: 'auto' }}
        onClick={onLeave}
      >
        {[...groups].map(([group, entries]) => (
          <Stack key={group} gap={1}>
            {group !== 'operations' && (
              <Text size="xs" fw={500} c="dimmed" px={10} mb={4}>
                {t(`group.${group}`)}
              </Text>
            )}
            {entries.map((entry) => (
              <Entry key={entry.path} {...entry} />
            ))}
          </Stack>
        ))}
        <Box className={classes.settings}>
          <Entry path="settings" label={() => t('settings.title')} icon={IconSettings} />
        </Box>
      </Stack>
      <Group className={classes.account} gap={0} wrap="nowrap" py={10} pl={20} pr={8}>
        <Box flex={1} miw={0}>
          <Text size="sm" fw={500} truncate title={session?.name}>
            {session?.name}
          </Text>
          <Text size="xs" c="dimmed" truncate>
            {session && common(`role.${session.role}`)}
          </Text>
        </Box>
        <Preferences />
        <ActionIcon
          variant="subtle"
          color="gray"
          c="dimmed"
          size={30}
          aria-label={t('signOut')}
          title={t('signOut')}
          onClick={() => leave.run()}
        >
          <IconLogout size={17} aria-hidden />
        </ActionIcon>
      </Group>
    </Stack>
  )
}

function Entry({ path, label, icon: Sign, needs, useCount }: Omit<NavEntry, 'group'>): ReactNode {
  // The path is /t/TENANT/VIEW/…
  const here = useLocation().pathname.split('/').slice(3).join('/')
  const current = here === path || here.startsWith(`${path}/`)
  if (!useCan(needs)) return null
  return (
    <PlainLink
      to={path}
      className={classes.entry}
      data-current={current || undefined}
      aria-current={current ? 'page' : undefined}
    >
      <Sign size={17} aria-hidden />
      {label()}
      {useCount && <Count useCount={useCount} />}
    </PlainLink>
  )
}

function Count({ useCount }: Required<Pick<NavEntry, 'useCount'>>): ReactNode {
  const count = useCount()
  if (!count) return null
  return (
    <span className={classes.count}>
      {count > MOST_COUNTED ? `${MOST_COUNTED}+` : formatNumber(count)}
      <VisuallyHidden> {t('pending', { count })}</VisuallyHidden>
    </span>
  )
}
