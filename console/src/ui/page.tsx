import { Box, Group, Stack, Text, Title } from '@mantine/core'
import { useDocumentTitle } from '@mantine/hooks'
import { type Icon, IconChevronLeft } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import { useTenant } from '../api/session.ts'
import { Medallion, type Tone } from './badge.tsx'
import { type Destination, PlainLink, TextLink } from './link.tsx'
import classes from './ui.module.css'

interface PageHeaderProps {
  title: string
  /** The browser tab's title, where `title` is not enough. */
  documentTitle?: string
  description?: ReactNode
  back?: Destination & { label: string }
  /** Beside the title. */
  badges?: ReactNode
  actions?: ReactNode
}

/** Every view starts with one. It also names the browser's tab. */
export function PageHeader(props: PageHeaderProps): ReactNode {
  const { title, documentTitle = title, description, back, badges, actions } = props
  useDocumentTitle([documentTitle, useTenant(), 'Certeza'].filter(Boolean).join(' · '))
  return (
    <Box mb="lg">
      {back && <BackLink {...back} />}
      <Group justify="space-between" align="flex-start" gap="sm">
        <Box flex="1 1 18rem" miw={0}>
          <Group gap="xs">
            <Title order={1} miw={0}>
              {title}
            </Title>
            {badges}
          </Group>
          {description && (
            <Text component="div" c="dimmed" mt={4} maw="48rem">
              {description}
            </Text>
          )}
        </Box>
        {actions && <Group gap="xs">{actions}</Group>}
      </Group>
    </Box>
  )
}

export function BackLink({ label, ...destination }: Destination & { label: string }): ReactNode {
  return (
    <TextLink {...destination} c="dimmed" fz="sm" display="block" w="fit-content" py={2}>
      <Group component="span" gap={2} wrap="nowrap">
        <IconChevronLeft size={14} aria-hidden />
        {label}
      </Group>
    </TextLink>
  )
}

interface CardProps {
  title?: ReactNode
  description?: ReactNode
  actions?: ReactNode
  /** For a table, which runs from edge to edge. */
  flush?: boolean
  children?: ReactNode
}

export function Card({ title, description, actions, flush, children }: CardProps): ReactNode {
  return (
    <section className={classes.card}>
      {title && (
        <Group justify="space-between" align="flex-start" gap="xs" p="md" pb={flush ? 'sm' : 0}>
          <Box flex="1 1 12rem" miw={0}>
            <Title order={2}>{title}</Title>
            {description && (
              <Text component="div" c="dimmed" size="sm" mt={2} maw="48rem">
                {description}
              </Text>
            )}
          </Box>
          {actions && <Group gap="xs">{actions}</Group>}
        </Group>
      )}
      <Box p={flush ? 0 : 'md'}>{children}</Box>
    </section>
  )
}

interface EmptyStateProps {
  icon: Icon
  tone?: Tone
  title: string
  /** What to do next. */
  children: ReactNode
  action?: ReactNode
}

export function EmptyState(props: EmptyStateProps): ReactNode {
  const { icon, tone = 'neutral', title, children, action } = props
  return (
    <Stack align="center" gap={4} px="md" py={40} ta="center">
      <Medallion icon={icon} tone={tone} />
      <Text fw={600} mt={8}>
        {title}
      </Text>
      <Text component="div" c="dimmed" size="sm" maw="min(28rem, 100%)">
        {children}
      </Text>
      {action && <Box mt="sm">{action}</Box>}
    </Stack>
  )
}

/** Tabs that are links, so that each has its URL. */
export function LinkTabs(props: {
  label: string
  tabs: (Destination & { label: string; current: boolean })[]
}): ReactNode {
  return (
    <nav aria-label={props.label} className={classes.tabs}>
      {props.tabs.map(({ label, current, to, search }) => (
        <PlainLink
          key={label}
          to={to}
          search={search}
          data-current={current || undefined}
          aria-current={current ? 'page' : undefined}
        >
          {label}
        </PlainLink>
      ))}
    </nav>
  )
}
