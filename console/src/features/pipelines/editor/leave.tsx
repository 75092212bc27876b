import { Button, Group, Text } from '@mantine/core'
import { useBlocker } from '@tanstack/react-router'
import type { ReactNode } from 'react'
import { Dialog } from '../../../ui/index.ts'
import { t } from '../texts/index.ts'

/** Asks before changes are lost. */
export function LoseChanges(props: {
  by: 'leave' | 'discard'
  onKeep: () => void
  onLose: () => void
}): ReactNode {
  return (
    <Dialog title={t(`${props.by}.title`)} onClose={props.onKeep}>
      <Text size="sm">{t('leave.means')}</Text>
      <Group justify="flex-end" gap="xs" mt="md">
        <Button variant="default" data-autofocus onClick={props.onKeep}>
          {t('leave.stay')}
        </Button>
        <Button color="red" onClick={props.onLose}>
          {t(`${props.by}.submit`)}
        </Button>
      </Group>
    </Dialog>
  )
}

/** While it is drawn, leaving the page asks first. */
export function LeaveGuard(): ReactNode {
  const { status, proceed, reset } = useBlocker({
    shouldBlockFn: ({ current, next }) => current.pathname !== next.pathname,
    withResolver: true,
  })
  return status === 'blocked' && <LoseChanges by="leave" onKeep={reset} onLose={proceed} />
}
