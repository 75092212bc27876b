import { Box, Group, Text } from '@mantine/core'
import type { ReactNode } from 'react'
import type { Look } from '../../ui/index.ts'
import classes from './dossiers.module.css'

export function Lines({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <ul className={classes.lines} aria-label={label}>
      {children}
    </ul>
  )
}

interface LineProps {
  look: Look
  title: ReactNode
  /** Beside the title. */
  aside?: ReactNode
  children?: ReactNode
}

export function Line({ look: { tone, icon: Sign }, title, aside, children }: LineProps): ReactNode {
  return (
    <li data-tone={tone}>
      <Sign size={18} aria-hidden />
      <Box flex={1} miw={0}>
        <Group justify="space-between" align="baseline" gap="2px 12px">
          <Text component="div" fw={500} flex="1 1 9rem" miw={0}>
            {title}
          </Text>
          {aside && (
            <Text component="div" size="sm" c="dimmed">
              {aside}
            </Text>
          )}
        </Group>
        <Text component="div" size="sm" c="dimmed">
          {children}
        </Text>
      </Box>
    </li>
  )
}
