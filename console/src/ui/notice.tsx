import { Box, Text } from '@mantine/core'
import { notifications } from '@mantine/notifications'
import {
  type Icon,
  IconAlertCircle,
  IconAlertTriangle,
  IconCircleCheck,
  IconInfoCircle,
} from '@tabler/icons-react'
import type { ReactNode } from 'react'
import type { Tone } from './badge.tsx'
import { t } from './texts/index.ts'
import classes from './ui.module.css'

const ICONS: Partial<Record<Tone, Icon>> = {
  good: IconCircleCheck,
  warn: IconAlertTriangle,
  bad: IconAlertCircle,
}

interface NoticeProps {
  tone?: Tone
  icon?: Icon
  title?: string
  /** `alert` has a screen reader say it when it appears. */
  role?: 'alert' | 'status'
  /** The server's own words, which are in English whatever the reader's language. */
  detail?: string | null
  children?: ReactNode
}

export function Notice(props: NoticeProps): ReactNode {
  const { tone = 'info', icon, title, role, detail, children } = props
  const Sign = icon ?? ICONS[tone] ?? IconInfoCircle
  return (
    <div className={classes.notice} data-tone={tone} role={role}>
      <Sign size={18} aria-hidden />
      <Box miw={0} flex={1}>
        {title && (
          <Text size="sm" fw={600}>
            {title}
          </Text>
        )}
        {children}
        {detail && (
          <Text size="xs" c="dimmed" mt={4} lang="en">
            {detail}
          </Text>
        )}
      </Box>
    </div>
  )
}

/** Says in passing that something was done, or was not. */
export function toast(message: ReactNode, tone: Tone = 'good'): void {
  notifications.show({
    message: (
      <Text component="span" size="sm" c="var(--mantine-color-text)">
        {message}
      </Text>
    ),
    color: `var(--${tone}-fill)`,
    withBorder: true,
    autoClose: tone === 'good' ? 4000 : 12_000,
    closeButtonProps: { 'aria-label': t('close') },
  })
}
