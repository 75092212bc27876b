import { Box, Button, Group, Stack, Text, TextInput, UnstyledButton } from '@mantine/core'
import { IconCheck, IconPlus, IconSelector } from '@tabler/icons-react'
import { useLocation, useNavigate } from '@tanstack/react-router'
import { type ReactNode, useState } from 'react'
import { useGet } from '../api/reads.ts'
import { useSession, useTenant } from '../api/session.ts'
import { Dialog } from '../ui/actions.tsx'
import { pathOf } from '../ui/location.ts'
import { Loaded } from '../ui/problem.tsx'
import classes from './layout.module.css'
import logo from './logo.svg'
import { t } from './texts/index.ts'

const MOST_SHOWN = 12

/** The current tenant. The installation's admin can choose another, or name a new one. */
export function TenantPicker(): ReactNode {
  const tenant = useTenant()
  const fixed = useSession().data?.tenant === tenant
  const [open, setOpen] = useState(false)
  const face = (
    <>
      <img src={logo} alt="" width={26} height={26} />
      <Box component="span" flex={1} miw={0}>
        <Text span display="block" fw={600} lh={1.25} c="var(--mantine-color-text)">
          Certeza
        </Text>
        <Text span display="block" size="xs" c="dimmed" lh={1.25} truncate>
          {tenant}
        </Text>
      </Box>
    </>
  )
  if (fixed) {
    return (
      <Group gap={10} px={10} py={6} wrap="nowrap">
        {face}
      </Group>
    )
  }
  return (
    <>
      <UnstyledButton
        className={classes.entry}
        title={t('tenant.change')}
        aria-haspopup="dialog"
        onClick={() => setOpen(true)}
      >
        {face}
        <IconSelector size={16} aria-hidden />
      </UnstyledButton>
      {open && <Chooser current={tenant} onClose={() => setOpen(false)} />}
    </>
  )
}

function Chooser({ current, onClose }: { current: string; onClose: () => void }): ReactNode {
  const [typed, setTyped] = useState('')
  const tenants = useGet('/v1/tenants', { query: { limit: 1000 } })
  const navigate = useNavigate()
  // The same view, but not the same run: ids belong to one tenant.
  const view = useLocation().pathname.split('/')[3] ?? ''
  const wanted = typed.trim()
  const names = tenants.data?.items.map(({ name }) => name) ?? []
  const matches = names.filter((name) => name.toLowerCase().includes(wanted.toLowerCase()))
  function choose(name: string | undefined): void {
    if (!name) return
    onClose()
    void navigate({ to: pathOf(name, view) })
  }
  return (
    <Dialog title={t('tenant.change')} onClose={onClose} size="sm">
      <TextInput
        data-autofocus
        label={t('tenant.name')}
        description={t('tenant.help')}
        maxLength={200}
        value={typed}
        onChange={({ target }) => setTyped(target.value)}
        onKeyDown={({ key }) =>
          key === 'Enter' && choose(names.includes(wanted) ? wanted : (matches[0] ?? wanted))
        }
      />
      <Stack gap={1} mt="sm">
        <Loaded query={tenants}>
          {() =>
            matches.slice(0, MOST_SHOWN).map((name) => (
              <UnstyledButton key={name} className={classes.entry} onClick={() => choose(name)}>
                <Text span inherit truncate flex={1}>
                  {name}
                </Text>
                {name === current && <IconCheck size={14} aria-hidden />}
              </UnstyledButton>
            ))
          }
        </Loaded>
        {matches.length > MOST_SHOWN && (
          <Text size="xs" c="dimmed" px={10} py={6}>
            {t('tenant.more', { count: matches.length - MOST_SHOWN })}
          </Text>
        )}
        {wanted && !names.includes(wanted) && (
          <Button
            variant="default"
            mt="xs"
            leftSection={<IconPlus size={14} aria-hidden />}
            onClick={() => choose(wanted)}
          >
            {t('tenant.open', { name: wanted })}
          </Button>
        )}
      </Stack>
    </Dialog>
  )
}
