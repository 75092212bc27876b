import { ActionIcon, Anchor, Box, Group, Stack, Text, UnstyledButton } from '@mantine/core'
import { type Icon, IconAlertCircle, IconChevronRight } from '@tabler/icons-react'
import { type ReactNode, useState } from 'react'
import { Badge } from '../../../ui/index.ts'
import classes from '../pipelines.module.css'
import { t } from '../texts/index.ts'
import type { Part } from './part.ts'

/** With nothing to do it is dimmed but keeps the focus, which a step moved to the top would lose. */
export function Control(props: {
  icon: Icon
  label: string
  act: false | (() => void)
}): ReactNode {
  return (
    <ActionIcon
      variant="subtle"
      color="gray"
      c="dimmed"
      opacity={props.act ? 1 : 0.35}
      aria-label={props.label}
      title={props.label}
      aria-disabled={!props.act}
      // The second click of a double click would land on the row that has taken this one's place.
      onClick={({ detail }) => detail < 2 && props.act && props.act()}
    >
      <props.icon size={16} aria-hidden />
    </ActionIcon>
  )
}

/** What holds a refused value opens by itself, and stays open once that is mended. */
function useOpen(atFirst: boolean, faulty: boolean): [boolean, () => void] {
  const [open, setOpen] = useState(atFirst)
  if (faulty && !open) setOpen(true)
  return [open, () => setOpen(!open)]
}

export interface Summary {
  title: string
  detail?: string
  /** Of something that the server allows, and is probably a slip. */
  warning?: string | false
}

interface RowProps extends Summary {
  isNew: boolean
  faulty: boolean
  controls: ReactNode
  children: ReactNode
}

export function Row({
  title,
  detail,
  warning,
  isNew,
  faulty,
  controls,
  children,
}: RowProps): ReactNode {
  const [open, toggle] = useOpen(isNew, faulty)
  return (
    <Box role="group" aria-label={title} className={classes.row}>
      <Group gap={0} wrap="nowrap" pr={6}>
        <UnstyledButton className={classes.opener} aria-expanded={open} onClick={toggle}>
          <IconChevronRight size={16} aria-hidden />
          <span>
            <Text span fw={500} mr={8}>
              {title}
            </Text>{' '}
            {faulty && (
              <Badge tone="bad" icon={IconAlertCircle}>
                {t('row.faulty')}
              </Badge>
            )}
            {!faulty && (
              <Text span size="sm" c="dimmed" display="inline-block">
                {detail}
              </Text>
            )}
            {warning && (
              <Text span display="block" size="sm" c="var(--warn)">
                {warning}
              </Text>
            )}
          </span>
        </UnstyledButton>
        {controls}
      </Group>
      <Stack gap="sm" className={classes.inside} display={open ? undefined : 'none'}>
        {useEver(open) && children}
      </Stack>
    </Box>
  )
}

/** A form is drawn when first opened, and then kept, along with what it knows of its new rows. */
function useEver(now: boolean): boolean {
  const [ever, setEver] = useState(now)
  if (now && !ever) setEver(true)
  return ever
}

export function Advanced(props: {
  parts: Pick<Part<never>, 'faults'>[]
  children: ReactNode
}): ReactNode {
  const [open, toggle] = useOpen(
    false,
    props.parts.some(({ faults }) => faults.length > 0),
  )
  return (
    <>
      <Anchor
        component="button"
        type="button"
        className={classes.more}
        aria-expanded={open}
        onClick={toggle}
      >
        <IconChevronRight size={14} aria-hidden />
        {t('row.advanced')}
      </Anchor>
      {open && props.children}
    </>
  )
}
